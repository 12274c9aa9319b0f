// What a page passes to a scene.

/** A number, a switch, a CSS colour, or 2 to 4 numbers that mean what they do in a scene's parentheses. */
export type Value = number | boolean | string | readonly number[];

/** In the scene's units: x right, y up, from the middle. */
export type Point = readonly [number, number] | readonly [number, number, number];

/** A spawned node. Once it has ended, its methods do nothing. */
export interface Instance {
  readonly isAlive: boolean;
  /** It glides there, so that particles are born all along the way. */
  move(to: Point): void;
  /** Its own value for a parameter. */
  drive(name: string, value: Value): void;
  /** Its particles and trails run out. */
  stop(): void;
}

/** As a scene would write it. */
export function toRon(value: Value): string {
  return Array.isArray(value) ? `(${value.map(toRon).join(", ")})` : JSON.stringify(value);
}
