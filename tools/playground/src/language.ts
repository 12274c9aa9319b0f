// fxrun's answers about a text, with CodeMirror's offsets in place of lines and columns.

import type { Text } from "@codemirror/state";
import type { FullEngine, Scene } from "fxrun/parts";

export interface Span {
  from: number;
  to: number;
}
export type Rgba = [number, number, number, number];
export type Part = Span &
  (
    | { kind: "number"; value: number }
    | { kind: "switch"; value: boolean }
    | { kind: "color"; value: Rgba }
    | { kind: "text"; value: string }
  );
export interface Parameter {
  name: string;
  parts: Part[];
}
export type Problem = Span & { severity: number; message: string };
export type Swatch = Span & { color: { red: number; green: number; blue: number; alpha: number } };
export type Help = Span & { contents: { value: string } };
export interface Offer {
  label: string;
  kind: number;
  documentation?: { value: string };
  textEdit: Span & { newText: string };
}

interface Position {
  line: number;
  character: number;
}
interface Range {
  start: Position;
  end: Position;
}

export class Language {
  readonly #inner: InstanceType<FullEngine["module"]["Language"]>;

  constructor(engine: FullEngine, files: Scene["files"], path: string) {
    this.#inner = new engine.module.Language(files, path);
  }

  /** The scene must last have been reloaded with this text. */
  problems(text: Text, scene: Scene): Problem[] {
    return this.#ask(text, () => this.#inner.diagnostics(scene.player));
  }

  offers(text: Text, offset: number): Offer[] {
    return this.#ask(text, () => this.#inner.completions(...lineAndColumn(text, offset)));
  }

  help(text: Text, offset: number): Help | null {
    return this.#ask(text, () => this.#inner.hover(...lineAndColumn(text, offset)));
  }

  swatches(text: Text): Swatch[] {
    return this.#ask(text, () => this.#inner.colors());
  }

  parameters(text: Text): Parameter[] {
    return this.#ask(text, () => this.#inner.parameters());
  }

  lastNode(text: Text): Span | undefined {
    const range = this.#ask<Range | null>(text, () => this.#inner.lastNode());
    return range ? spanOf(text, range) : undefined;
  }

  #ask<Answer>(text: Text, question: () => string): Answer {
    this.#inner.setText(text.toString());
    const withSpan = (_key: string, value: { range?: Range } | null): unknown =>
      value?.range ? { ...value, ...spanOf(text, value.range) } : value;
    return JSON.parse(question(), withSpan) as Answer;
  }
}

function lineAndColumn(text: Text, offset: number): [number, number] {
  const line = text.lineAt(offset);
  return [line.number - 1, offset - line.from];
}

function spanOf(text: Text, { start, end }: Range): Span {
  const offset = ({ line, character }: Position): number => text.line(line + 1).from + character;
  return { from: offset(start), to: offset(end) };
}
