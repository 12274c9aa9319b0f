// Every example looks in the browser as `fxrun render` draws it.
/* global fx, errors */

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { installedProject, mount } from "./project.js";
import { fxrun, fxrunOnBrowserDriver, openSite, psnr, readPng, screenshot } from "./support.js";

const { folder } = installedProject();
const site = await openSite(folder);
after(() => site.close());

// These are mostly the multisampled edges of meshes, on which SwiftShader and llvmpipe differ in the native program too.
const FULL_OF_MESH_EDGES = ["ice_bolt.ron", "ice_impact.ron", "ice_spikes.ron", "rock_slam.ron"];

async function compare(t, page, name, { attributes, settings = [], grey = 0 }) {
  const style = `width: 320px; height: 180px; background: rgb(${grey} ${grey} ${grey})`;
  const hasLoaded = await mount(page, `<fx-run src="scenes/${name}" paused ${attributes} style="${style}"></fx-run>`);
  const time = await page.evaluate(async () => {
    fx.currentTime = Math.min(0.3 * fx.duration, 1.5);
    await fx.drawn();
    return fx.currentTime;
  });
  assert.deepEqual([hasLoaded, await page.evaluate(() => errors)], [true, []]);
  // Two drivers may round a triangle's edge to either side, which in pixel art flips a whole block.
  const isPixelArt = readFileSync(join(folder, "scenes", name), "utf8").includes("pixel_art: true");
  const program = isPixelArt || FULL_OF_MESH_EDGES.includes(name) ? fxrunOnBrowserDriver : fxrun;
  program(folder, "render", `scenes/${name}`, "--size", "320x180", "--time", time, ...settings, "-o", "native.png");
  const native = readPng(join(folder, "native.png"));
  const blank = { ...native, data: Buffer.alloc(native.data.length) };
  assert.ok(psnr(native, blank, grey) < 38, "an empty canvas would pass");
  const decibels = psnr(await screenshot(page, "fx-run"), native, grey);
  t.diagnostic(`${decibels.toFixed(1)} dB`);
  assert.ok(decibels >= 40, `${decibels} dB`);
}

test("the examples", async (t) => {
  const page = await site.visit(t, "/");
  const names = readdirSync(join(folder, "scenes")).filter((name) => name.endsWith(".ron"));
  assert.ok(names.length > 40);
  for (const name of names) {
    await t.test(name, { timeout: 150_000 }, (t) => compare(t, page, name, { attributes: "opaque" }));
  }
});

test("over a page, an effect looks as its transparent bake does", async (t) => {
  const page = await site.visit(t, "/");
  const attributes = `params='{"preview": false}'`;
  const settings = ["--set", "preview=false", "--set", 'background="transparent"'];
  for (const grey of [0, 255]) await compare(t, page, "explosion.ron", { attributes, settings, grey });
});
