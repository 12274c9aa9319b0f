// The gallery's scenes, and the files that they use.

import { create, find } from "./page";

const SCENES = "../../../scenes/";
const TEXTS: Record<string, string> = import.meta.glob("../../../scenes/*.ron", {
  query: "?raw",
  import: "default",
  eager: true,
});
const ASSETS: Record<string, string> = import.meta.glob("../../../scenes/assets/*", {
  query: "?url&no-inline",
  import: "default",
  eager: true,
});
const THUMBNAILS: Record<string, string> = import.meta.glob("../../../docs/images/scenes/*.jpg", {
  query: "?url&no-inline",
  import: "default",
  eager: true,
});

/** Here there is nothing to save. */
export const STARTER: string = TEXTS[`${SCENES}starter.ron`].replace("Change a value and save:", "Change a value:");

/** These are all that a scene can read, beside the pictures that its visitor adds. */
export async function readExampleFile(path: string): Promise<Uint8Array | undefined> {
  const key = SCENES + path;
  if (key in TEXTS) return new TextEncoder().encode(TEXTS[key]);
  if (!(key in ASSETS)) return undefined;
  const response = await fetch(ASSETS[key]);
  if (!response.ok) throw new Error(`cannot fetch ${path}: the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

function kindOf(text: string): string {
  return /^\/\/ Kind: (.*)$/m.exec(text)?.[1] ?? "";
}

export function setUpGallery(onChoose: (text: string) => void): void {
  const dialog = find<HTMLDialogElement>("#gallery");
  const byKind = Object.entries(TEXTS).sort(([, one], [, other]) => kindOf(one).localeCompare(kindOf(other)));
  let kind: string | undefined;
  for (const [path, text] of byKind) {
    if (kindOf(text) !== kind) {
      kind = kindOf(text);
      const heading = document.createElement("h3");
      heading.textContent = kind;
      find("#examples").append(heading);
    }
    const name = path.slice(SCENES.length, -".ron".length);
    const button = create("button", { title: text.split("\n")[0].replace(/^[/ ]+/, "") });
    const src = THUMBNAILS[`../../../docs/images/scenes/${name}.jpg`];
    button.append(create("img", { loading: "lazy", alt: "", src }), name.replaceAll("_", " "));
    button.onclick = (): void => {
      dialog.close();
      onChoose(text);
    };
    find("#examples").append(button);
  }
  find("#open-gallery").onclick = (): void => dialog.showModal();
}
