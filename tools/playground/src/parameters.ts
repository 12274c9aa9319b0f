// A control for each parameter. It rewrites the text, which stays the only truth.

import type { EditorView } from "@codemirror/view";
import { pickedRon, pickerValue } from "./colors";
import type { Language, Parameter, Part } from "./language";
import { create, find } from "./page";

const INPUT_TYPES: Record<Part["kind"], string> = { number: "range", switch: "checkbox", color: "color", text: "text" };
/** From here on a whole number is probably a count, and its slider keeps it whole. */
const SMALLEST_COUNT = 4;

export class ParameterPanel {
  readonly #view: EditorView;
  readonly #language: Language;
  #layout: string = "";
  #inputs: HTMLInputElement[][] = [];

  constructor(view: EditorView, language: Language) {
    this.#view = view;
    this.#language = language;
  }

  /** Controls are kept while the parameters are, so that a drag is not cut short. */
  update(): void {
    const parameters = this.#language.parameters(this.#view.state.doc);
    const layout = JSON.stringify(parameters.map(({ name, parts }) => [name, parts.map(({ kind }) => kind)]));
    if (layout !== this.#layout) this.#build(parameters);
    this.#layout = layout;
    parameters.forEach(({ parts }, row) => parts.forEach((part, column) => show(part, this.#inputs[row][column])));
  }

  #build(parameters: Parameter[]): void {
    const panel = find("#parameters");
    panel.replaceChildren();
    this.#inputs = parameters.map(({ name, parts }, row) => {
      const controls = create("div");
      panel.append(create("span", { textContent: name }), controls);
      return parts.map(({ kind }, column) => {
        const ariaLabel = parts.length === 1 ? name : `${name} ${column + 1}`;
        const input = create("input", { type: INPUT_TYPES[kind], ariaLabel });
        input.addEventListener(kind === "text" ? "change" : "input", () => this.#write(row, column, input));
        controls.append(input);
        if (kind === "number") controls.append(create("output"));
        return input;
      });
    });
  }

  #write(row: number, column: number, input: HTMLInputElement): void {
    const part = this.#language.parameters(this.#view.state.doc)[row].parts[column];
    this.#view.dispatch({ changes: { from: part.from, to: part.to, insert: ronOf(part, input) } });
  }
}

function ronOf(part: Part, input: HTMLInputElement): string {
  if (part.kind === "switch") return String(input.checked);
  if (part.kind === "color") return pickedRon(input.value, part.value[3]);
  return input.value;
}

function show(part: Part, input: HTMLInputElement): void {
  if (part.kind === "switch") input.checked = part.value;
  if (part.kind === "text") input.value = part.value;
  if (part.kind === "color") input.value = pickerValue(part.value[0], part.value[1], part.value[2]);
  if (part.kind === "number") showNumber(part.value, input);
}

function showNumber(value: number, slider: HTMLInputElement): void {
  // A value that came from the slider leaves its range alone.
  if (slider.max === "" || slider.valueAsNumber !== value) {
    const reach = Math.max(1, Number((3 * Math.abs(value)).toPrecision(1)));
    const isCount = Number.isInteger(value) && Math.abs(value) >= SMALLEST_COUNT;
    slider.min = String(value < 0 ? -reach : 0);
    slider.max = String(reach);
    slider.step = isCount ? "1" : "0.01";
    slider.valueAsNumber = value;
  }
  (slider.nextElementSibling as HTMLOutputElement).value = String(value);
}
