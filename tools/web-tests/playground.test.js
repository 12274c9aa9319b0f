// The built playground, as a visitor uses it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { deflateSync, strFromU8, unzipSync } from "fflate";
import { PNG } from "pngjs";
import { ROOT, fxrun, openSite, pixel, plainPng, psnr, readPng, scratch, screenshot } from "./support.js";

const site = await openSite(join(ROOT, "tools/playground"));
after(() => site.close());

const PAGE = "/dist/index.html";
const SQUARE = 'Scene(size: (64, 64), nodes: [\nRect(size: 30, color: "red"),\n])';
const linkTo = (text) =>
  `${PAGE}#scene=${encodeURIComponent(Buffer.from(deflateSync(Buffer.from(text))).toString("base64"))}`;
const textOf = (page) =>
  page
    .locator(".cm-line")
    .allTextContents()
    .then((lines) => lines.join("\n"));

/** Waits until the picture has this colour, that share of the way from its middle to its top. */
async function shows(page, color, up = 0) {
  let found;
  for (let attempt = 0; attempt < 60; attempt++) {
    const seen = await screenshot(page, "canvas");
    found = pixel(seen, seen.width >> 1, Math.round((seen.height / 2) * (1 - up)));
    if (color.every((code, index) => Math.abs(code - found[index]) <= 2)) return;
    await page.waitForTimeout(250);
  }
  assert.fail(`it shows ${found}, not ${color}`);
}

async function typeOver(page, word, typed) {
  await page.locator(".cm-line span", { hasText: word }).first().dblclick();
  await page.keyboard.type(typed);
}

test("an edit shows, a mistake keeps the picture and is explained, and its fix shows", async (t) => {
  const page = await site.visit(t, linkTo(SQUARE));
  await shows(page, [255, 0, 0]);
  await typeOver(page, "red", "lime");
  await shows(page, [0, 255, 0]);

  await typeOver(page, "color", "colr");
  await page.locator("#problem", { hasText: /^Line 2: .*`colr`[^]*`color`/ }).waitFor();
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "colr");
  await page.keyboard.press("Escape");
  await typeOver(page, "lime", "blue");
  await page.waitForTimeout(500);
  await shows(page, [0, 255, 0]);

  await page.keyboard.press("Escape");
  await page.locator("#problem").click();
  await page.keyboard.type("color");
  await shows(page, [0, 0, 255]);
  assert.ok(await page.locator("#problem").isHidden());
});

test("completion, help and swatches", async (t) => {
  const page = await site.visit(t, linkTo(SQUARE.replace("\n", " // 🔥 é\n")));
  await page.locator(".cm-line span", { hasText: "Rect" }).hover();
  await page.locator(".help", { hasText: /rectangle/i }).waitFor();
  await page.locator(".swatch").fill("#00ffff");
  await shows(page, [0, 255, 255]);
  await typeOver(page, "30", "30, corner_r");
  await page.getByRole("option", { name: "corner_radius" }).click();
  await page.keyboard.type("4");
  assert.match(await textOf(page), /Rect\(size: 30, corner_radius: 4, color: "#00ffff"\)/);
});

test("each parameter has a control that rewrites the text, and the link holds that", async (t) => {
  const params = '{"side": 10, "color": "#f00", "on": true, "at": (0, 0)}';
  const node = 'Rect(size: Param("side"), color: Param("color"), enabled: Param("on"), position: Param("at"))';
  const page = await site.visit(t, linkTo(`Scene(size: (64, 64), params: ${params}, nodes: [${node}])`), {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await shows(page, [255, 0, 0]);
  await shows(page, [0, 0, 0], 0.35);
  await page.getByLabel("side", { exact: true }).fill("30");
  await page.getByLabel("color", { exact: true }).fill("#ffff00");
  await page.getByLabel("at 2").fill("0.5");
  await shows(page, [255, 255, 0], 0.35);
  await page.getByLabel("on", { exact: true }).uncheck();
  await shows(page, [0, 0, 0]);
  const text = await textOf(page);
  assert.ok(text.includes('{"side": 30, "color": "#ffff00", "on": false, "at": (0, 0.5)}'), text);

  await page.locator("#copy-link").click();
  await page.locator("#toast", { hasText: "Copied" }).waitFor();
  const other = await site.visit(t, await page.evaluate(() => navigator.clipboard.readText()));
  await other.locator(".cm-line").first().waitFor();
  assert.equal(await textOf(other), text);
});

test("scrubbing pauses at that time, and Play goes on", async (t) => {
  const node = 'Rect(size: 30, color: Keys([(0, "red"), (1, "red"), (1.1, "blue")]))';
  const page = await site.visit(t, linkTo(`Scene(size: (64, 64), duration: 600, nodes: [${node}])`));
  await shows(page, [0, 0, 255]);
  await page.getByLabel("Time").fill("0.5");
  await shows(page, [255, 0, 0]);
  assert.equal(await page.locator("#clock").textContent(), "0.50 / 600.00 s");
  await page.getByRole("button", { name: "Play" }).click();
  await shows(page, [0, 0, 255]);
});

test("an example opens with its files, and Back returns to the work that it replaced", async (t) => {
  const page = await site.visit(t, linkTo(SQUARE), { reducedMotion: "reduce" });
  await typeOver(page, "red", "blue");
  await page.getByRole("button", { name: "Examples" }).click();
  await page.getByRole("button", { name: "coins" }).click();
  await page.getByLabel("count", { exact: true }).waitFor();
  await page.waitForFunction(() => !document.querySelector("#clock").value.endsWith("/ 5.00 s"));
  assert.ok(site.requests.some((url) => /coin-.*png/.test(url)));
  assert.ok(await page.locator("#problem").isHidden());
  await page.goBack();
  await shows(page, [0, 0, 255]);
});

test("a dropped picture is used", async (t) => {
  const page = await site.visit(t, linkTo(SQUARE));
  await shows(page, [255, 0, 0]);
  const drop = async (color) => {
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], 'my "art".PNG'));
        return transfer;
      },
      [...plainPng(16, color)],
    );
    await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
    await shows(page, color);
  };
  await drop([0, 128, 255]);
  await drop([255, 0, 255]);
  assert.equal((await textOf(page)).match(/Sprite/g).length, 1);
});

test("the flipbook is the one that `fxrun render` bakes", async (t) => {
  const folder = scratch();
  const text = readFileSync(join(ROOT, "scenes/hit_spark.ron"), "utf8");
  writeFileSync(join(folder, "scene.ron"), text);
  const settings = ["--set", "preview=false", "--set", 'background="transparent"'];
  fxrun(folder, "render", "scene.ron", "--sheet", "4x4", "--size", "128x128", ...settings, "-o", "flipbook.png");

  const page = await site.visit(t, linkTo(text), { reducedMotion: "reduce" });
  await page.getByRole("button", { name: "Flipbook" }).click();
  await page.getByLabel("Frames").selectOption("4");
  await page.getByLabel("longer side").selectOption("128");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download" }).click(),
  ]);
  const files = unzipSync(readFileSync(await download.path()));
  assert.equal(strFromU8(files["flipbook.json"]), readFileSync(join(folder, "flipbook.json"), "utf8"));
  const sheet = PNG.sync.read(Buffer.from(files["flipbook.png"]));
  for (const grey of [0, 255]) assert.ok(psnr(sheet, readPng(join(folder, "flipbook.png")), grey) >= 40);
});

test("on a phone, everything is within the screen", async (t) => {
  const page = await site.visit(t, PAGE, {
    viewport: { width: 360, height: 740 },
    isMobile: true,
    reducedMotion: "reduce",
  });
  await page.getByLabel("amount").waitFor();
  for (const part of ["canvas", "#open-flipbook", "#time", "#parameters", ".cm-editor"]) {
    const { x, y, width, height } = await page.locator(part).boundingBox();
    assert.ok(x >= 0 && x + width <= 360 && y + height <= 740.5 && Math.min(width, height) > 15, part);
  }
});

test("a link's text stays text, and a damaged or a huge one is refused", async (t) => {
  const html = "<img src=x onerror=document.title=1>";
  const page = await site.visit(t, linkTo(`Scene(params: {"${html}": 1}, nodes: [Rect(color: "${html}")])`));
  await page.locator("#problem", { hasText: html }).waitFor();
  assert.equal(await page.locator("#parameters span").textContent(), html);
  assert.equal(await page.locator('img[src="x"]').count(), 0);
  for (const link of [linkTo(SQUARE).slice(0, -30), linkTo(" ".repeat(50 << 20))]) {
    const other = await site.visit(t, link, { reducedMotion: "reduce" });
    await other.locator("#toast", { hasText: "damaged" }).waitFor();
    await other.getByLabel("amount").waitFor();
  }
});

test("without WebGPU it says so, and still checks the text", async (t) => {
  const page = await site.visit(t, linkTo("Scene(nodes: [Rct()])"), { prepare: () => delete Navigator.prototype.gpu });
  await page.locator("#notice", { hasText: "needs WebGPU" }).waitFor();
  await page.locator("#problem", { hasText: "`Rect`" }).waitFor();
});
