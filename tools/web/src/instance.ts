import type { Stage } from "./stage.js";
import type { Instance, Point, Value } from "./values.js";

/** `stage` gives nothing once the scene that it was spawned in has gone. */
export class SpawnedInstance implements Instance {
  readonly #stage: () => Stage | undefined;
  readonly #serial: number;

  constructor(stage: () => Stage | undefined, serial: number) {
    this.#stage = stage;
    this.#serial = serial;
  }

  get isAlive(): boolean {
    return this.#stage()?.scene.player.isAlive(this.#serial) ?? false;
  }

  move(to: Point): void {
    this.#change()?.moveInstance(this.#serial, Float32Array.from(to));
  }

  drive(name: string, value: Value): void {
    this.#change()?.driveInstance(this.#serial, name, value);
  }

  stop(): void {
    this.#change()?.stopInstance(this.#serial);
  }

  #change(): Stage["scene"]["player"] | undefined {
    const stage = this.isAlive ? this.#stage() : undefined;
    stage?.redraw();
    return stage?.scene.player;
  }
}
