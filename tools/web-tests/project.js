// An empty project into which the packed package has been installed, as a user would have it.

import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, run, scratch } from "./support.js";

const PAGE = `<!doctype html>
<link rel="icon" href="data:,">
<body style="margin: 0; background: black">
<script type="module" src="node_modules/fxrun/dist/index.js"></script>`;

export function installedProject() {
  const folder = scratch();
  const write = (path, contents) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  };
  const tarball = run(join(ROOT, "tools/web"), "npm", "pack", "--silent", "--pack-destination", folder).trim();
  write("package.json", '{"type": "module"}');
  run(folder, "npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  cpSync(join(ROOT, "scenes"), join(folder, "scenes"), { recursive: true });
  write("index.html", PAGE);
  return { folder, write };
}

/** Makes this the page's whole content. Its element is `fx`, and that one's errors are in `errors`. */
export function mount(page, html) {
  return page.evaluate((html) => {
    document.body.innerHTML = html;
    window.fx = document.querySelector("fx-run");
    window.errors = [];
    window.fx.addEventListener("error", (event) => window.errors.push(event.message));
    return window.fx.ready;
  }, html);
}
