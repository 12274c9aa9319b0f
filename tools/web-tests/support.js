// A browser, a server on loopback, the native program, pictures to compare, and a flipbook for engines to play.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";

export const ROOT = resolve(import.meta.dirname, "../..");
const FXRUN = process.env.FXRUN ?? join(ROOT, "target/debug/fxrun");
const SWIFTSHADER = process.env.SWIFTSHADER ?? "/usr/lib/chromium/vk_swiftshader_icd.json";
const FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "fxrun web "));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

export function run(folder, program, ...words) {
  return execFileSync(program, words.map(String), { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

export function fxrun(folder, ...words) {
  return run(folder, FXRUN, ...words);
}

export function fxrunOnBrowserDriver(folder, ...words) {
  return run(folder, "env", `VK_ICD_FILENAMES=${SWIFTSHADER}`, FXRUN, ...words);
}

/** The first fenced block in that language, on one of the repository's pages. */
export function snippet(page, language) {
  return readFileSync(join(ROOT, page), "utf8").match(new RegExp("```" + language + "\n([^]*?)```"))[1];
}

export function readPng(path) {
  return PNG.sync.read(readFileSync(path));
}

/** A server for a folder, and a browser to visit it with. */
export async function openSite(folder) {
  const requests = [];
  const serve = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    requests.push(request.url);
    serve(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const executablePath = process.env.CHROMIUM ?? run(".", "which", "chromium").trim();
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  const origin = `http://127.0.0.1:${server.address().port}`;

  return {
    origin,
    requests,
    /** The test fails if the page throws, or if WebGPU complains. */
    async visit(test, path, { prepare, ...options } = {}) {
      const context = await browser.newContext(options);
      context.setDefaultTimeout(120_000);
      const page = await context.newPage();
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (line) => /WGSL|\[Invalid |panicked/.test(line.text()) && faults.push(line.text()));
      test.after(async () => {
        await context.close();
        assert.deepEqual(faults, []);
      });
      if (prepare) await page.addInitScript(prepare);
      requests.length = 0;
      await page.goto(new URL(path, origin).href);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** What a visitor sees there. */
export async function screenshot(page, selector) {
  return PNG.sync.read(await page.screenshot({ clip: await page.locator(selector).boundingBox() }));
}

export function pixel({ data, width }, x, y) {
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
}

export function assertNear(found, wanted, tolerance = 2) {
  const isNear = wanted.every((number, index) => Math.abs(found[index] - number) <= tolerance);
  assert.ok(isNear, `${found} is not within ${tolerance} of ${wanted}`);
}

/** In decibels, with both laid over one grey. */
export function psnr(one, other, grey = 0) {
  assert.deepEqual([one.width, one.height], [other.width, other.height]);
  const seen = ({ data }, at) => grey + ((data[at] - grey) * data[at | 3]) / 255;
  let sum = 0;
  for (let at = 0; at < one.data.length; at++) {
    if (at % 4 !== 3) sum += (seen(one, at) - seen(other, at)) ** 2;
  }
  return 10 * Math.log10((255 ** 2 * 3 * one.width * one.height) / sum);
}

export function plainPng(side, [red, green, blue]) {
  const picture = new PNG({ width: side, height: side });
  picture.data.fill(Buffer.from([red, green, blue, 255]));
  return PNG.sync.write(picture);
}

// The origin is off the cell's middle, and a cell has half the scene's size. Each quarter of a second has its own colour.
const FLIPBOOK = `Scene(size: (128, 128), duration: 1, background: "transparent", camera: (position: (24, 16)), nodes: [
  Rect(size: 24, color: Keys([(0, "#f00"), (0.25, "#0f0"), (0.5, "#fa0"), (0.75, "#fff")])),
  Rect(size: 24, position: (48, 0), color: "#ff000080"),
  Rect(size: 24, position: (0, 48), color: "#008000", blend: Additive),
])`;
export const PAGE_COLOR = [0, 0, 100];

/** Writes `boom.png` and `boom.json`. */
export function bakeFlipbook(folder, ...options) {
  writeFileSync(join(folder, "boom.ron"), FLIPBOOK);
  fxrun(folder, "render", "boom.ron", "--sheet", "2x2", "--size", "64x64", ...options, "-o", "boom.png");
}

/**
 * Checks one pass of that flipbook, with its origin at `x` and `y` on a canvas of `PAGE_COLOR`.
 * The page's `advance(steps)` must move the engine on by sixtieths of a second, draw, and say if it is still playing.
 */
export async function assertPlaysFlipbook(page, [x, y], { alpha = "straight", loops = false } = {}) {
  await page.waitForFunction(() => window.advance);
  const advance = (steps) => page.evaluate((steps) => window.advance(steps), steps);
  const middle = async () => pixel(await screenshot(page, "canvas"), x, y);

  await advance(14);
  const seen = await screenshot(page, "canvas");
  for (const [right, down] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    assertNear(pixel(seen, x + 10 * right, y + 10 * down), [255, 0, 0]);
    assertNear(pixel(seen, x + 14 * right, y + 14 * down), PAGE_COLOR);
  }
  assertNear(pixel(seen, x + 48, y), [128, 0, 50]);
  // Straight alpha holds added light by covering the page; premultiplied adds it exactly.
  assertNear(pixel(seen, x, y - 48), [0, 128, alpha === "straight" ? 50 : 100]);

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
  assert.equal(await advance(2), loops);
  assertNear(await middle(), loops ? [255, 0, 0] : [255, 255, 255]);
}
