// A benchmark's page, from logs whose every frame is known.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { look, open, png, shell, texts, write } = require("./support.js");

const HIGH = [0x2f, 0x6f, 0xe4];
const BREAK = [0xf0, 0x8a, 0x3c];
const ODD = `</script><img src=x onerror=alert(1)> "a" 'b' #c &d=%41 é`;

/** At 100 steps a second. `frameOf` gives the milliseconds of `bodies` and of `break`, and the events. */
function writeLog(file, frames, notes, frameOf) {
  const cell = JSON.stringify(notes)
    .replace(/[%'|;]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)
    .replaceAll('"', "'")
    .replaceAll(",", "|");
  const rows = Array.from({ length: frames }, (_, i) => {
    const [bodies, breaking = 0, events = ""] = frameOf(i + 1);
    return [i + 1, (i + 1) / 100, bodies + breaking, bodies, breaking, events, i + 1 === frames ? cell : ""];
  });
  write(file, `frame,time_s,sim_ms,bodies_ms,break_ms,events,notes\n${rows.join("\n")}\n`);
}

/** Frame 50 has a blast. In the second run, frame 150 has noise. */
for (const [position, preset, ms] of [
  [0, "low", 1],
  [1, "high", 2],
  [2, "ultra", 20],
]) {
  const notes = {
    scene: "house",
    preset,
    position,
    screenshots: ["shot"],
    spans: [{ name: "blast", from_s: 0.4, to_s: 0.8 }],
  };
  for (const run of [1, 2])
    writeLog(`house/${preset}/run-${run}.csv`, 200, notes, (frame) =>
      frame === 50 ? [ms, 10, "blast fracture*3"] : [ms + (run === 2 && frame === 150 ? 90 : 0)],
    );
  write(
    `house/${preset}/shot.png`,
    png(40, 20, (x) => (x < 10 * (2 - position) ? [255, 0, 0] : [0, 0, 0])),
  );
}
write("game.csv", "Application,MsBetweenPresents\ngame.exe,10\ngame.exe,20\ngame.exe,30\n");
shell(0, "rubble report house --out made && mv made 'moved #1' && rubble report house game.csv --out both");
const HOUSE = "moved #1/index.html";

const cells = (page, table, row) => page.locator(`#${table} tbody tr`).nth(row).locator("td").allInnerTexts();
const tip = async (page) => (await page.innerText("#tip")).replace(/\s+/g, " ");

/** A place on the frame times, as a share of the time axis. */
async function along(page, share) {
  await page.locator("#frame-times").scrollIntoViewIfNeeded();
  const { x, y, width } = await page.locator("#frame-times").boundingBox();
  return [x + 64 + share * (width - 78), y + 150];
}

async function frameAlong(page, share) {
  await page.mouse.move(...(await along(page, share)));
  return Number((await tip(page)).match(/Frame ([\d,]+)/)[1].replaceAll(",", ""));
}

/** Texts with a number that lies outside the window or a box that clips it, or that is broken over two lines. */
const cutNumbers = (page) =>
  page.evaluate(() => {
    const cut = [];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      for (const { 0: number, index } of node.data.matchAll(/\d([\d.,]*\d)?/g)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + number.length);
        const [box, ...more] = range.getClientRects();
        let right = innerWidth;
        for (let around = node.parentElement; around; around = around.parentElement)
          if (getComputedStyle(around).overflowX !== "visible")
            right = Math.min(right, around.getBoundingClientRect().right);
        if (box && (more.length || box.right > right + 0.5)) cut.push(node.data);
      }
    }
    return cut;
  });

test("the verdict and the presets come first, and a frame tells what it did", async (t) => {
  const page = await open(t, HOUSE);
  assert.equal(await page.textContent("h1"), "the best preset that fits 16.67 ms is high");
  assert.equal(
    await page.textContent("#reason"),
    "the worst frame of house is 12.0 ms in blast under high, but 30.0 ms in blast under ultra",
  );
  assert.deepEqual((await cells(page, "presets", 2)).slice(0, 2), ["ultraover", "30.0\nframe 50, in blast"]);
  assert.match((await texts(page, ".stacks .figure"))[1], /^2.27 ms/);
  assert.equal(await page.getAttribute(".panel >> nth=0", "id"), "presets-panel");
  assert.deepEqual((await cells(page, "presets", 1)).slice(0, 3), [
    "highbest fit",
    "12.0\nframe 50, in blast",
    "2.27\n2.05–2.50",
  ]);
  assert.deepEqual(await cells(page, "worst-frames", 0), [
    "50\n0.50 s",
    "12.0",
    "break",
    "blast, fracture\u00a0×3",
  ]);

  await page.mouse.move(...(await along(page, 0.25)));
  assert.equal(
    await tip(page),
    "Frame 50 at 0.500 s low 11.0 ms high 12.0 ms ultra 30.0 ms under high break 10.0 ms bodies 2.00 ms blast, fracture ×3",
  );
  await page.mouse.move(...(await along(page, 0.75)));
  assert.match(await tip(page), /^Frame 150 at 1.500 s low 1.00 ms high 2.00 ms/);

  await page.mouse.move(0, 0);
  const phases = await look(page.locator("#phases"));
  const bar = phases.find(BREAK);
  assert.ok(Math.abs((bar.left + bar.right) / 2 - (64 + (phases.width - 78) / 4)) < 2);
  assert.ok(Math.abs(bar.bottom - bar.top - (140 * 10) / 12 / 1.05) < 2);

  const before = await look(page.locator("#frame-times"));
  await page.click(".chip:has-text('ultra')");
  assert.ok((await look(page.locator("#frame-times"))).find(HIGH).bottom < before.find(HIGH).bottom);
  await page.click("#theme");
  assert.equal((await look(page.locator("#frame-times"))).find(HIGH).count, 0);
  assert.ok((await look(page.locator("#frame-times"))).find([0x6b, 0x9f, 0xff]).count > 500);
});

test("the view zooms and pans, and stays where it is for another preset", async (t) => {
  const page = await open(t, HOUSE);
  const view = async () => [await frameAlong(page, 0), await frameAlong(page, 1)];
  await page.mouse.move(...(await along(page, 0.5)));
  await page.mouse.down();
  await page.mouse.move(...(await along(page, 0.75)));
  await page.mouse.up();
  assert.deepEqual(await view(), [100, 150]);
  await page.click("#presets td:has-text('ultra')");
  await page.getByText("Phases under ultra").waitFor();
  assert.deepEqual(await view(), [100, 150]);
  await page.click("#strip", { position: { x: 70, y: 15 } });
  assert.deepEqual(await view(), [1, 50]);
  await page.mouse.dblclick(...(await along(page, 0.5)));
  assert.deepEqual(await view(), [1, 200]);

  await page.click("#spans :text('blast')");
  await page.getByText("of 40").first().waitFor();
  await page.reload();
  assert.deepEqual(await view(), [38, 82]);
  await page.locator("#worst-frames tbody tr").first().click();
  assert.match(await tip(page), /^Frame 50 .* under ultra/);
  await page.keyboard.press("ArrowRight");
  assert.match(await tip(page), /^Frame 51 /);
});

test("screenshots have their worst frame, and flip when large", async (t) => {
  const page = await open(t, HOUSE);
  assert.match(await page.locator("a.shot").last().innerText(), /ultra worst frame 30.0/);
  await page.locator("a.shot").first().click();
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.getAttribute("#large img", "alt"), "shot under high");
  assert.equal(
    await page.locator("#large img").evaluate((image) => image.decode().then(() => image.naturalWidth)),
    40,
  );
});

test("a capture can stand among a scene's presets, also on a phone", async (t) => {
  const page = await open(t, "both/index.html", { viewport: { width: 390, height: 800 } });
  assert.deepEqual(await cutNumbers(page), []);
  await page.click("#scenes :text('house')");
  await page.selectOption("#beside", "game: game.exe");
  await page.locator(".chip", { hasText: "game: game.exe" }).waitFor();
  assert.ok((await cells(page, "presets", 3)).includes("50.0\n1% low 33.6"));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  assert.deepEqual(await cutNumbers(page), []);
});

test("verdicts come first with the slowdown on top, and a sweep has its charts", async (t) => {
  for (let run = 1; run <= 10; run++)
    for (const [size, slowdown] of [
      [10, 1],
      [100, 1.5],
    ])
      for (const is_baseline of [false, true])
        writeLog(
          `sweep/${size}-${is_baseline}-${run}.csv`,
          5,
          {
            scene: "pile",
            preset: "high",
            variant: `size=${size}`,
            is_baseline,
            rules: { metric: "mean", threshold_percent: 5 },
          },
          () => [(size / 10 + run / 1000) * (is_baseline ? 1 : slowdown)],
        );
  shell(1, "rubble report sweep game.csv --out swept");
  const page = await open(t, "swept/index.html");
  assert.match(await page.textContent("h1"), /^1 slower, 1 unchanged/);
  assert.deepEqual((await cells(page, "verdicts", 0)).slice(0, 5), [
    "pile/high/size=100",
    "slower",
    "10.0 ms\n10 runs",
    "15.0 ms\n10 runs",
    "+50.0%\n+50.0% to +50.0%",
  ]);

  await page.click("#verdicts a >> nth=0");
  await page.locator("#sweep-0-mean").hover({ position: { x: 80, y: 100 } });
  assert.equal(await tip(page), "size=10 high 1.01 ms");
  assert.deepEqual(await texts(page, ".chip"), ["high", "high, old"]);
  for (const width of [1400, 1000, 390]) {
    await page.setViewportSize({ width, height: 800 });
    assert.deepEqual(await cutNumbers(page), [], `${width} px`);
  }
});

for (const frames of [100000, 700000])
  test(`one slow frame among ${frames} is drawn, and can be reached`, async (t) => {
    const slow = 0.6 * frames + 7;
    writeLog("long.csv", frames, { scene: "long", preset: "high" }, (frame) => [
      1 + (frame % 7) / 8,
      frame === slow ? 30 : 0,
    ]);
    shell(0, "rubble report long.csv --out long");
    const page = await open(t, "long/index.html");
    const phases = await look(page.locator("#phases"));
    const spike = phases.find(BREAK);
    assert.ok(Math.abs(spike.left - (64 + 0.6 * (phases.width - 78))) < 3 && spike.bottom - spike.top > 120);
    const times = await look(page.locator("#frame-times"));
    assert.ok(
      [-1, 0, 1].some((offset) => times.at(spike.left + offset, 60) !== times.at(spike.left + 20, 60)),
    );
    assert.match(await page.textContent("#timeline-note"), /the slowest of about \d\d+ frames/);
    assert.equal(await frameAlong(page, 0.6), slow);

    await page.locator("#histograms").hover({ position: { x: 90, y: 100 } });
    assert.match(await tip(page), /^Frames of .* ms high [\d,]+$/);
    await page.locator("#percentiles").hover({ position: { x: 64, y: 100 } });
    assert.equal(await tip(page), "The quickest frame high 1.00 ms");
  });

test("users' text stays text, and no frame, one frame or no time gives no NaN", async (t) => {
  const notes = {
    scene: ODD,
    preset: ODD,
    variant: `${ODD}=1`,
    status: "failed",
    message: ODD,
    spans: [{ name: ODD, from_s: 5, to_s: 6 }],
  };
  writeLog("odd.csv", 1, notes, () => [0, 0, "<b>bold</b>"]);
  write("zero.csv", "Application,MsBetweenPresents\n<i>.exe,0\n");
  write("s/idle.lua", "scene { duration = 0, presets = {'low', 'high'} }");
  write("s/broken.lua", "error('<b>no</b>')");
  shell(1, "rubble report odd.csv zero.csv --out odd");
  shell(2, "rubble bench s --runs 1 --no-render --out idle");

  for (const [folder, expected] of [
    ["odd", ODD],
    ["idle", "<b>no</b>"],
  ]) {
    const page = await open(t, `${folder}/index.html`);
    assert.ok((await page.textContent("main")).includes(expected));
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.fillText = function (...drawn) {
        if (/NaN|undefined|Infinity/.test(drawn.join())) console.error(`drew ${drawn}`);
        fillText.apply(this, drawn);
      };
    });
    for (const row of await page.locator("#sidebar .row").all()) {
      await row.click();
      await page.waitForFunction((link) => link.ariaCurrent === "true", await row.elementHandle());
      for (const target of (await page.locator(".plot, #spans button, .tools > button").all()).reverse()) {
        await target.click();
        assert.doesNotMatch(await page.innerText("body"), /NaN|undefined|Infinity|null/);
      }
      assert.equal(await page.locator("img").count(), 0);
    }
  }
});
