// A scene and the files that it names.

import type { Files, Player } from "../wasm/lean/fxrun.js";
import { type Engine, fullEngine, leanEngine } from "./engine.js";

/** A file's bytes, or `undefined` if there is no such file. */
export type Reader = (path: string) => Promise<Uint8Array | undefined>;

/** A scene or one of its files is wrong. The message names the file, the line and the cause. */
export class SceneError extends Error {
  override name = "SceneError";
}

export class Scene {
  readonly engine: Engine;
  readonly files: Files;
  readonly player: Player;
  readonly #read: Reader;

  constructor(engine: Engine, path: string, read: Reader, files: Files = new engine.module.Files()) {
    this.engine = engine;
    this.files = files;
    this.player = new engine.module.Player(files, path);
    this.#read = read;
  }

  /** Loads it with the smaller engine, or with the larger if it needs that. */
  static async open(path: string, read: Reader): Promise<Scene> {
    const downloads = new Map<string, Promise<Uint8Array | undefined>>();
    const readOnce: Reader = (file) => {
      const download = downloads.get(file) ?? read(file);
      downloads.set(file, download);
      return download;
    };
    let [scene] = await Promise.all([leanEngine().then((lean) => new Scene(lean, path, readOnce)), readOnce(path)]);
    let errors = await scene.reload();
    if (scene.player.lacksFeature) {
      scene.free();
      scene = new Scene(await fullEngine(), path, readOnce);
      errors = await scene.reload();
    }
    downloads.clear();
    if (errors === undefined) return scene;
    scene.free();
    throw new SceneError(errors);
  }

  /** Fetches what it lacks. If it returns errors, the last good scene goes on. */
  async reload(): Promise<string | undefined> {
    for (;;) {
      const errors = this.player.reload();
      const wanted = this.files.takeWanted();
      if (wanted.length === 0) return errors;
      await Promise.all(wanted.map(async (path) => this.files.put(path, await this.#read(path))));
    }
  }

  free(): void {
    this.player.free();
    this.files.free();
  }
}
