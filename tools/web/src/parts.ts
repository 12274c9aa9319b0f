// What the element is made of, for the playground. It may change in any release.

export { type FullEngine, fullEngine, hasWebGpu } from "./engine.js";
export { type Reader, Scene, SceneError } from "./scene.js";
export { Stage } from "./stage.js";
