// A baked flipbook plays in the real PixiJS, by the lines that the manual gives.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, assertNear, fxrun, openSite, pixel, scratch, screenshot } from "./support.js";

// The origin is off the cell's middle, and a cell has half the scene's size. Each quarter of a second has its own colour.
const SCENE = `Scene(size: (128, 128), duration: 1, background: "transparent", camera: (position: (24, 16)), nodes: [
  Rect(size: 24, color: Keys([(0, "#f00"), (0.25, "#0f0"), (0.5, "#fa0"), (0.75, "#fff")])),
  Rect(size: 24, position: (48, 0), color: "#ff000080"),
  Rect(size: 24, position: (0, 48), color: "#008000", blend: Additive),
])`;
const PAGE_COLOR = [0, 0, 100];

const folder = scratch();
const lines = readFileSync(join(ROOT, "docs/baking.md"), "utf8").match(/```js\n([^]*?)```/)[1];
writeFileSync(join(folder, "boom.ron"), SCENE);
copyFileSync(join(ROOT, "tools/node_modules/pixi.js/dist/pixi.min.mjs"), join(folder, "pixi.mjs"));
writeFileSync(
  join(folder, "index.html"),
  `<!doctype html><script type="importmap">{"imports": {"pixi.js": "./pixi.mjs"}}</script>
  <script type="module">
    import { Application } from "pixi.js";
    const app = new Application();
    await app.init({ width: 200, height: 200, background: "rgb(${PAGE_COLOR})", preference: "webgl", preserveDrawingBuffer: true });
    document.body.append(app.canvas);
    const [x, y] = [80, 120];
    ${lines}
    const { Ticker } = await import("pixi.js");
    Ticker.shared.stop();
    boom.gotoAndPlay(0);
    // Moves PixiJS's own clock on, in sixtieths of a second.
    let now = (Ticker.shared.lastTime = 0);
    window.advance = (steps) => {
      for (let step = 0; step < steps; step++) Ticker.shared.update((now += 1000 / 60));
      app.render();
      return boom.playing;
    };
  </script>`,
);
const site = await openSite(folder);
after(() => site.close());

// Straight alpha holds added light by covering the page; premultiplied adds it exactly.
for (const [alpha, glow] of [
  ["straight", [0, 128, 50]],
  ["premultiplied", [0, 128, 100]],
]) {
  test(`a sheet with ${alpha} alpha has its speed, pivot, size and colours`, async (t) => {
    fxrun(folder, "render", "boom.ron", "--sheet", "2x2", "--size", "64x64", "--alpha", alpha, "-o", "boom.png");
    const page = await site.visit(t, "/");
    await page.waitForFunction(() => window.advance);
    const advance = (steps) => page.evaluate((steps) => window.advance(steps), steps);
    const middle = async () => pixel(await screenshot(page, "canvas"), 80, 120);

    await advance(14);
    const seen = await screenshot(page, "canvas");
    for (const [right, down] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      assertNear(pixel(seen, 80 + 10 * right, 120 + 10 * down), [255, 0, 0]);
      assertNear(pixel(seen, 80 + 14 * right, 120 + 14 * down), PAGE_COLOR);
    }
    assertNear(pixel(seen, 128, 120), [128, 0, 50]);
    assertNear(pixel(seen, 80, 72), glow);

    for (const color of [
      [0, 255, 0],
      [255, 170, 0],
      [255, 255, 255],
    ]) {
      await advance(2);
      assertNear(await middle(), color);
      assert.ok(await advance(13));
      assertNear(await middle(), color);
    }
    assert.equal(await advance(2), false);
  });
}
