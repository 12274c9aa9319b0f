// The two builds of fxrun. Each is downloaded once, when it is first needed.

import type { Device } from "../wasm/lean/fxrun.js";

type LeanModule = Pick<typeof import("../wasm/lean/fxrun.js"), "Device" | "Files" | "Player" | "Screen">;
export type FullEngine = Engine<typeof import("../wasm/full/fxrun.js")>;

export class Engine<Module extends LeanModule = LeanModule> {
  readonly module: Module;
  #device?: Promise<Device>;

  constructor(module: Module) {
    this.module = module;
  }

  /** The one that all canvases share. One that has failed is replaced. */
  async device(): Promise<Device> {
    const known = this.#device;
    const device = await known?.catch(() => undefined);
    if (device && !device.hasFailed) return device;
    // Another caller may have replaced it meanwhile.
    if (this.#device === known || !this.#device) this.#device = this.module.Device.open();
    return this.#device;
  }
}

function once<Module extends LeanModule & { default: () => Promise<unknown> }>(
  download: () => Promise<Module>,
): () => Promise<Engine<Module>> {
  let started: Promise<Engine<Module>> | undefined;
  const start = async (): Promise<Engine<Module>> => {
    try {
      const module = await download();
      await module.default();
      return new Engine(module);
    } catch (error) {
      started = undefined;
      throw error;
    }
  };
  return () => (started ??= start());
}

/** It reads PNG pictures, and has no fonts and no model readers. */
export const leanEngine: () => Promise<Engine> = once(() => import("../wasm/lean/fxrun.js"));

export const fullEngine: () => Promise<FullEngine> = once(() => import("../wasm/full/fxrun.js"));

export async function hasWebGpu(): Promise<boolean> {
  const { gpu } = navigator as { gpu?: { requestAdapter(): Promise<unknown> } };
  return Boolean(await gpu?.requestAdapter());
}
