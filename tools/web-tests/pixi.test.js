// A baked flipbook plays in the real PixiJS, by the lines that the manual gives.

import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PAGE_COLOR, ROOT, assertPlaysFlipbook, bakeFlipbook, openSite, scratch, snippet } from "./support.js";

const folder = scratch();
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
    ${snippet("docs/baking.md", "js")}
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

for (const alpha of ["straight", "premultiplied"]) {
  test(`a sheet with ${alpha} alpha has its speed, pivot, size and colours`, async (t) => {
    bakeFlipbook(folder, "--alpha", alpha);
    await assertPlaysFlipbook(await site.visit(t, "/"), [80, 120], { alpha });
  });
}
