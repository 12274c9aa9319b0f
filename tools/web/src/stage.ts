// Plays a scene on a canvas: it asks for frames while they are of use, and for none otherwise.

import type { Device, Screen } from "../wasm/lean/fxrun.js";
import type { Scene } from "./scene.js";
import { CanvasWatcher } from "./visibility.js";

/** After a stall or a hidden tab, the effect goes on from about where it was. */
const LONGEST_STEP_SECONDS = 0.25;
/** A slow GPU must not fall ever further behind. */
const MOST_FRAMES_IN_FLIGHT = 2;
/** A device that fails again within this time is not replaced again. */
const RECOVERY_MILLISECONDS = 10_000;

export interface StageListener {
  /** A frame has been handed to the GPU. */
  onFrame?(): void;
  /** The clock has reached the scene's duration, and goes on. */
  onEnd(): void;
  /** Nothing more is drawn until `start` is called. */
  onError(error: unknown): void;
}

export class Stage {
  readonly scene: Scene;
  readonly #canvas: HTMLCanvasElement;
  readonly #listener: StageListener;
  readonly #watcher: CanvasWatcher;
  #output?: { device: Device; screen: Screen };
  #isPlaying: boolean = false;
  #isStale: boolean = true;
  #isClosed: boolean = false;
  #hasAskedForFrame: boolean = false;
  #lastFrameTime?: number;
  #framesInFlight: number = 0;
  #lastRecovery: number = -Infinity;
  #waiting: (() => void)[] = [];

  constructor(canvas: HTMLCanvasElement, scene: Scene, listener: StageListener) {
    this.scene = scene;
    this.#canvas = canvas;
    this.#listener = listener;
    this.#watcher = new CanvasWatcher(canvas, () => this.redraw());
  }

  /** Takes hold of the GPU, unless it has that already. */
  async start(): Promise<void> {
    const device = await this.scene.engine.device();
    if (this.#isClosed) return;
    this.#output ??= { device, screen: new this.scene.engine.module.Screen(device, this.#canvas) };
    this.redraw();
  }

  get isPlaying(): boolean {
    return this.#isPlaying;
  }

  set isPlaying(isPlaying: boolean) {
    this.#isPlaying = isPlaying;
    this.#lastFrameTime = undefined;
    this.redraw();
  }

  /** Asks for one frame, after a change that a paused picture must show. */
  redraw(): void {
    this.#isStale = true;
    this.#requestFrame();
  }

  /** Settles once the GPU has finished a frame that begins after this call, or none can come. */
  drawn(): Promise<void> {
    this.redraw();
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  close(): void {
    this.#isClosed = true;
    this.#watcher.stop();
    this.#release();
    for (const resolve of this.#waiting.splice(0)) resolve();
    this.scene.free();
  }

  #release(): void {
    this.#output?.screen.free();
    this.#output = undefined;
  }

  #requestFrame(): void {
    const isWanted = this.#isPlaying || this.#isStale;
    if (!isWanted || this.#hasAskedForFrame || this.#framesInFlight >= MOST_FRAMES_IN_FLIGHT) return;
    this.#hasAskedForFrame = true;
    requestAnimationFrame((time) => this.#frame(time));
  }

  #frame(time: number): void {
    this.#hasAskedForFrame = false;
    if (this.#output && this.#watcher.canShow && this.#isPlaying) this.#advance(time);
    // A listener may have closed the stage.
    const output = this.#output;
    if (!output || !this.#watcher.canShow) {
      this.#lastFrameTime = undefined;
      return;
    }
    try {
      output.screen.draw(this.scene.player, ...this.#watcher.size);
    } catch (error) {
      this.#fail(error, output.device);
      return;
    }
    this.#isStale = false;
    void this.#awaitGpu(output.device);
    this.#requestFrame();
    this.#listener.onFrame?.();
  }

  #advance(time: number): void {
    const { player } = this.scene;
    const seconds = (time - (this.#lastFrameTime ?? time)) / 1000;
    this.#lastFrameTime = time;
    player.advance(Math.min(seconds, LONGEST_STEP_SECONDS));
    if (player.time >= player.duration) this.#listener.onEnd();
  }

  async #awaitGpu(device: Device): Promise<void> {
    const waiting = this.#waiting.splice(0);
    this.#framesInFlight += 1;
    await device.finished();
    this.#framesInFlight -= 1;
    for (const resolve of waiting) resolve();
    this.#requestFrame();
  }

  #fail(error: unknown, device: Device): void {
    this.#release();
    const now = performance.now();
    if (device.hasFailed && now - this.#lastRecovery > RECOVERY_MILLISECONDS) {
      this.#lastRecovery = now;
      this.start().catch((error: unknown) => this.#giveUp(error));
    } else {
      this.#giveUp(error);
    }
  }

  #giveUp(error: unknown): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
    this.#listener.onError(error);
  }
}
