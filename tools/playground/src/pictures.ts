// Pictures that a visitor drops on the page or picks. They never leave the browser.

import type { EditorView } from "@codemirror/view";
import type { Language } from "./language";
import { find } from "./page";

const TEXTURE_FIELD = /\btexture:\s*("[^"]*"|\w+)/d;

export function setUpPictures(onPicture: (file: File) => Promise<void>): void {
  const addAll = async (files: File[]): Promise<void> => {
    for (const file of files) await onPicture(file);
  };
  const picker = find<HTMLInputElement>("#picture-files");
  find("#add-picture").onclick = (): void => picker.click();
  picker.onchange = (): void => {
    void addAll([...(picker.files ?? [])]);
    picker.value = "";
  };
  document.addEventListener("dragover", (event) => event.preventDefault());
  const onDrop = (event: DragEvent): void => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    // The editor would paste the file's bytes.
    event.preventDefault();
    event.stopPropagation();
    void addAll(files);
  };
  document.addEventListener("drop", onDrop, { capture: true });
}

/** Makes the scene show a picture, unless it names it already. Returns what to tell the visitor. */
export function usePicture(name: string, view: EditorView, language: Language): string {
  const { doc, selection } = view.state;
  const quoted = JSON.stringify(name);
  if (doc.toString().includes(quoted)) return `The scene now uses this ${name}.`;

  const line = doc.lineAt(selection.main.head);
  const written = TEXTURE_FIELD.exec(line.text)?.indices?.[1];
  if (written) {
    view.dispatch({ changes: { from: line.from + written[0], to: line.from + written[1], insert: quoted } });
    return `Line ${line.number} now uses ${name}.`;
  }
  const advice = `Write texture: ${quoted} on an Emitter to use it for particles.`;
  const last = language.lastNode(doc);
  if (!last) return advice;
  const insert = `,\n        Sprite(texture: ${quoted})`;
  view.dispatch({
    changes: { from: last.to, insert },
    selection: { anchor: last.to + insert.length },
    scrollIntoView: true,
  });
  return `Added as a Sprite. ${advice}`;
}
