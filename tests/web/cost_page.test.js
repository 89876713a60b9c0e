// Drives the page of `bsm cost --format html` in Chromium: the one on the PATH, or the one that $CHROMIUM names.

import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { bsm, project } from "./bsm.js";

const executablePath = process.env.CHROMIUM ??
  process.env.PATH.split(delimiter).map(folder => join(folder, "chromium")).find(existsSync);
assert.ok(executablePath, "install chromium, or name a Chromium browser in $CHROMIUM");
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
after(() => browser.close());

let page, faults;
afterEach(async () => {
  await page.close();
  assert.deepEqual(faults, []);
});

/** By members alone, whose figures are round. */
const open = (files, ...args) => openAt("#///members", files, ...args);

async function openAt(address, files, ...args) {
  const folder = project(files), file = join(folder, "cost.html");
  writeFileSync(file, bsm(folder, "cost", "--format", "html", ...args));
  page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  faults = [];
  page.on("pageerror", error => faults.push(error.message));
  await page.goto(pathToFileURL(file).href + address);
}

const text = selector => page.locator(selector).innerText();
const texts = selector => page.locator(selector).allInnerTexts();
const box = name => page.locator("#graph button", { hasText: name }).first();
const focused = () => page.evaluate(() => document.activeElement.textContent);
const search = query => page.fill("#search", query);
const rows = async () => (await texts("#list button")).map(row => row.split("\n").slice(0, 3).join(" | "));

const repeated = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
const COUNTRIES = "every_country = { add_gold = 1 }";

// The dearest entry point has only cheap scans, and the dearest scan is reached from two others.
const GAME = {
  "hooks/h.bsm": `wide = { effect = {\n${repeated(6, () => COUNTRIES)}\n} }
first = { every = 25  effect = { survey = yes } }
second = { every = 40  effect = { survey = yes } }
rare = { every = 100000  effect = { ${COUNTRIES} } }
idle = { effect = { add_n = 1 } }`,
  "effects/e.bsm": "survey = {\n  every_province = { add_dev = 1 }\n}",
};

test("it opens on the dearest scan, beside a ranked list", async () => {
  await open(GAME);
  assert.equal(await text("#name"), "every_province");
  assert.match(await text("#source mark"), /2 +every_province/);
  assert.deepEqual((await rows()).slice(0, 2), ["every_province | 52% | effects/e.bsm:2", "every_country | 8% | hooks/h.bsm:2"]);
  await page.selectOption("#ranking", "entry");
  assert.deepEqual(await texts("#list .name"), ["wide", "first", "second", "rare"]);
});

test("work without a scan counts, until only members are asked for", async () => {
  const busy = `busy = { scope = province  effect = { grow = yes } }`;
  await openAt("", { ...GAME, "systems/s.bsm": busy, "effects/g.bsm": "grow = { add_dev = 1 }" });
  await page.selectOption("#ranking", "entry");
  assert.equal((await texts("#list .name"))[0], "busy");
  assert.equal(await box("grow").innerText(), "grow (20K)");
  await page.selectOption("#measure", "members");
  assert.deepEqual([await box("busy").count(), (await texts("#list .name"))[0]], [0, "wide"]);
  await page.goBack();
  assert.deepEqual([await box("busy").count(), await page.inputValue("#measure")], [1, "work"]);

  await openAt("", { "hooks/h.bsm": "h = { effect = { add_n = 1 } }" });
  assert.deepEqual([await text("#name"), await rows()], ["h", ["h | 100% | hooks/h.bsm:1"]]);
});

test("a search reaches what is too small to draw, and what costs nothing", async () => {
  await open(GAME);
  assert.equal(await box("rare").count(), 0);
  await search("RARE");
  assert.deepEqual(await rows(), ["rare | <0.01% | hooks/h.bsm:11"]);
  await page.keyboard.press("Enter");
  assert.deepEqual(await texts("#graph button"), ["all entry points (2.5K)", "rare (0.002)", "every_country (0.002)"]);
  await search("idle");
  await page.keyboard.press("Enter");
  assert.match(await text("#figures"), /no members to count/);
});

test("a search knows file:line, and not the folders above the mod", async () => {
  await open({ "above/m/mod.bsm": 'name = "m"', "above/m/hooks/a.bsm": `a = { effect = {\n${COUNTRIES} } }` }, "above/m");
  for (const query of ["a.bsm:2", "above/m/hooks/a.bsm:2:1", "hooks\\a.bsm:2"]) {
    await search(query);
    assert.deepEqual(await rows(), ["every_country | 100% | m: hooks/a.bsm:2"]);
  }
  await search("above");
  assert.deepEqual([await rows(), await text("#found")], [[], "Nothing has that name or place."]);
});

test("a script has one share everywhere, also among branches that exclude one another", async () => {
  await open({
    "hooks/h.bsm": `a = { effect = { if = { limit = { flag = yes } survey = yes } else = { every_province = { add_dev = 2 } } } }
b = { every = 2  effect = { survey = yes } }`,
    "effects/e.bsm": GAME["effects/e.bsm"],
  });
  await search("survey");
  await page.keyboard.press("Enter");
  for (const shown of [await text("#found"), await text("#list .share"), await text("#figures"), await box("survey").getAttribute("title")])
    assert.deepEqual(shown.match(/[\d.]+%/g), ["67%"]);
});

test("--top shortens the list, and changes no figure", async () => {
  await open(GAME, "--top", "1");
  assert.match(await text("#summary"), /about 2.5K members a day/);
  assert.equal(await box("more").innerText(), "3 more (1.3K)");
  assert.deepEqual(await rows(), ["every_province | 52% | effects/e.bsm:2", "7 more"]);
  await page.click("#list button:last-child");
  assert.equal((await rows()).length, 8);
});

test("each kind of empty page says why", async () => {
  await open({ "hooks/h.bsm": "h = { }" });
  assert.match(await text("#empty"), /The scripts hold no scan/);
  assert.ok(await page.isHidden("#errors"));

  await open({ "m/events/e.txt": "broken = {" }, "m", "--game", "vic3");
  assert.match(await text("#errors"), /reports \d+ errors?/);
  assert.match(await text("#empty"), /in what could be read/);

  await open({ "events/e.bsm": `e.1 = { immediate = { ${COUNTRIES} } }` });
  assert.match(await text("#empty"), /No entry point is known to reach/);
});

test("a scan behind a timer is shown", async () => {
  await open({
    "hooks/h.bsm": "h = { effect = { trigger_event = { id = e.1  days = 3 } } }",
    "events/e.bsm": `e.1 = { immediate = { ${COUNTRIES} } }`,
  });
  assert.equal(await text("#name"), "every_country");
  assert.match(await text("#figures"), /members a day/);
});

test("the blocks of one definition are told apart", async () => {
  const scan = "{ any_country = { is_player = yes } }";
  await open({ "m/common/journal_entries/j.txt": `je = {\n possible = ${scan}\n complete = ${scan}\n}` }, "m", "--game", "vic3");
  await search("je (");
  assert.deepEqual((await texts("#list .name")).sort(), ["je (complete)", "je (possible)"]);
});

test("scripts that run once are apart from those of unknown period", async () => {
  await open({
    "actions/a.bsm": "start = { on_start = yes  effect = { every_pop = { add_wealth = 1 } } }",
    "commands/c.bsm": `order = { effect = { ${COUNTRIES} } }`,
  });
  assert.deepEqual(await texts("#graph .entry"), ["order (200)"]);
  await search("start");
  await page.keyboard.press("Enter");
  assert.deepEqual([await page.inputValue("#view"), await texts("#graph .entry")], ["once", ["start (500K)"]]);
});

test("the source stays while the mouse crosses other boxes", async () => {
  await open(GAME);
  await box("first").click();
  await box("every_province").hover();
  await page.hover("#source");
  assert.equal(await text("#name"), "first");
});

test("the keyboard moves through the graph and the list", async () => {
  await open(GAME);
  await box("all entry").focus();
  for (const key of ["ArrowDown", "ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  assert.deepEqual([await focused(), await text("#name"), await box("wide").count()], ["survey (800)", "survey", 0]);
  await page.keyboard.press("ArrowUp");
  assert.equal(await focused(), "first (800)");
  await page.keyboard.press("Escape");
  assert.deepEqual([await focused(), await box("wide").count()], ["all entry points (2.5K)", 1]);
  await page.keyboard.type("/h.bsm");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  assert.equal(await text("#name"), "first");
  assert.match(await focused(), /^first32%/);
});

test("Back and Forward follow the zoom, and so does a reload", async () => {
  await open(GAME);
  await box("first").click();
  await box("survey").click();
  await page.goBack();
  assert.equal(await text("#name"), "first");
  await page.goBack();
  assert.equal(await box("wide").count(), 1);
  await page.goForward();
  await page.reload();
  assert.deepEqual([await text("#name"), await box("wide").count()], ["first", 0]);
});

test("a cycle of fires and a long chain of calls are drawn", async () => {
  await open({
    "hooks/h.bsm": "h = { effect = { trigger_event = e.1  s0 = yes } }",
    "events/e.bsm": `e.1 = { immediate = { ${COUNTRIES}  if = { limit = { flag = yes } trigger_event = e.2 } } }
e.2 = { immediate = { ${COUNTRIES}  trigger_event = e.1 } }`,
    "effects/e.bsm": `${repeated(50, at => `s${at} = { s${at + 1} = yes }`)}\ns50 = { every_province = { add_dev = 1 } }`,
  });
  await page.click("#list button");
  assert.ok(await box("every_province").isVisible());
  assert.deepEqual(await texts("#list .name"), ["every_province", "every_country", "every_country"]);
});

test("a script's text stays text", async () => {
  const markup = "</script><!--<img src=x onerror=fail()>{{scripts}}";
  await open({ "hooks/<b>.bsm": `h = { effect = { every_country = { log = "${markup}" } } }` });
  assert.ok((await text("#source")).includes(markup));
  assert.equal(await text("#list .place"), "hooks/<b>.bsm:1");
});
