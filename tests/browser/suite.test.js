// The page as `rubble test` writes it, for a suite with every kind of trouble.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { clipboard, look, open, png, shell, texts, write } = require("./support.js");

const LABEL = `</script><b id="injected">it's & "so"</b>`;
const ODD = "it's $HOME [1]";

function scene(name, height, more = "") {
  write(
    `scenes/${name}.lua`,
    `scene { duration = 0.1 }
     camera { position = {3, 2, 6}, target = {0, 1, 0} }
     box { size = {1, 1, 1}, position = {0, ${height}, 0}, material = "wood" }
     screenshot { time = 0.1, name = "view", size = {160, 90}, ${more} }
     screenshot { time = 0.1, name = "other", size = {80, 45}, ${more} }`,
  );
}

const testSuite = (status, options) => shell(status, `rubble test scenes --preset low ${options}`);

for (const name of ["calm", "moved", ODD, "plank", "tolerant", "wrong", "retired"]) scene(name, 1);
testSuite(0, "--update --out first");
fs.rmSync("scenes/retired.lua");
for (const name of ["moved", ODD, "plank", "unseen", "wrong"]) scene(name, 2);
scene("tolerant", 1, "max_pixels = 99999");
write(
  "scenes/baselines/tolerant/low/view.png",
  png(160, 90, () => [0, 0, 0]),
);
fs.appendFileSync("scenes/wrong.lua", `\nprint([[${LABEL}]]) expect.equal(3, 4, [[${LABEL}]])`);
write("scenes/typo.lua", "scene { duration = 0.1 }\nblast { raduis = 2 }");
testSuite(1, "--out 'the results'");
const PAGE = "the results/index.html";

async function choose(page, name) {
  await page.locator(".row", { hasText: name }).click();
  await page.locator("#entry-title", { hasText: name }).waitFor();
}

test("errors come first, then failures, then the rest", async (t) => {
  const page = await open(t, PAGE);
  assert.equal(await page.textContent("h1"), "6 of 8 failed");
  assert.deepEqual(await texts(page, ".row .scene"), [
    "typo",
    ODD,
    "moved",
    "plank",
    "unseen",
    "wrong",
    "calm",
    "tolerant",
  ]);
  assert.match(await page.textContent("#facts"), /typo\.lua:2: .*did you mean 'radius'/);
});

test("outcome changes and failed expectations stand beside the pictures, as text", async (t) => {
  const page = await open(t, PAGE);
  await choose(page, "wrong");
  const facts = await page.textContent("#facts");
  for (const part of [LABEL, "wrong.lua:6", "differs from the start", "Not ready to approve"])
    assert.ok(facts.includes(part), `${part} in ${facts}`);
  assert.equal(await page.locator("#injected").count(), 0);
  assert.deepEqual(await texts(page, ".label"), ["Baseline 160×90", "Actual 160×90"]);
});

test("a screenshot with no baseline is shown alone", async (t) => {
  const page = await open(t, PAGE);
  await choose(page, "unseen");
  await look(page.locator(".pane"));
  assert.deepEqual(await texts(page, ".label"), ["Actual 160×90"]);
  assert.match(await page.textContent("#shot-message"), /no baseline/);
});

test("what passed within tolerance can still be compared", async (t) => {
  const page = await open(t, PAGE);
  await choose(page, "tolerant");
  assert.match(
    await page.textContent("#shot-message"),
    /within tolerance: \d+ of 14400 .*99999 pixels allowed/,
  );
  assert.ok(await page.getByRole("button", { name: "Blink" }).isEnabled());
});

test("the overview lists dead baselines, and offers to approve all", async (t) => {
  const page = await open(t, PAGE);
  await page.keyboard.press("o");
  assert.match(await page.textContent("#overview"), /retired\/low\/view\.png/);
  await page.getByRole("button", { name: "Copy command" }).click();
  assert.match(await clipboard(page), /^rubble approve 'the results' --run [0-9a-f]{16}$/);
});

test("the copied commands approve one screenshot, or the marked scenes, and no others", async (t) => {
  const page = await open(t, PAGE);
  await choose(page, "moved");
  await page.getByRole("button", { name: "Only this screenshot" }).click();
  const single = await clipboard(page);
  for (const name of [ODD, "unseen"]) {
    await choose(page, name);
    await page.keyboard.press("m");
  }
  await page.getByRole("button", { name: "Copy command for 2 marked" }).click();
  shell(0, `${single} && ${await clipboard(page)}`);

  testSuite(1, "--out again");
  const { entries } = JSON.parse(fs.readFileSync("again/suite.json"));
  const passed = entries.filter(({ status }) => status === "passed").map(({ scene }) => scene);
  assert.deepEqual(passed, ["calm", ODD, "tolerant", "unseen"]);
  const verdicts = entries.find(({ scene }) => scene === "moved").screenshots.map(({ verdict }) => verdict);
  assert.deepEqual(verdicts, ["identical", "changed"]);
});

const wall = (radius) =>
  `scene { duration = 0.2, presets = {"low"} }
   wall { name = "wall", size = {8, 4, 0.3}, block = {0.4, 0.25}, grounded = true }
   blast { time = 0.1, position = {0, 2, 0.3}, radius = ${radius} }
   screenshot { time = 0.2, name = "after_1200_ms_of_the_blast", size = {320, 180} }
   screenshot { time = 0.1, name = "before", size = {320, 180} }
   for i = 1, 250 do expect(${radius} < 1, "check " .. i) end`;
const WALL = "walls/north_wall_of_the_warehouse_with_4096_bricks_at_120_hz.lua";
write(WALL, wall(0.1));
shell(0, "rubble test walls --update --out wall");
write(WALL, wall(2));
shell(1, "rubble test walls --out wall");

async function expandAll(page) {
  for (const summary of await page.locator("#facts summary").all()) await summary.click();
  await page.locator(".parts").first().waitFor();
}

test("the lists of what broke and what failed expand in full", async (t) => {
  const page = await open(t, "wall/index.html");
  await expandAll(page);
  const broke = page.locator("details", { hasText: "more parts broke" });
  const count = parseInt(await broke.locator("summary").textContent());
  assert.ok(count > 20);
  assert.equal(new Set((await broke.locator(".parts").textContent()).split(", ")).size, count);
  assert.match(await page.textContent("#facts"), /check 250/);
});

test("at 390 px no number is cut", async (t) => {
  const page = await open(t, "wall/index.html");
  await page.setViewportSize({ width: 390, height: 844 });
  await expandAll(page);
  for (const key of ["1", "o"]) {
    await page.keyboard.press(key);
    const cut = await page.$$eval("body *:not(script)", (elements) =>
      elements
        .filter((each) => /\d/.test(each.textContent) && each.clientWidth > 0)
        .filter((each) => each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > 390)
        .map((each) => each.textContent),
    );
    assert.deepEqual(cut, []);
  }
});
