// A scratch folder, the binary and a browser for the tests of one file.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");
const { PNG } = require("pngjs");

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "rubble-browser-"));
process.chdir(scratch);
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));
process.env.PATH = `${path.dirname(process.env.RUBBLE)}:${process.env.PATH}`;
delete process.env.GITHUB_ACTIONS;

function shell(status, command) {
  const result = spawnSync(command, { shell: true, encoding: "utf8" });
  assert.equal(result.status, status, `${command}\n${result.stdout}${result.stderr}`);
  return result.stdout;
}

function write(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

/** `paint` gives red, green and blue for x and y. */
function png(width, height, paint) {
  const picture = new PNG({ width, height });
  for (let i = 0; i < width * height; i++)
    picture.data.set([...paint(i % width, Math.floor(i / width)), 255], 4 * i);
  return PNG.sync.write(picture);
}

const launch = () =>
  chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? shell(0, "command -v chromium || command -v google-chrome").trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });

/** Starting a browser costs more than most tests, so they share one. Each page has its own storage. */
let launched;
after(async () => (await launched)?.close());

/**
 * Opens a file from disk, or a page of a server. The test fails if the page throws, logs an error or asks for
 * anything from elsewhere. A server's page may meet refusals.
 */
async function open(test, file, options = {}) {
  const server = file.startsWith("http://") && new URL("/", file).href;
  const isOwn = (url) => /^(file|data):/.test(url) || (server && url.startsWith(server));
  const isRefusal = (message) => server && message.text().startsWith("Failed to load resource");
  const browser = await (launched ??= launch());
  const page = await browser.newPage({
    viewport: { width: 1400, height: 850 },
    offline: !server,
    ...options,
  });
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on(
    "console",
    (message) => message.type() === "error" && !isRefusal(message) && page.faults.push(message.text()),
  );
  page.on("request", (request) => isOwn(request.url()) || page.faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(page.faults, []);
  });
  await page.goto(server ? file : pathToFileURL(file).href);
  return page;
}

/** What is on the screen within an element, once the pictures in the viewer have loaded. */
async function look(locator) {
  await locator.page().locator(".label:visible", { hasText: "…" }).first().waitFor({ state: "detached" });
  const { width, height, data } = PNG.sync.read(await locator.screenshot());
  const at = (x, y) => data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3).join();

  /** The box around all pixels of a colour, and how many there are. */
  function find(color) {
    const found = { left: width, top: height, right: 0, bottom: 0, count: 0 };
    for (let i = 0; i < width * height; i++) {
      if (color.some((value, channel) => data[4 * i + channel] !== value)) continue;
      const [x, y] = [i % width, Math.floor(i / width)];
      [found.left, found.right] = [Math.min(found.left, x), Math.max(found.right, x + 1)];
      [found.top, found.bottom] = [Math.min(found.top, y), y + 1];
      found.count++;
    }
    return found;
  }
  return { width, height, at, find };
}

/** What a paste would give. */
async function clipboard(page) {
  await page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
  await page.keyboard.press("ControlOrMeta+v");
  return page.evaluate(() => document.body.removeChild(document.activeElement).value);
}

const texts = (page, selector) => page.locator(`${selector}:visible`).allTextContents();

module.exports = { clipboard, look, open, png, shell, texts, write };
