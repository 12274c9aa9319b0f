// The scene that is being edited, with its files.

import type { Text } from "@codemirror/state";
import { type FullEngine, Scene } from "fxrun/parts";
import { readExampleFile } from "./examples";
import { Language, type Problem } from "./language";

export const SCENE_PATH = "scene.ron";

export class Project {
  readonly engine: FullEngine;
  readonly scene: Scene;
  readonly language: Language;
  /** Those that the visitor has added. */
  readonly pictures: Set<string> = new Set();
  #newest?: Text;

  constructor(engine: FullEngine) {
    this.engine = engine;
    this.scene = new Scene(engine, SCENE_PATH, readExampleFile);
    this.language = new Language(engine, this.scene.files, SCENE_PATH);
  }

  /** `undefined` if a newer text came while files were being fetched. A bad text leaves the scene as it was. */
  async load(text: Text): Promise<Problem[] | undefined> {
    this.#newest = text;
    this.scene.files.put(SCENE_PATH, new TextEncoder().encode(text.toString()));
    await this.scene.reload();
    return this.#newest === text ? this.language.problems(text, this.scene) : undefined;
  }

  async addPicture(file: File): Promise<void> {
    this.scene.files.put(file.name, new Uint8Array(await file.arrayBuffer()));
    this.pictures.add(file.name);
  }
}
