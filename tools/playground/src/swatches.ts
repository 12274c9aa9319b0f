// A colour picker before each colour in the text.

import { type Extension, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { pickedRon, pickerValue } from "./colors";
import type { Language } from "./language";
import { create } from "./page";

class Picker extends WidgetType {
  readonly value: string;
  readonly #language: Language;

  constructor(value: string, language: Language) {
    super();
    this.value = value;
    this.#language = language;
  }

  override eq(other: Picker): boolean {
    return other.value === this.value;
  }

  /** The element must stay while its picker is open. */
  override updateDOM(input: HTMLElement): boolean {
    (input as HTMLInputElement).value = this.value;
    return true;
  }

  override toDOM(view: EditorView): HTMLElement {
    const input = create("input", {
      type: "color",
      className: "swatch",
      value: this.value,
      ariaLabel: "Pick a colour",
    });
    input.oninput = (): void => {
      const offset = view.posAtDOM(input);
      const swatch = this.#language.swatches(view.state.doc).find(({ from }) => from === offset);
      if (!swatch) return;
      const insert = pickedRon(input.value, swatch.color.alpha);
      view.dispatch({ changes: { from: swatch.from, to: swatch.to, insert } });
    };
    return input;
  }
}

export function swatches(language: Language): Extension {
  const decorate = (text: Text): DecorationSet => {
    const marks = language.swatches(text).map(({ from, color }) => {
      const widget = new Picker(pickerValue(color.red, color.green, color.blue), language);
      return Decoration.widget({ widget, side: -1 }).range(from);
    });
    return Decoration.set(marks, true);
  };
  return StateField.define<DecorationSet>({
    create: (state) => decorate(state.doc),
    update: (marks, change) => (change.docChanged ? decorate(change.newDoc) : marks),
    provide: (field) => EditorView.decorations.from(field),
  });
}
