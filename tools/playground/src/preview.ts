// The live picture, and its controls.

import { hasWebGpu, type Scene, Stage } from "fxrun/parts";
import { find, messageOf, showNotice } from "./page";
import { Transport } from "./transport";

const NO_WEBGPU =
  "The picture needs WebGPU, which this browser lacks or has switched off. The editor still checks your scene.";

export class Preview {
  readonly #stage: Stage;
  readonly #transport: Transport;
  readonly #canDraw: Promise<boolean> = hasWebGpu();

  constructor(scene: Scene) {
    this.#stage = new Stage(find<HTMLCanvasElement>("canvas"), scene, {
      onFrame: () => this.#transport.update(),
      onEnd: () => scene.player.restart(),
      onError: (error) => showNotice(messageOf(error)),
    });
    this.#transport = new Transport(this.#stage);
  }

  /** After each load. That also brings the picture back if the scene before could not be drawn. */
  async refresh(isAnotherScene: boolean): Promise<void> {
    if (isAnotherScene) this.#transport.rewind();
    if (!(await this.#canDraw)) {
      showNotice(NO_WEBGPU);
      return;
    }
    await this.#stage.start();
    showNotice(undefined);
  }
}
