// The dialog that bakes the scene to a sheet.

import { strToU8, zipSync } from "fflate";
import { create, find, messageOf, toast } from "./page";
import { SCENE_PATH, type Project } from "./project";

const NAME = "flipbook";

export function setUpFlipbook(project: Project, hasPreview: () => boolean): void {
  const dialog = find<HTMLDialogElement>("#flipbook");
  const form = find<HTMLFormElement>("#flipbook-options");
  const button = find<HTMLButtonElement>("#flipbook-options button");
  const progress = find<HTMLProgressElement>("#flipbook-options progress");
  find("#open-flipbook").onclick = (): void => dialog.showModal();

  /** Closing the dialog cancels it. */
  const bake = async (options: FormData): Promise<void> => {
    const { module } = project.engine;
    const device = await project.engine.device();
    const player = new module.Player(project.scene.files, SCENE_PATH);
    if (player.reload() !== undefined) {
      player.free();
      throw new Error("the scene has an error");
    }
    if (options.has("transparent")) player.set("background", '"transparent"');
    if (options.has("transparent") && hasPreview()) player.set("preview", "false");
    const cellsASide = Number(options.get("cells"));
    const scale = Number(options.get("side")) / Math.max(player.width, player.height);
    const [width, height] = [player.width, player.height].map((side) => Math.max(1, Math.round(side * scale)));

    const flipbook = new module.Flipbook(device, player, cellsASide, width, height);
    try {
      progress.max = cellsASide ** 2;
      for (let index = 0; index < progress.max && dialog.open; index++) {
        await flipbook.drawCell(index);
        progress.value = index + 1;
      }
      if (!dialog.open) return;
      save({ [`${NAME}.png`]: flipbook.png(), [`${NAME}.json`]: strToU8(flipbook.json(`${NAME}.png`)) });
    } finally {
      flipbook.free();
    }
  };

  form.onsubmit = async (event): Promise<void> => {
    event.preventDefault();
    button.disabled = true;
    await bake(new FormData(form)).catch((error: unknown) => toast(`No flipbook: ${messageOf(error)}`));
    button.disabled = false;
    progress.value = 0;
    dialog.close();
  };
}

function save(files: Record<string, Uint8Array>): void {
  const href = URL.createObjectURL(new Blob([zipSync(files, { level: 0 }) as Uint8Array<ArrayBuffer>]));
  create("a", { href, download: `${NAME}.zip` }).click();
  URL.revokeObjectURL(href);
}
