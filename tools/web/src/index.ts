import { FxRunElement } from "./element.js";

export { FxRunElement };
export { SceneError } from "./scene.js";
export type { Instance, Point, Value } from "./values.js";

declare global {
  interface HTMLElementTagNameMap {
    "fx-run": FxRunElement;
  }
}

// A server that renders a page imports this too.
if (globalThis.customElements && !customElements.get("fx-run")) {
  customElements.define("fx-run", FxRunElement);
}
