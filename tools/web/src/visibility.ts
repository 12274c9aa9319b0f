// Follows what decides whether a canvas is drawn, and at what size.

export class CanvasWatcher {
  isInView: boolean = false;
  #width: number = 0;
  #height: number = 0;
  readonly #stopped: AbortController = new AbortController();

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    const sizes = new ResizeObserver((entries) => {
      for (const { contentRect } of entries) {
        this.#width = contentRect.width;
        this.#height = contentRect.height;
      }
      onChange();
    });
    const view = new IntersectionObserver((entries) => {
      for (const entry of entries) this.isInView = entry.isIntersecting;
      onChange();
    });
    for (const observer of [sizes, view]) {
      observer.observe(canvas);
      this.#stopped.signal.addEventListener("abort", () => observer.disconnect());
    }
    this.#followDensity(onChange);
  }

  get canShow(): boolean {
    return this.isInView && this.#width > 0 && this.#height > 0;
  }

  /** In the screen's own pixels. */
  get size(): [number, number] {
    return [this.#width * devicePixelRatio, this.#height * devicePixelRatio];
  }

  stop(): void {
    this.#stopped.abort();
  }

  /** A query tells only of leaving its own density, so each change needs a new one. */
  #followDensity(onChange: () => void): void {
    const changed = (): void => {
      this.#followDensity(onChange);
      onChange();
    };
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", changed, { once: true, signal: this.#stopped.signal });
  }
}
