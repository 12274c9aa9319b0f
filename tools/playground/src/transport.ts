// Play, pause and scrub.

import type { Stage } from "fxrun/parts";
import { find } from "./page";

export class Transport {
  readonly #stage: Stage;
  readonly #button: HTMLButtonElement = find("#play");
  readonly #slider: HTMLInputElement = find("#time");
  readonly #clock: HTMLOutputElement = find("#clock");

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#button.onclick = (): void => this.#setPlaying(!stage.isPlaying);
    this.#slider.oninput = (): void => {
      stage.scene.player.seek(this.#slider.valueAsNumber);
      this.#setPlaying(false);
    };
    this.#setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  /** For another scene. Most show nothing at their very start, so a paused one is moved on. */
  rewind(): void {
    const { player } = this.#stage.scene;
    player.seek(this.#stage.isPlaying ? 0 : player.duration / 3);
  }

  update(): void {
    const { time, duration } = this.#stage.scene.player;
    this.#slider.max = String(duration);
    this.#slider.valueAsNumber = time;
    this.#clock.value = `${time.toFixed(2)} / ${duration.toFixed(2)} s`;
  }

  #setPlaying(isPlaying: boolean): void {
    this.#stage.isPlaying = isPlaying;
    this.#button.textContent = isPlaying ? "Pause" : "Play";
  }
}
