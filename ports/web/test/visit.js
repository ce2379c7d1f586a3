// Serves the built site on loopback, and drives Chromium on it.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFile, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const PATIENCE = 180_000;
const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-webgpu-adapter=swiftshader"];

/** Notes what the page plays and shakes, which a headless browser keeps to itself. */
function eavesdrop() {
  Object.assign(window, { loudest: 0, buzzes: 0 });
  navigator.vibrate = () => ++window.buzzes > 0;
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (...given) {
    if (this.context.state === "running") window.loudest = Math.max(window.loudest, ...this.buffer.getChannelData(0));
    return start.apply(this, given);
  };
}

export class Visit {
  lines = [];
  faults = [];

  static async begin(test, { webgpu = false, ...device } = {}) {
    const visit = new Visit();
    const server = createServer(({ url }, answer) => {
      const name = new URL(url, "http://site").pathname.slice(1) || "index.html";
      readFile(join(ROOT, "target/web", name), (error, bytes) =>
        answer.writeHead(error ? 404 : 200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(bytes),
      );
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
    const browser = await chromium.launch({ executablePath, args: [...QUIET, ...SOFTWARE, ...(webgpu ? WEBGPU : [])] });
    test.after(() => browser.close().then(() => server.close()));
    visit.address = `http://127.0.0.1:${server.address().port}/`;
    visit.page = await browser.newPage({ viewport: { width: 1100, height: 620 }, ...device });
    visit.page.setDefaultTimeout(PATIENCE);
    visit.page.on("console", (message) => visit.lines.push(message.text()));
    visit.page.on("pageerror", (error) => visit.faults.push(error));
    await visit.page.addInitScript(eavesdrop);
    visit.devtools = await visit.page.context().newCDPSession(visit.page);
    return visit;
  }

  async play(query = "") {
    this.lines = [];
    await this.page.goto(this.address + query);
    await this.page.click("#play");
    await this.logged(/drawing with/);
  }

  async until(what, attempt) {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline && this.faults.length === 0; await sleep(200)) {
      const found = await attempt();
      if (found) return found;
    }
    await this.shoot("failure");
    throw new Error(`never saw that ${what}:\n${[...this.lines, ...this.faults].join("\n")}`);
  }

  logged(pattern) {
    return this.until(`${pattern} is logged`, () => this.lines.find((line) => pattern.test(line)));
  }

  /** Calls one of the game's exports. */
  call(name, ...given) {
    return this.page.evaluate(async ([name, given]) => (await import("./bartizan.js"))[name](...given), [name, given]);
  }

  /** The paths of the files that have reached the browser's store. */
  stored() {
    return this.page.evaluate(async () => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      return done((await done(indexedDB.open("bartizan"))).transaction("files").objectStore("files").getAllKeys());
    });
  }

  isTitled(title) {
    return this.page.locator(`canvas[alt="${title}"]`).count();
  }

  /** Lets some frames pass, however slow they are. */
  async frames(count = 4) {
    while (count-- > 0) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  async keys(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames();
    }
  }

  /** Drops a file or a folder of this machine on the page. */
  async drop(path) {
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      const data = { items: [], files: [path], dragOperationsMask: 1 };
      await this.devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 200, data });
    }
  }

  touch(type, ...points) {
    return this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  }

  /** Both halves are sent at once, so that a slow frame cannot make it a hold. */
  async tap(point) {
    await Promise.all([this.touch("touchStart", point), this.touch("touchEnd")]);
    await this.frames();
  }

  /** Takes a picture, and keeps it under `target/web-shots`. */
  async shoot(name) {
    const bytes = await this.page.screenshot({ scale: "css" });
    mkdirSync(join(ROOT, "target/web-shots"), { recursive: true });
    writeFileSync(join(ROOT, `target/web-shots/${name}.png`), bytes);
    return PNG.sync.read(bytes);
  }

  /** The middle and the number of the pixels that `wanted` picks, above the row `bottom`. */
  async find(name, wanted, bottom) {
    const { width, data } = await this.shoot(name);
    let [x, y, count] = [0, 0, 0];
    for (let at = 50 * width; at < bottom * width; at++) {
      if (wanted(...data.subarray(at * 4, at * 4 + 3))) [x, y, count] = [x + (at % width), y + Math.floor(at / width), count + 1];
    }
    return count > 60 && { at: [x / count, y / count], count };
  }
}
