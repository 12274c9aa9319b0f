// What is inside an <fx-run>: its child content, or a canvas in its place.

const STYLE = `
  :host { display: inline-block; position: relative; max-width: 100%; min-width: 0; min-height: 0; }
  :host([hidden]), slot[hidden] { display: none; }
  canvas { position: absolute; inset: 0; width: 100%; height: 100%; }`;

export class Shadow {
  readonly #root: ShadowRoot;
  readonly #slot: HTMLSlotElement = document.createElement("slot");
  readonly #sizing: CSSStyleSheet = new CSSStyleSheet();

  constructor(host: HTMLElement) {
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    this.#root = host.attachShadow({ mode: "open" });
    this.#root.adoptedStyleSheets = [style, this.#sizing];
    this.showChildren();
  }

  showChildren(): void {
    this.#sizing.replaceSync("");
    this.#slot.hidden = false;
    this.#root.replaceChildren(this.#slot);
  }

  hideChildren(): void {
    this.#slot.hidden = true;
  }

  /** The element takes this size and shape unless the page gives it others, as a picture does. */
  newCanvas(width: number, height: number): HTMLCanvasElement {
    this.#sizing.replaceSync(
      `:host { contain: size; contain-intrinsic-size: ${width}px ${height}px; aspect-ratio: ${width} / ${height}; }`,
    );
    const canvas = document.createElement("canvas");
    this.#root.replaceChildren(this.#slot, canvas);
    return canvas;
  }
}
