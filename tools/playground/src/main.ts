// Joins the editor, the picture and the buttons.

import { fullEngine } from "fxrun/parts";
import { createEditor, showProblems } from "./editor";
import { STARTER, setUpGallery } from "./examples";
import { setUpFlipbook } from "./flipbook";
import { linkTo, linkedText } from "./link";
import { find, messageOf, showNotice, toast } from "./page";
import { ParameterPanel } from "./parameters";
import { setUpPictures, usePicture } from "./pictures";
import { Preview } from "./preview";
import { Project } from "./project";

/** Browsers limit how often an address may change. */
const ADDRESS_DELAY_MILLISECONDS = 400;

function textOfAddress(): string {
  try {
    return linkedText() ?? STARTER;
  } catch {
    toast("This link is damaged or cut short, so here is the first example.");
    return STARTER;
  }
}

async function main(): Promise<void> {
  const project = new Project(await fullEngine());
  const { language } = project;
  const preview = new Preview(project.scene);
  const view = createEditor(textOfAddress(), language, onEdit);
  const panel = new ParameterPanel(view, language);
  let isAnotherScene = true;
  let addressTimer: number | undefined;

  async function load(): Promise<void> {
    panel.update();
    const text = view.state.doc;
    const problems = await project.load(text);
    if (!problems || text !== view.state.doc) return;
    showProblems(view, problems);
    const refreshed = preview.refresh(isAnotherScene);
    isAnotherScene = false;
    await refreshed;
  }

  function reload(): void {
    load().catch((error: unknown) => toast(messageOf(error)));
  }

  /** The address keeps the work through a reload of the page. */
  function saveInAddress(): void {
    clearTimeout(addressTimer);
    history.replaceState(null, "", linkTo(view.state.doc.toString()));
  }

  function onEdit(): void {
    reload();
    clearTimeout(addressTimer);
    addressTimer = window.setTimeout(saveInAddress, ADDRESS_DELAY_MILLISECONDS);
  }

  function open(text: string): void {
    isAnotherScene = true;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: true,
    });
  }

  async function copyLink(): Promise<void> {
    saveInAddress();
    const text = view.state.doc.toString();
    const left = [...project.pictures].filter((name) => text.includes(JSON.stringify(name)));
    const caveat = left.length > 0 ? ` It does not hold ${left.join(", ")}: send that too.` : "";
    try {
      await navigator.clipboard.writeText(location.href);
      toast(`Copied a link to this scene.${caveat}`);
    } catch {
      toast(`The link is in the address bar.${caveat}`);
    }
  }

  setUpGallery((text) => {
    // Back returns to the work that the example replaces.
    saveInAddress();
    history.pushState(null, "", linkTo(text));
    open(text);
  });
  setUpPictures(async (file) => {
    await project.addPicture(file);
    toast(usePicture(file.name, view, language));
    reload();
  });
  setUpFlipbook(project, () => language.parameters(view.state.doc).some(({ name }) => name === "preview"));
  find("#copy-link").onclick = copyLink;
  addEventListener("hashchange", () => open(textOfAddress()));
  find("nav").inert = false;
  reload();
}

main().catch((error: unknown) => showNotice(`The playground could not start: ${messageOf(error)}`));
