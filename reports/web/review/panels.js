// Builds the parts of the page that only show the record.

/** Past these the page would be slow, and nobody would read on. */
const MOST_CARDS = 120;
const MOST_LISTED = 200;

/** @param {string} title @param {Tone} tone @param {Child[]} children */
const panel = (title, tone, ...children) =>
  make("section", { class: "panel", "data-tone": tone }, make("h3", {}, title), ...children);

/** What it hides is built when it is first opened. @param {string} summary @param {() => Child} build */
function expander(summary, build) {
  const details = make("details", {}, make("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(make("div", {}, build())), { once: true });
  return details;
}

/** @template Item @param {Item[]} items @param {(item: Item) => Child[]} show */
function listOf(items, show) {
  const rows = (/** @type {Item[]} */ some) => some.map((item) => make("li", {}, ...show(item)));
  const rest = items.slice(MOST_LISTED);
  const more = () => expander(`and ${rest.length} more`, () => make("ul", {}, ...rows(rest)));
  return make("ul", {}, ...rows(items.slice(0, MOST_LISTED)), rest.length > 0 && make("li", {}, more()));
}

/** A sentence that names only the first few parts opens into all of them. @param {Entry} entry @param {string} change */
function changeOf(entry, change) {
  const parts = entry.outcome_lists?.find((list) => list.change === change)?.parts;
  return parts
    ? expander(change, () => make("p", { class: "parts" }, parts.flatMap(spreadPaths).join(", ")))
    : change;
}

/** @param {string} title @param {string} command @param {Child[]} extras */
function commandPanel(title, command, ...extras) {
  const copy = button("Copy command", () => copyCommand(command), { class: "primary" });
  return panel(
    title,
    "quiet",
    make("pre", { class: "command" }, command),
    make("div", { class: "actions" }, copy, ...extras),
  );
}

/** @param {Entry} entry */
function expectationsPanel({ failed_expectations: failed, expectation_count: count }) {
  if (!failed.length) return count > 0 && panel(`${counted(count, "expectation")} held`, "good");
  const items = listOf(failed, (check) => [
    check.label,
    check.detail && make("span", { class: "faint" }, check.detail),
    make("span", { class: "faint" }, `${check.file}:${check.line}, at ${check.time.toFixed(2)} s`),
  ]);
  return panel(`${failed.length} of ${counted(count, "expectation")} failed`, "bad", items);
}

/** @param {Entry} entry */
function outcomePanel(entry) {
  if (entry.outcome === "not_pinned") return undefined;
  if (entry.outcome === "same") return panel("The outcome is the same", "good");
  const titles = {
    changed: "The outcome changed",
    new: isReview ? "The outcome was added" : "The outcome has no baseline",
    removed: "The outcome was removed",
    unreadable: "The outcome's baseline is unreadable",
  };
  const saysMore = entry.outcome === "changed" || entry.outcome === "unreadable";
  const items = saysMore && listOf(entry.outcome_changes ?? [], (change) => [changeOf(entry, change)]);
  return entry.outcome_updated
    ? panel("The outcome was updated", "notice", items)
    : panel(titles[entry.outcome], "bad", items);
}

/** @param {[string, string | undefined][]} rows Those with no value are left out. */
const table = (rows) =>
  make(
    "dl",
    {},
    ...rows.flatMap(([name, value]) => (value ? [make("dt", {}, name), make("dd", {}, value)] : [])),
  );

/** @param {Entry} entry */
function rendererPanel({ renderer, baseline_renderer: usual, screenshots }) {
  const before = screenshots.find((shot) => shot.baseline_renderer)?.baseline_renderer ?? usual;
  if (!renderer || !before || renderer === before || !screenshots.some((shot) => shot.diff)) return undefined;
  const versions = table([
    [sideNames.baseline, before],
    [sideNames.actual, renderer],
  ]);
  return panel("Another renderer drew these", "notice", versions);
}

/** @param {Entry} entry */
function runPanel(entry) {
  const rows = table([
    ["Scene", entry.file],
    ["Took", `${entry.wall_s.toFixed(2)} s for ${counted(entry.frames, "step")}`],
    ["Outcome", entry.outcome_hash],
    ["Renderer", entry.renderer],
  ]);
  return panel("Run", "quiet", rows);
}

/** The command for one screenshot, unless the entry's own does no more. @param {Entry} entry @param {Shot} [shot] */
function narrowerCommand(entry, shot) {
  const outcomeFails = outcomeDiffers(entry) && !entry.outcome_updated;
  return outcomeFails || entry.screenshots.filter(shotFails).length > 1 ? shot?.approve : undefined;
}

/** @param {Entry} entry @param {Shot | undefined} shot @param {HTMLElement} mark */
function approvalPanel(entry, shot, mark) {
  const narrower = narrowerCommand(entry, shot);
  const only =
    narrower && button("Only this screenshot", () => copyCommand(narrower), { title: `${narrower} (C)` });
  if (entry.approve) return commandPanel("Approve this scene and preset", entry.approve, only, mark);
  const isHeldUp = !isReview && (outcomeDiffers(entry) || entry.screenshots.some(shotFails));
  const reason = entry.refusal
    ? `This cannot be accepted: ${entry.refusal}.`
    : "Its baselines can be approved once it runs to its end and every expectation holds.";
  return (
    isHeldUp &&
    entry.status !== "passed" &&
    panel("Not ready to approve", "quiet", make("p", { class: "faint" }, reason))
  );
}

/**
 * What stands beside the pictures.
 * @param {Entry} entry @param {Shot | undefined} shot @param {HTMLElement} mark @returns {Child[]}
 */
function factsOf(entry, shot, mark) {
  const trouble = entry.crashed ? "It crashed" : entry.status === "error" ? "It did not finish" : "It failed";
  return [
    entry.message && panel(trouble, standingOf(entry).tone, make("pre", {}, entry.message)),
    entry.failed_expectations.length > 0 && expectationsPanel(entry),
    outcomePanel(entry),
    entry.failed_expectations.length === 0 && expectationsPanel(entry),
    rendererPanel(entry),
    approvalPanel(entry, shot, mark),
    entry.printed && panel("It printed", "quiet", make("pre", {}, entry.printed)),
    !isReview && runPanel(entry),
  ];
}

/** @param {Entry} entry @returns {Child[]} */
function titleOf(entry) {
  const { word, tone } = standingOf(entry);
  return [
    make("span", {}, entry.scene),
    make("span", { class: "preset" }, entry.preset),
    make("span", { class: "badge", "data-tone": tone }, word),
  ];
}

/** @param {Shot} shot */
function messageOf(shot) {
  const { threshold, max_pixels: pixels } = shot.tolerance;
  const notes = [
    !isReview && shot.verdict !== "removed" && `at ${shot.time.toFixed(2)} s`,
    threshold > 0 && `threshold ${threshold}`,
    pixels > 0 && `${counted(pixels, "pixel")} allowed`,
    shot.updated && "now the baseline",
  ];
  return [
    make("strong", {}, shot.name),
    make("span", { "data-tone": verdictOf(shot).tone }, shot.message),
    make("small", { class: "faint" }, notes.map((note) => (note ? ` · ${note}` : "")).join("")),
  ];
}

/** @param {string} link @param {Shot | undefined} shot @param {string} title @param {string} note @param {Tone} tone */
function card(link, shot, title, note, tone) {
  const path = shot?.diff ?? shot?.actual ?? shot?.baseline;
  return make(
    "a",
    { class: "card", href: link, title, "data-tone": tone },
    path
      ? make("img", { class: "picture", loading: "lazy", alt: "", src: fileUrl(path) })
      : make("span", { class: "picture" }, "no picture"),
    make("strong", { class: "clipped" }, title),
    make("span", { class: "clipped" }, note),
  );
}

/** @param {Entry} entry @param {Shot} shot */
const shotCard = (entry, shot) =>
  card(linkTo(entry, shot), shot, shot.name, verdictOf(shot).word, verdictOf(shot).tone);

/** @param {Entry} entry */
function rowOf(entry) {
  const { word, sign, tone } = standingOf(entry);
  return make(
    "a",
    { class: "row", href: linkTo(entry), title: entry.scene, "data-tone": tone },
    make("span", { class: "sign", role: "img", "aria-label": word }, sign),
    make("span", { class: "scene clipped" }, entry.scene),
    make("span", { class: "preset" }, entry.preset),
    make("span", { class: "faint clipped" }, reasonOf(entry)),
  );
}

function deadBaselinesPanel() {
  const title = counted(suite.dead_baselines.length, "dead baseline");
  const advice = suite.pruned
    ? "They have been removed."
    : "To remove them, run the whole suite with --prune.";
  const files = make("pre", {}, suite.dead_baselines.join("\n"));
  return panel(title, "notice", make("p", { class: "faint" }, `No scene uses these files. ${advice}`), files);
}

/** @param {Entry[]} entries Those that the filters let through. @returns {Child[]} */
function overviewOf(entries) {
  const cards = entries.slice(0, MOST_CARDS).map((entry) => {
    const shot = notableShots(entry)[0] ?? entry.screenshots[0];
    return card(
      linkTo(entry),
      shot,
      `${entry.scene} · ${entry.preset}`,
      reasonOf(entry),
      standingOf(entry).tone,
    );
  });
  return [
    make("h2", {}, "Overview"),
    make(
      "div",
      { class: "notes" },
      suite.approve && commandPanel("Approve every change", suite.approve),
      suite.dead_baselines.length > 0 && deadBaselinesPanel(),
    ),
    make("div", { class: "gallery" }, ...cards),
    entries.length > MOST_CARDS &&
      make(
        "p",
        { class: "faint" },
        `The first ${MOST_CARDS} of ${entries.length}. Search or filter to see others.`,
      ),
  ];
}

function headline() {
  const { entries, passed } = suite.totals;
  if (isReview) return passed < entries ? `${entries - passed} of ${entries} changed` : "No baseline changed";
  if (passed < entries) return `${entries - passed} of ${entries} failed`;
  if (suite.status === "passed") return `${passed} passed`;
  return `The suite failed: ${counted(suite.problems.length, "problem")}, ${passed} passed`;
}

function aboutSuite() {
  const { screenshots, screenshots_not_drawn: notDrawn, updated } = suite.totals;
  const facts = [
    isReview ? "Rubble: two trees of baselines" : `Rubble ${suite.rubble_version}`,
    counted(screenshots, "screenshot") + (notDrawn ? ` (${notDrawn} not drawn, so not checked)` : ""),
    updated > 0 && `${counted(updated, "baseline")} written`,
    suite.shard_count > 1 && `shard ${suite.shard} of ${suite.shard_count}`,
    suite.filter && `only ${suite.filter}`,
    !isReview && `${suite.wall_s.toFixed(1)} s`,
    suite.started && new Date(suite.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
  ];
  return facts.filter(Boolean).join(" · ");
}
