// The text editor, with fxrun's completion, help and errors.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { oneDarkTheme } from "@codemirror/theme-one-dark";
import { EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import type { Language, Problem } from "./language";
import { create, find } from "./page";
import { swatches } from "./swatches";

/** The language server protocol's numbers. */
const ERROR_SEVERITY = 1;
const FIELD_KIND = 5;

const RON = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\/\/.*/, token: "comment" },
      { regex: /\/\*/, token: "comment", next: "comment" },
      { regex: /"(?:[^\\"]|\\.)*"?/, token: "string" },
      { regex: /(?:true|false)\b/, token: "atom" },
      { regex: /[A-Z]\w*/, token: "keyword" },
      { regex: /[a-z_]\w*/, token: "propertyName" },
      { regex: /-?\d[\w.]*/, token: "number" },
      { regex: /[([{]/, indent: true },
      { regex: /[)\]}]/, dedent: true },
    ],
    comment: [
      { regex: /.*?\*\//, token: "comment", next: "start" },
      { regex: /.*/, token: "comment" },
    ],
    languageData: { commentTokens: { line: "//" } },
  }),
);

/** Most of a scene is field names, and the theme's red would make them all look wrong. */
const COLORS = HighlightStyle.define([
  { tag: tags.comment, color: "#8b91a5" },
  { tag: tags.keyword, color: "#ffa940" },
  { tag: tags.propertyName, color: "#a9c7f5" },
  { tag: tags.string, color: "#a5d68a" },
  { tag: [tags.number, tags.atom], color: "#f0d9a8" },
]);

export function createEditor(text: string, language: Language, onChange: () => void): EditorView {
  return new EditorView({
    doc: text,
    parent: find("#editor"),
    extensions: [
      basicSetup,
      syntaxHighlighting(COLORS),
      oneDarkTheme,
      RON,
      indentUnit.of("    "),
      EditorView.lineWrapping,
      autocompletion({ override: [(context) => complete(context, language)] }),
      hoverTooltip((view, offset) => help(view, offset, language)),
      swatches(language),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ],
  });
}

/** Marks them in the text, and puts the first error over the picture. */
export function showProblems(view: EditorView, problems: Problem[]): void {
  const marks = problems.map(({ from, to, message, severity }): Diagnostic => {
    return { from, to, message, severity: severity === ERROR_SEVERITY ? "error" : "warning" };
  });
  view.dispatch(setDiagnostics(view.state, marks));

  const first = marks.find(({ severity }) => severity === "error");
  const banner = find("#problem");
  banner.hidden = !first;
  if (!first) return;
  banner.textContent = `Line ${view.state.doc.lineAt(first.from).number}: ${first.message}`;
  banner.onclick = (): void => {
    view.dispatch({ selection: { anchor: first.from, head: first.to }, scrollIntoView: true });
    view.focus();
  };
}

function complete(context: CompletionContext, language: Language): CompletionResult | null {
  if (!context.explicit && !context.matchBefore(/[\w"(]/)) return null;
  const offers = language.offers(context.state.doc, context.pos);
  if (offers.length === 0) return null;
  const { from, to } = offers[0].textEdit;
  const options = offers.map(({ label, kind, documentation, textEdit }) => ({
    label,
    apply: textEdit.newText,
    type: kind === FIELD_KIND ? "property" : "constant",
    info: documentation && plain(documentation.value),
  }));
  return { from, to, options };
}

function help(view: EditorView, offset: number, language: Language): Tooltip | null {
  const found = language.help(view.state.doc, offset);
  if (!found) return null;
  const dom = create("div", { className: "help", textContent: plain(found.contents.value) });
  return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
}

/** Help can quote a scene's own shaders, so its Markdown is never made into HTML. */
function plain(markdown: string): string {
  return markdown.replaceAll(/\*\*|`/g, "");
}
