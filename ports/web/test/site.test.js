// Plays the built site in Chromium. `./x cross browser` runs this, with the native command in BARTIZAN.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { ROOT, Visit } from "./visit.js";

const DAT = join(ROOT, "../shared/data/dat/aok.dat");
/** For the tests that need many frames, which are drawn in software. */
const SMALL = { viewport: { width: 640, height: 400 } };
const READY = [549, 371];
const scratch = mkdtempSync(join(tmpdir(), "bartizan-"));
after(() => rmSync(scratch, { recursive: true }));

const native = (...given) => execFileSync(process.env.BARTIZAN, given).toString();
const isGrass = (red, green, blue) => green > 70 && green > red && green > blue * 1.4;
const isLike = (...bright) => (...colour) => colour.every((it, index) => (bright[index] ? it > 150 : it < 20));

async function fetched(visit, path) {
  const copy = join(scratch, path.split("/").pop());
  writeFileSync(copy, await visit.call("read", path));
  return copy;
}

/** Joins a native host, plays to its end, and checks the browser's own recording against it. */
async function joinHost(context, visit, ...packs) {
  const options = ["--headless", "--bind", "127.0.0.1:0", "--code", "WEB", "--seats", "2", "--seconds", "20", "--json"];
  const host = spawn(process.env.BARTIZAN, ["host", ...packs, ...options]);
  context.after(() => host.kill());
  let [summary, log] = ["", ""];
  host.stdout.on("data", (text) => (summary += text));
  host.stderr.on("data", (text) => (log += text));
  const ended = once(host, "close");
  await visit.play(`?join=${await visit.until("the host listens", () => log.match(/127.0.0.1:\d+/))}&code=WEB`);
  await visit.until("the guest has a seat", () => /has joined/.test(log));
  await visit.frames(8);
  await visit.page.mouse.move(...READY);
  await visit.frames();
  await visit.page.mouse.click(...READY);
  await visit.until("the host ends", () => host.exitCode !== null);
  assert.deepEqual(await ended, [0, null], log);
  assert.doesNotMatch(log, /has left|out of step|computer plays/);
  const path = await visit.until("there is a replay", async () => (await visit.stored()).find((it) => it.endsWith(".replay")));
  const replay = ["replay", await fetched(visit, path), "--verify", "--json", ...packs.flatMap((it) => ["--pack", it])];
  assert.ok(JSON.parse(native(...replay)).ticks > JSON.parse(summary).ticks / 2);
}

for (const [webgpu, backend, game] of [[false, /\(gl,/, "marches"], [true, /\(webgpu,/, "marches"], [false, /\(gl,/, "colony"]]) {
  test(`${game} is seen and heard with ${webgpu ? "WebGPU" : "WebGL 2"}`, async (context) => {
    const visit = await Visit.begin(context, { webgpu });
    await visit.play(`?play=${game}&seed=1`);
    assert.match(await visit.logged(/drawing with/), backend);
    await visit.until("art is baked and kept", async () => (await visit.stored()).filter((it) => it.endsWith(".strip")).length > 15);
    const isBlue = (red, green, blue) => blue > 120 && blue > red * 2 && blue > green * 1.2;
    await visit.until("the player's colour is drawn", () => visit.find(`${game}-${webgpu ? "webgpu" : "webgl"}`, isBlue, 440));
    await visit.until("music plays", () => visit.page.evaluate(() => window.loudest > 0.005));
    assert.deepEqual(visit.lines.filter((line) => /^(warning|error)/.test(line)), []);
  });
}

test("the match follows the rule pane, whose edits last until they are reverted", async (context) => {
  const visit = await Visit.begin(context);
  await visit.play("?play=marches&seed=1");
  await visit.page.click("#handle");
  const text = await visit.page.inputValue("#text");
  await visit.page.fill("#text", text.replace(/speed = [\d.]+/, "sped = 3"));
  assert.match(await visit.logged(/sped/), /units.nyan:\d+/);
  await visit.page.fill("#text", text.replace(/speed = [\d.]+/, "speed = 3.25"));
  await visit.logged(/speed .* → 3.25/);
  await visit.shoot("pane");

  await visit.until("the edit is stored", async () => (await visit.stored()).includes("/home/packs/marches/units.nyan"));
  await visit.play("?play=marches");
  await visit.page.click("#handle");
  assert.match(await visit.page.inputValue("#text"), /speed = 3.25/);
  await visit.page.click("#revert");
  await visit.logged(/speed 3.25 →/);
  await visit.until("it is forgotten", async () => !(await visit.stored()).some((it) => it.startsWith("/home/packs")));
});

test("a save outlasts the page, and opens natively too", async (context) => {
  const visit = await Visit.begin(context, SMALL);
  await visit.play("?play=colony&seed=1");
  await visit.until("the match has begun", () => visit.isTitled("Colony - Bartizan"));
  await visit.frames();
  await visit.keys("F10", "ArrowDown", "Enter", "Enter");
  const path = await visit.until("it is stored", async () => (await visit.stored()).find((it) => it.endsWith(".save")));
  // The slower the frames, the later the save was made.
  assert.equal(JSON.parse(native("run", "--load", await fetched(visit, path), "--seconds", "600", "--json")).seconds, 600);

  await visit.play();
  await visit.until("the menu has its backdrop", () => visit.find("menu", isGrass, 400));
  await visit.keys("ArrowDown", "ArrowDown", "Enter", "Enter");
  await visit.until("the match is taken up", () => visit.isTitled("Colony - Bartizan"));
});

test("a dropped game is played on a phone, by fingers alone", async (context) => {
  const folder = join(scratch, "balls");
  cpSync(join(ROOT, "tests/balls"), folder, { recursive: true });
  appendFileSync(join(folder, "rules.nyan"), readFileSync(join(folder, "town.txt")));
  const visit = await Visit.begin(context, { viewport: { width: 844, height: 390 }, hasTouch: true, isMobile: true });
  await visit.play();
  await visit.drop(folder);
  await visit.until("it is stored", async () => (await visit.stored()).includes("/home/packs/balls/rules.nyan"));
  await visit.play("?play=balls&seed=1");
  const seek = (what, colour, isRight = () => true) =>
    visit.until(what, async () => [await visit.find("touch", colour, 244)].find((it) => it && isRight(it)));
  const isNear = ([x, y]) => ({ at }) => Math.hypot(at[0] - x, at[1] - y) < 45;
  const [magenta, firstButton] = [isLike(1, 0, 1), [30, 272]];

  await visit.tap((await seek("the unit is drawn", magenta)).at);
  await visit.touch("touchStart", [300, 150]);
  await visit.until("the hold buzzes", () => visit.page.evaluate(() => window.buzzes === 1));
  await visit.touch("touchEnd");
  await seek("it walks to the hold", magenta, isNear([300, 140]));

  await visit.tap(firstButton);
  for (const [type, ...points] of [["touchStart", [600, 120]], ["touchMove", [480, 190]], ["touchEnd"]]) {
    await visit.touch(type, ...points);
    await visit.frames();
  }
  const house = await seek("the house rises where the finger lifted", isLike(1, 1, 0), ({ at }) => Math.abs(at[0] - 480) < 60);
  await visit.until("it makes a unit", async () => {
    await visit.tap(house.at);
    await visit.tap(firstButton);
    return visit.find("touch", isLike(0, 1, 1), 300);
  });

  const before = await seek("the house stands", isLike(1, 1, 0));
  const [x, y] = before.at;
  for (const [type, middle, spread] of [["touchStart", x, 100], ["touchMove", x - 60, 80], ["touchMove", x - 120, 60]]) {
    await visit.touch(type, [middle - spread, y], [middle + spread, y]);
    await visit.frames();
  }
  await visit.touch("touchEnd");
  await seek("two fingers move it and shrink it", isLike(1, 1, 0), (it) => isNear([x - 120, y])(it) && it.count < before.count * 0.6);
});

test("a dropped zip is installed, and what is no pack is refused", async (context) => {
  const visit = await Visit.begin(context);
  await visit.play();
  writeFileSync(join(scratch, "junk.zip"), "junk");
  await visit.drop(join(scratch, "junk.zip"));
  await visit.logged(/junk.zip.*cannot read this as a zip/);
  native("pack", join(ROOT, "examples/mods/crossbows"), "-o", join(scratch, "any name.zip"));
  await visit.drop(join(scratch, "any name.zip"));
  await visit.logged(/crossbows is ready/);
  await visit.play("?play=crossbows");
  await visit.until("it is played", () => visit.isTitled("Marches - Bartizan"));
});

test("a native host is joined", async (context) => {
  await joinHost(context, await Visit.begin(context, SMALL), "marches");
});

test("a dropped dat is converted to the rules that a native host has", { skip: !existsSync(DAT) && `there is no ${DAT}` }, async (context) => {
  const visit = await Visit.begin(context, SMALL);
  await visit.play();
  await visit.drop(DAT);
  await visit.logged(/aok is ready/);
  await visit.until("it is stored", async () => (await visit.stored()).includes("/home/packs/aok/pack.toml"));
  native("convert", DAT, "-o", join(scratch, "aok"));
  await joinHost(context, visit, join(scratch, "aok"));
  await visit.shoot("aok");
});
