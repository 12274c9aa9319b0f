// The parts of index.html, and its messages. Text always goes in as text.

const TOAST_MILLISECONDS = 4000;
let toastTimer: number | undefined;

export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toast(message: string): void {
  const element = find("#toast");
  element.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => (element.textContent = ""), TOAST_MILLISECONDS);
}

/** In place of the picture. */
export function showNotice(message: string | undefined): void {
  const element = find("#notice");
  element.textContent = message ?? "";
  element.hidden = message === undefined;
}
