// The page's state: what is listed, what is chosen and what is marked. The address holds the choice.

const PAN_STEP = 60;
const SLIDER_STEP = 0.05;

/** @typedef {{entry: Entry, standing: Standing, searchText: string, row: HTMLElement}} Item */

/** Failures first, and otherwise in the suite's order. @type {Item[]} */
const items = Object.values(standings).flatMap((standing) =>
  suite.entries
    .filter((entry) => standingOf(entry) === standing)
    .map((entry) => ({ entry, standing, searchText: searchTextOf(entry), row: rowOf(entry) })),
);

const viewer = new Viewer();
const search = /** @type {HTMLInputElement} */ (byId("search"));

/** @type {Standing | undefined} */
let onlyStanding;
let listed = items;
/** None on the overview. @type {Item | undefined} */
let chosen;
/** Entries to approve together. @type {Set<Item>} */
const marked = new Set();

/** @param {string} link */
function go(link) {
  location.replace(link); // A walk through hundreds of scenes should not fill the history.
  showAddress();
}

function showAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const named = items.find(
    ({ entry }) => entry.scene === address.get("scene") && entry.preset === address.get("preset"),
  );
  const item = location.hash ? named : items.find(({ entry }) => entry.status !== "passed");
  chosen?.row.removeAttribute("aria-current");
  if (item && item !== chosen) showEntry(item);
  chosen = item;
  byId("entry").hidden = !item;
  byId("overview").hidden = Boolean(item);
  byId("overview-link").ariaCurrent = String(!item);
  if (!item) fill(byId("overview"), overviewOf(listed.map(({ entry }) => entry)));
  item?.row.setAttribute("aria-current", "true");

  const shots = item?.entry.screenshots ?? [];
  const shot = shots.find(({ name }) => name === address.get("shot")) ?? (item && stopsOf(item.entry)[0]);
  if (item) showFacts(item, shot);
  showShot(shot, shots);
  showPosition();
}

/** @param {Item} item */
function showEntry({ entry, row }) {
  fill(byId("entry-title"), titleOf(entry));
  fill(
    byId("shots"),
    entry.screenshots.length > 1 ? entry.screenshots.map((shot) => shotCard(entry, shot)) : [],
  );
  byId("entry").classList.toggle("no-shots", entry.screenshots.length === 0);
  reveal(row);
}

/** @param {Item} item @param {Shot | undefined} shot */
function showFacts(item, shot) {
  const box = make("input", { id: "mark", type: "checkbox" });
  box.checked = marked.has(item);
  box.onchange = toggleMark;
  const mark = make("label", { title: "Gather several into one command (m)" }, box, "Mark");
  fill(byId("facts"), factsOf(item.entry, shot, mark));
}

/** @param {Shot | undefined} shot @param {Shot[]} shots */
function showShot(shot, shots) {
  fill(byId("shot-message"), shot ? messageOf(shot) : []);
  [...byId("shots").children].forEach((element, i) => {
    element.ariaCurrent = String(shots[i] === shot);
    if (shots[i] === shot) reveal(element);
  });
  viewer.show(shot);
}

/** Scrolls its own list only, where scrollIntoView would move a narrow page too. @param {Element} element */
function reveal(element) {
  const list = /** @type {HTMLElement} */ (element.parentElement);
  const [inner, outer] = [element.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollBy(
    Math.min(inner.left - outer.left, 0) + Math.max(inner.right - outer.right, 0),
    Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0),
  );
}

/** Where Next and Previous pause within an entry. @param {Entry} entry @returns {(Shot | undefined)[]} */
function stopsOf(entry) {
  const notable = notableShots(entry);
  return notable.length ? notable : [entry.screenshots[0]];
}

/** The link to the change after or before this one, if there is one. @param {1 | -1} direction */
function neighbour(direction) {
  /** @param {Entry} entry */
  const stopsInOrder = (entry) => (direction > 0 ? stopsOf(entry) : stopsOf(entry).reverse());
  if (chosen && viewer.shot) {
    const shots = chosen.entry.screenshots;
    const here = shots.indexOf(viewer.shot);
    const stop = stopsInOrder(chosen.entry).find(
      (shot) => shot && direction * (shots.indexOf(shot) - here) > 0,
    );
    if (stop) return linkTo(chosen.entry, stop);
  }
  const entry = listed[(chosen ? listed.indexOf(chosen) : -1) + direction]?.entry;
  return entry && linkTo(entry, stopsInOrder(entry)[0]);
}

/** @param {1 | -1} direction */
function stepChange(direction) {
  const link = neighbour(direction);
  if (link) go(link);
}

/** @param {1 | -1} direction */
function stepShot(direction) {
  if (!chosen || !viewer.shot) return;
  const shot = chosen.entry.screenshots[chosen.entry.screenshots.indexOf(viewer.shot) + direction];
  if (shot) go(linkTo(chosen.entry, shot));
}

function showPosition() {
  const index = chosen ? listed.indexOf(chosen) : -1;
  byId("position").textContent = index < 0 ? "" : `${index + 1} of ${listed.length}`;
  byId("previous").toggleAttribute("disabled", !neighbour(-1));
  byId("next").toggleAttribute("disabled", !neighbour(1));
}

function applyFilters() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const { row, standing, searchText } of items) {
    const isWanted =
      (onlyStanding ?? standing) === standing && words.every((word) => searchText.includes(word));
    row.toggleAttribute("hidden", !isWanted);
  }
  listed = items.filter(({ row }) => !row.hidden);
  byId("no-rows").hidden = listed.length > 0;
  for (const choice of byId("filters").querySelectorAll("button"))
    choice.ariaPressed = String(choice.value === (onlyStanding?.word ?? "all"));
  if (chosen?.row.hidden && listed.length) go(linkTo(listed[0].entry));
  else showAddress();
}

/** @param {Standing | undefined} standing */
function filterButton(standing) {
  const count = items.filter((item) => item.standing === (standing ?? item.standing)).length;
  const word = standing?.word ?? "all";
  const choose = () => {
    onlyStanding = standing;
    applyFilters();
  };
  return count > 0 && button(`${word} ${count}`, choose, { value: word });
}

function toggleMark() {
  if (!chosen?.entry.approve) return;
  if (!marked.delete(chosen)) marked.add(chosen);
  /** @type {HTMLInputElement} */ (byId("mark")).checked = chosen.row.classList.toggle(
    "marked",
    marked.has(chosen),
  );
  byId("copy-marked").hidden = marked.size === 0;
  byId("copy-marked").textContent = `Copy command for ${marked.size} marked`;
}

function copyMarked() {
  if (marked.size) copyCommand([...marked].map(({ entry }) => entry.approve).join(" &&\n"));
}

/** @param {string | undefined} command */
function copyApproval(command) {
  if (command) copyCommand(command);
  else toast("There is nothing to approve here");
}

const showHelp = () => /** @type {HTMLDialogElement} */ (byId("help")).showModal();

/** Each row is a line of the help, and the keys on it. @type {[string, Record<string, () => void>][]} */
const shortcuts = [
  ["Next change", { j: () => stepChange(1), "↓": () => stepChange(1) }],
  ["Previous change", { k: () => stepChange(-1), "↑": () => stepChange(-1) }],
  ["Other screenshots of the scene", { "←": () => stepShot(-1), "→": () => stepShot(1) }],
  ["Overview", { o: () => go("#overview") }],
  ["Search", { "/": () => search.select() }],
  ["Copy the command that approves", { c: () => copyApproval((chosen?.entry ?? suite).approve) }],
  ["The same, for this screenshot only", { C: () => copyApproval(viewer.shot?.approve) }],
  ["Mark the scene to approve later", { m: toggleMark }],
  ["Copy the command for all marked", { M: copyMarked }],
  ["Light or dark", { t: toggleTheme }],
  ["This help", { "?": showHelp }],
  ["Side by side, slider", { 1: () => viewer.setMode("side"), 2: () => viewer.setMode("slider") }],
  ["Blink, diff", { 3: () => viewer.setMode("blink"), 4: () => viewer.setMode("diff") }],
  ["Move the slider", { ",": () => slide(-1), ".": () => slide(1) }],
  ["Flip between the two by hand", { f: () => viewer.flipByHand() }],
  ["Next or previous changed region", { r: () => viewer.stepRegion(1), R: () => viewer.stepRegion(-1) }],
  ["Boxes on or off", { b: () => viewer.toggleBoxes() }],
  ["Zoom in or out", { "+": () => viewer.viewport.zoomStep(1), "-": () => viewer.viewport.zoomStep(-1) }],
  ["Fit, actual pixels", { 0: () => viewer.viewport.fit(), z: () => viewer.showActualPixels() }],
  [
    "Pan left or right",
    { a: () => viewer.viewport.pan(PAN_STEP, 0), d: () => viewer.viewport.pan(-PAN_STEP, 0) },
  ],
  [
    "Pan up or down",
    { w: () => viewer.viewport.pan(0, PAN_STEP), s: () => viewer.viewport.pan(0, -PAN_STEP) },
  ],
];

/** @type {Record<string, string>} */
const keyAliases = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", "=": "+" };

/** @param {1 | -1} direction */
const slide = (direction) => viewer.slideTo(viewer.split + direction * SLIDER_STEP);

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isCommand = event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"));
  if (isCommand || byId("help").hasAttribute("open")) return;
  let key = keyAliases[event.key] ?? event.key;
  if (event.target === search) {
    if (["Enter", "Escape", "↓"].includes(key)) search.blur();
    return;
  }
  if (event.target === viewer.divider) key = { "←": ",", "→": "." }[key] ?? key;
  const action = shortcuts.find(([, keys]) => Object.hasOwn(keys, key))?.[1][key];
  if (action) event.preventDefault();
  action?.();
}

function showSuite() {
  document.title = `${headline()} · Rubble`;
  byId("headline").textContent = headline();
  byId("about").textContent = aboutSuite();
  byId("top").dataset.tone = suite.status === "passed" ? "good" : "bad";
  fill(byId("problems"), [
    ...suite.problems.map((problem) => make("li", {}, problem)),
    ...(suite.notes ?? []).map((note) => make("li", { class: "note" }, `Note: ${note}`)),
  ]);
  fill(byId("filters"), [undefined, ...Object.values(standings)].map(filterButton));
  fill(
    byId("rows"),
    items.map(({ row }) => row),
  );
  const dead = suite.dead_baselines.length;
  fill(byId("overview-link"), [
    make("span", { class: "sign", "data-tone": "quiet", "aria-hidden": "true" }, "▦"),
    "Overview",
    dead > 0 && make("span", { class: "badge", "data-tone": "notice" }, `${dead} dead`),
  ]);
  const lines = shortcuts.map(([meaning, keys]) =>
    make(
      "div",
      {},
      make("dt", {}, ...Object.keys(keys).map((key) => make("kbd", {}, key))),
      make("dd", {}, meaning),
    ),
  );
  fill(byId("keys"), lines);
}

function listen() {
  followTheme();
  search.oninput = applyFilters;
  byId("show-help").onclick = showHelp;
  byId("next").onclick = () => stepChange(1);
  byId("previous").onclick = () => stepChange(-1);
  byId("copy-marked").onclick = copyMarked;
  addEventListener("hashchange", showAddress);
  addEventListener("keydown", onKey);
}

listen();
showSuite();
applyFilters();
