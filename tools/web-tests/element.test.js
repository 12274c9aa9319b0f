// What a page can do with <fx-run>.
/* global fx, errors */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { installedProject, mount } from "./project.js";
import { ROOT, assertNear, openSite, pixel, plainPng, run, screenshot, snippet } from "./support.js";

const { folder, write } = installedProject();
const site = await openSite(folder);
after(() => site.close());

const scene = (nodes, params = "") => `Scene(size: (64, 64), duration: 3, params: {${params}}, nodes: [${nodes}])`;
write("square.ron", scene('Rect(size: 20, color: Param("color"))', '"color": "red"'));

async function picture(page) {
  await page.evaluate(() => fx.drawn());
  return screenshot(page, "fx-run");
}

/** Counts the GPU's submissions, and keeps each device. */
function watchGpu() {
  const { GPUQueue, GPUAdapter } = window;
  const { submit } = GPUQueue.prototype;
  const { requestDevice } = GPUAdapter.prototype;
  Object.assign(window, { submissions: 0, devices: [] });
  GPUQueue.prototype.submit = function (...words) {
    window.submissions += 1;
    return submit.apply(this, words);
  };
  GPUAdapter.prototype.requestDevice = async function (...words) {
    window.devices.push(await requestDevice.apply(this, words));
    return window.devices.at(-1);
  };
}

/** Of the browser's next frames, once what was under way has settled. */
function activity(page) {
  return page.evaluate(async () => {
    const frames = async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    };
    await frames(10);
    const [submissions, time] = [window.submissions, fx.currentTime];
    await frames(20);
    return { draws: window.submissions > submissions, moves: fx.currentTime !== time };
  });
}
const RESTING = { draws: false, moves: false };
const PLAYING = { draws: true, moves: true };

test("the player is under 1.5 MB compressed", (t) => {
  const wasm = readFileSync(join(folder, "node_modules/fxrun/wasm/lean/fxrun_bg.wasm"));
  // Every browser that has WebGPU takes Brotli.
  const bytes = brotliCompressSync(wasm).length;
  t.diagnostic(`${bytes} bytes with Brotli, and ${gzipSync(wasm).length} with gzip`);
  assert.ok(bytes < 1_500_000);
});

test("it draws over the page at the scene's size, and fetches nothing that it does not need", async (t) => {
  const page = await site.visit(t, "/");
  await mount(page, '<fx-run src="square.ron" style="background: #00f"><b>GIF</b></fx-run>');
  const seen = await picture(page);
  assert.deepEqual([seen.width, seen.height], [64, 64]);
  assertNear(pixel(seen, 32, 32), [255, 0, 0]);
  assertNear(pixel(seen, 4, 10), [0, 0, 255]);
  assert.ok(await page.locator("b").isHidden());
  assert.deepEqual(
    site.requests.filter((url) => /full|toml/.test(url)),
    [],
  );
});

test("files are found beside the scene and through fxrun.toml, whatever their names", async (t) => {
  write(
    "my fx/ä 1.ron",
    "\ufeff" + scene('Include(file: "../parts/part.ron"),\r\nSprite(texture: "far.png", position: (20, 0))'),
  );
  write("my fx/fxrun.toml", 'asset_dirs = ["art"]');
  write("my fx/art/far.png", plainPng(8, [0, 0, 255]));
  write("parts/part.ron", scene('Sprite(texture: "50 percent.PNG")'));
  write("parts/50 percent.PNG", plainPng(8, [0, 255, 0]));
  const page = await site.visit(t, "/");
  assert.ok(await mount(page, `<fx-run src="my fx/${encodeURIComponent("ä 1.ron")}?v=2"></fx-run>`));
  const seen = await picture(page);
  assertNear(pixel(seen, 32, 32), [0, 255, 0]);
  assertNear(pixel(seen, 52, 32), [0, 0, 255]);
});

test("drive, spawn and trigger", async (t) => {
  const nodes = `Rect(size: 10, color: Param("color")),
    Rect(name: "dot", size: 6, color: Param("color"), play_on_start: false),
    Emitter(name: "puff", play_on_start: false, looping: false, burst_count: 1, lifetime: 999, shape: Point, speed: 0,
      texture: Square, start_size: 8, end_color: "white")`;
  write("game.ron", scene(nodes, '"color": "red"'));
  const page = await site.visit(t, "/");
  await mount(page, '<fx-run src="game.ron"></fx-run>');
  await page.evaluate(() => {
    fx.drive("color", "lime");
    window.dot = fx.spawn("dot", fx.pointAt({ clientX: 12, clientY: 12 }), { color: [0, 0, 1] });
    fx.trigger("puff", [20, -20]);
    window.later = fx.currentTime + 0.1;
  });
  await page.waitForFunction(() => fx.currentTime > window.later);
  let seen = await picture(page);
  assertNear(pixel(seen, 32, 32), [0, 255, 0]);
  assertNear(pixel(seen, 12, 12), [0, 0, 255]);
  assertNear(pixel(seen, 52, 52), [255, 255, 255]);

  await page.evaluate(() => {
    window.dot.move([20, 20]);
    window.dot.drive("color", "yellow");
    window.later = fx.currentTime + 0.1;
  });
  await page.waitForFunction(() => fx.currentTime > window.later);
  seen = await picture(page);
  assertNear(pixel(seen, 12, 12), [0, 0, 0]);
  assertNear(pixel(seen, 52, 12), [255, 255, 0]);
  await page.evaluate(() => window.dot.stop());
  await page.waitForFunction(() => !window.dot.isAlive);
  await assert.rejects(
    page.evaluate(() => fx.drive("colour", 1)),
    /did you mean `color`/i,
  );
  await assert.rejects(
    page.evaluate(() => fx.drive("color", {})),
    /a CSS colour/,
  );
});

test("a loop begins again, and keeps what was driven before it had loaded", async (t) => {
  write(
    "short.ron",
    'Scene(size: (64, 64), duration: 0.2, params: {"color": "red"}, nodes: [Rect(size: 20, color: Param("color"))])',
  );
  const page = await site.visit(t, "/");
  const wraps = await page.evaluate(async () => {
    document.body.innerHTML = '<fx-run src="short.ron" loop></fx-run>';
    window.fx = document.querySelector("fx-run");
    fx.drive("color", "blue");
    await fx.drawn();
    let [wraps, before] = [0, 0];
    while (wraps < 2 && fx.currentTime < 1) {
      await fx.drawn();
      wraps += fx.currentTime < before;
      before = fx.currentTime;
    }
    return wraps;
  });
  assert.equal(wraps, 2);
  assertNear(pixel(await picture(page), 32, 32), [0, 0, 255]);
});

test("it follows its size and the screen's density, even while paused", async (t) => {
  const page = await site.visit(t, "/", { deviceScaleFactor: 2 });
  await mount(page, '<fx-run src="square.ron" paused></fx-run>');
  const has = (side) =>
    page.waitForFunction((side) => {
      const { width, height } = fx.shadowRoot.querySelector("canvas");
      return width === side && height === side;
    }, side);
  await has(128);
  await page.evaluate(() => (fx.style.width = "160px"));
  await has(320);
  const seen = await picture(page);
  assertNear(pixel(seen, 160 + 48, 160), [255, 0, 0]);
  assertNear(pixel(seen, 160 + 52, 160), [0, 0, 0]);
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setDeviceMetricsOverride", {
    width: 800,
    height: 600,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await has(160);
});

test("it rests while out of view, paused or removed", async (t) => {
  const page = await site.visit(t, "/", { prepare: watchGpu });
  await mount(page, '<fx-run src="square.ron"></fx-run><div style="height: 5000px"></div>');
  await picture(page);
  assert.deepEqual(await activity(page), PLAYING);
  await page.evaluate(() => scrollTo(0, 2000));
  assert.deepEqual(await activity(page), RESTING);
  await page.evaluate(() => scrollTo(0, 0));
  assert.deepEqual(await activity(page), PLAYING);
  await page.evaluate(() => fx.pause());
  assert.deepEqual(await activity(page), RESTING);
  await page.evaluate(() => fx.play());
  assert.deepEqual(await activity(page), PLAYING);
  await page.evaluate(() => fx.remove());
  assert.deepEqual(await activity(page), RESTING);
});

test("with reduced motion it shows a still, until it is told to play", async (t) => {
  const page = await site.visit(t, "/", { prepare: watchGpu, reducedMotion: "reduce" });
  await mount(page, '<fx-run src="square.ron"></fx-run>');
  assertNear(pixel(await picture(page), 32, 32), [255, 0, 0]);
  assert.deepEqual(await activity(page), RESTING);
  assert.equal(await page.evaluate(() => fx.currentTime), 1);
  await page.evaluate(() => fx.play());
  assert.deepEqual(await activity(page), PLAYING);
});

test("two share a device, and both go on after it is lost", async (t) => {
  const page = await site.visit(t, "/", { prepare: watchGpu });
  await mount(
    page,
    `<fx-run src="square.ron"></fx-run><fx-run src="square.ron" params='{"color": "lime"}' paused></fx-run>`,
  );
  await page.evaluate(() => Promise.all([fx.drawn(), fx.nextSibling.drawn()]));
  await page.evaluate(() => window.devices.forEach((device) => device.destroy()));
  await page.waitForFunction(() => window.devices.length > 1);
  await page.evaluate(() => Promise.all([fx.drawn(), fx.nextSibling.drawn()]));
  const seen = await screenshot(page, "body");
  assertNear(pixel(seen, 32, 32), [255, 0, 0]);
  assertNear(pixel(seen, 96, 32), [0, 255, 0]);
  assert.deepEqual(await page.evaluate(() => [window.devices.length, errors]), [2, []]);
});

test("without WebGPU its children show, calls do nothing, and fxrun is not fetched", async (t) => {
  const page = await site.visit(t, "/", { prepare: () => delete Navigator.prototype.gpu });
  assert.equal(await mount(page, '<fx-run src="square.ron"><b>GIF</b></fx-run>'), false);
  await page.evaluate(() => {
    fx.drive("color", "blue");
    fx.trigger("anything");
    fx.spawn("anything").move([1, 2]);
  });
  assert.ok(await page.locator("b").isVisible());
  assert.deepEqual(await page.evaluate(() => errors), []);
  assert.deepEqual(
    site.requests.filter((url) => url.includes("wasm")),
    [],
  );
});

test("a bad scene is reported as text, with its line, and the last good one goes on", async (t) => {
  write("bad.ron", scene('\nRect(color: "<img src=x onerror=window.ran=1>")'));
  write("lacking.ron", scene('Sprite(texture: "gone.png")'));
  const page = await site.visit(t, "/");
  assert.equal(await mount(page, '<fx-run src="bad.ron"><b>GIF</b></fx-run>'), false);
  assert.ok(await page.locator("b").isVisible());
  const load = (src) => page.evaluate((src) => Object.assign(fx, { src }).ready, src);
  assert.deepEqual([await load("square.ron"), await load("lacking.ron"), await load("none.ron")], [true, false, false]);
  assertNear(pixel(await picture(page), 32, 32), [255, 0, 0]);
  const [bad, lacking, none] = await page.evaluate(() => errors);
  assert.match(bad, /bad\.ron:2:[^]*<img src=x/);
  assert.match(lacking, /gone\.png[^]*lacking\.ron:1:/);
  assert.match(none, /none\.ron/);
  assert.equal(await page.locator("img").count(), 0);
});

test("the manual's page passes TypeScript, works through a bundler, and imports on a server", async (t) => {
  const block = (language) => snippet("docs/web.md", language);
  const tool = (name) => join(ROOT, "tools/node_modules/.bin", name);
  write("site/main.ts", block("ts"));
  write("site/index.html", `<!doctype html>${block("html")}<script type="module" src="main.ts"></script>`);
  write("site/public/fire.ron", block("ron"));
  run(folder, tool("tsc"), "--strict", "--noEmit", "--module", "nodenext", "--lib", "esnext,dom", "site/main.ts");
  run(folder, tool("vite"), "build", "site", "--base", "./");
  run(folder, "node", "--input-type=module", "--eval", 'import "fxrun"');

  const page = await site.visit(t, "/site/dist/index.html");
  await page.evaluate(() => (window.fx = document.querySelector("fx-run")).drawn());
  await page.locator("fx-run").click({ position: { x: 40, y: 40 } });
  await page.waitForFunction(() => fx.currentTime > 1);
  const seen = await picture(page);
  const [red, , blue] = pixel(seen, seen.width / 2, seen.height / 2);
  assert.ok(red > blue + 50, "there is no flame");
});
