// The <fx-run> element.

import { hasWebGpu } from "./engine.js";
import { SpawnedInstance } from "./instance.js";
import { Scene } from "./scene.js";
import { Shadow } from "./shadow.js";
import { Stage } from "./stage.js";
import { filesAt } from "./urls.js";
import { type Instance, type Point, toRon, type Value } from "./values.js";

/** The share of its duration at which a scene stands still, unless `still` says otherwise. */
const STILL_SHARE = 1 / 3;

const BaseElement: typeof HTMLElement = globalThis.HTMLElement ?? Object;

/**
 * Plays the scene at `src`. It fires `load` when it has one, and `error` when it cannot load or draw one.
 * Its children show until the first frame, and wherever there is no WebGPU.
 */
export class FxRunElement extends BaseElement {
  static readonly observedAttributes: string[] = ["src", "params", "opaque", "paused"];

  readonly #shadow: Shadow = new Shadow(this);
  readonly #reducedMotion: MediaQueryList = matchMedia("(prefers-reduced-motion: reduce)");
  readonly #driven: Map<string, Value> = new Map();
  #stage?: Stage;
  #loading?: AbortController;
  #ready: Promise<boolean> = Promise.resolve(false);
  /** A script has asked for motion, as it should only on a visitor's wish. */
  #isMotionWanted: boolean = false;

  /** Whether the newest `src` has loaded. It never rejects. */
  get ready(): Promise<boolean> {
    return this.#ready;
  }

  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(src: string) {
    this.setAttribute("src", src);
  }

  /** Seconds in the scene's timeline, or 0 while there is no scene. */
  get duration(): number {
    return this.#stage?.scene.player.duration ?? 0;
  }

  /** Seconds on the clock. It can be set to any time. */
  get currentTime(): number {
    return this.#stage?.scene.player.time ?? 0;
  }

  set currentTime(seconds: number) {
    this.#stage?.scene.player.seek(seconds);
    this.#stage?.redraw();
  }

  /** Plays, even for a visitor who prefers reduced motion. */
  play(): void {
    this.#isMotionWanted = true;
    this.removeAttribute("paused");
    this.#followMotion();
  }

  pause(): void {
    this.setAttribute("paused", "");
  }

  /** Goes back to the start. Instances end, and driven values stay. */
  restart(): void {
    this.#stage?.scene.player.restart();
    for (const [name, value] of this.#driven) this.drive(name, value);
    this.#stage?.redraw();
  }

  /** Settles once the picture shows all that has been done so far. That waits while it is out of view. */
  async drawn(): Promise<void> {
    await this.#ready;
    await this.#stage?.drawn();
  }

  /** Gives a parameter a value from now on. It can be called before the scene has loaded. */
  drive(name: string, value: Value): void {
    this.#stage?.scene.player.drive(name, value);
    this.#driven.set(name, value);
    this.#stage?.redraw();
  }

  /** Plays one more cycle of a node, or begins an effect anew. */
  trigger(path: string, at?: Point): void {
    this.#stage?.scene.player.trigger(path, at && Float32Array.from(at));
    this.#stage?.redraw();
  }

  /** Starts a new instance of a node, with its own values. There is none while the clock stands still. */
  spawn(node: string, at: Point = [0, 0], values: Record<string, Value> = {}): Instance {
    const stage = this.#stage?.isPlaying ? this.#stage : undefined;
    const serial = stage?.scene.player.spawn(node, Float32Array.from(at), Object.keys(values), Object.values(values));
    return new SpawnedInstance(() => (this.#stage === stage ? stage : undefined), serial ?? 0);
  }

  /** The point of a flat scene that is under a pointer, for the default camera. */
  pointAt({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const box = this.getBoundingClientRect();
    const { width, height } = this.#stage?.scene.player ?? box;
    const scale = Math.min(box.width / width, box.height / height);
    return [(clientX - box.x - box.width / 2) / scale, (box.y + box.height / 2 - clientY) / scale];
  }

  connectedCallback(): void {
    this.#reducedMotion.addEventListener("change", this.#followMotion);
    this.#startLoading();
  }

  disconnectedCallback(): void {
    this.#reducedMotion.removeEventListener("change", this.#followMotion);
    this.#loading?.abort();
    this.#close();
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now || !this.isConnected) return;
    if (name === "paused") {
      this.#followMotion();
      return;
    }
    // Another scene has other parameters.
    if (name === "src" && before !== null) this.#driven.clear();
    this.#startLoading();
  }

  readonly #followMotion = (): void => {
    const mayMove = this.#isMotionWanted || !this.#reducedMotion.matches;
    if (this.#stage) this.#stage.isPlaying = mayMove && !this.hasAttribute("paused");
  };

  #startLoading(): void {
    this.#loading?.abort();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    this.#ready = this.#load(signal).catch((error: unknown) => {
      if (!signal.aborted) this.#report(error);
      return false;
    });
  }

  async #load(signal: AbortSignal): Promise<boolean> {
    // This also lets a script finish setting attributes.
    const canDraw = await hasWebGpu();
    signal.throwIfAborted();
    if (!canDraw || !this.src) {
      this.#close();
      return false;
    }
    const { path, read } = filesAt(new URL(this.src, this.baseURI), signal);
    const scene = await Scene.open(path, read);
    try {
      signal.throwIfAborted();
      this.#apply(scene);
    } catch (error) {
      scene.free();
      throw error;
    }
    await this.#show(scene);
    signal.throwIfAborted();
    this.dispatchEvent(new Event("load"));
    return true;
  }

  #apply({ player }: Scene): void {
    if (player.warnings) console.warn(player.warnings);
    if (!this.hasAttribute("opaque")) player.set("background", toRon("transparent"));
    const params = JSON.parse(this.getAttribute("params") ?? "{}") as Record<string, Value>;
    for (const [name, value] of Object.entries(params)) player.set(name, toRon(value));
    for (const [name, value] of this.#driven) player.drive(name, value);
  }

  async #show(scene: Scene): Promise<void> {
    const { player } = scene;
    this.#stage?.close();
    const stage = new Stage(this.#shadow.newCanvas(player.width, player.height), scene, {
      onEnd: () => this.hasAttribute("loop") && this.restart(),
      onError: (error) => {
        this.#close();
        this.#report(error);
      },
    });
    this.#stage = stage;
    this.#followMotion();
    if (!stage.isPlaying) player.seek(Number(this.getAttribute("still") ?? player.duration * STILL_SHARE));
    await stage.start();
    void stage.drawn().then(() => this.#stage === stage && this.#shadow.hideChildren());
  }

  #close(): void {
    this.#stage?.close();
    this.#stage = undefined;
    this.#shadow.showChildren();
  }

  #report(error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    console.error(`<fx-run>: ${message}`);
    this.dispatchEvent(new ErrorEvent("error", { message, error }));
  }
}
