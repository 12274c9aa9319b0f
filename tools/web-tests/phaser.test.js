// A baked flipbook plays in the real Phaser 3 and 4, by the lines that the manual gives.

import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PAGE_COLOR, ROOT, assertPlaysFlipbook, bakeFlipbook, openSite, scratch, snippet } from "./support.js";

const folder = scratch();
writeFileSync(
  join(folder, "index.html"),
  `<!doctype html><body><script src="phaser.js"></script>
  <script type="module">
    ${snippet("docs/engines.md", "js")}
    // Stops Phaser's own clock before the first update, so that only the test moves it on.
    class Stepped extends Boom {
      create() {
        super.create();
        const { game, children } = this;
        game.pause();
        let now = 0;
        window.advance = (steps) => {
          game.resume();
          for (let step = 0; step < steps; step++) game.step((now += 1000 / 60), 1000 / 60);
          game.pause();
          return children.first.anims.isPlaying;
        };
      }
    }
    new Phaser.Game({
      type: Phaser.WEBGL,
      width: 480,
      height: 360,
      backgroundColor: "rgb(${PAGE_COLOR})",
      render: { preserveDrawingBuffer: true },
      scene: Stepped,
    });
  </script>`,
);
const site = await openSite(folder);
after(() => site.close());

for (const [version, name] of [
  [3, "phaser3"],
  [4, "phaser"],
]) {
  for (const loops of [false, true]) {
    test(`a sheet that ${loops ? "loops" : "ends"} has its speed, pivot, size and colours in Phaser ${version}`, async (t) => {
      copyFileSync(join(ROOT, "tools/node_modules", name, "dist/phaser.min.js"), join(folder, "phaser.js"));
      bakeFlipbook(folder, "--set", `seamless=${loops}`);
      await assertPlaysFlipbook(await site.visit(t, "/"), [400, 300], { loops });
    });
  }
}
