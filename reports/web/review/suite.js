// The suite's record, as suite.json has it, and the words for it.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * @typedef {object} Shot
 * @property {string} name
 * @property {number} time
 * @property {"identical" | "within_tolerance" | "changed" | "resized" | "new" | "removed" | "unreadable" |
 *     "not_compared" | "not_drawn"} verdict
 * @property {string} message
 * @property {boolean} [updated]
 * @property {number} [width]
 * @property {number} [height]
 * @property {number} [baseline_width]
 * @property {number} [baseline_height]
 * @property {{threshold: number, max_pixels: number, ignored?: Box[]}} tolerance
 * @property {Box[]} [regions]
 * @property {string} [baseline_renderer]
 * @property {string} [actual]
 * @property {string} [baseline]
 * @property {string} [diff]
 * @property {string} [approve]
 */

/**
 * @typedef {object} Entry One scene under one preset.
 * @property {string} scene
 * @property {string} file
 * @property {string} preset
 * @property {"passed" | "failed" | "error"} status
 * @property {string} [message]
 * @property {boolean} [crashed]
 * @property {string} [printed]
 * @property {number} wall_s
 * @property {number} frames
 * @property {string} [outcome_hash]
 * @property {number} expectation_count
 * @property {{label: string, file: string, line: number, time: number, detail?: string}[]} failed_expectations
 * @property {"same" | "changed" | "new" | "removed" | "unreadable" | "not_pinned"} outcome
 * @property {string[]} [outcome_changes]
 * @property {{change: string, parts: string[]}[]} [outcome_lists]
 * @property {boolean} [outcome_updated]
 * @property {Shot[]} screenshots
 * @property {string} [renderer]
 * @property {string} [baseline_renderer]
 * @property {string} [approve]
 * @property {string} [refusal]
 * @property {string[]} [written]
 */

/**
 * @typedef {object} Suite
 * @property {"passed" | "failed"} status
 * @property {string} rubble_version
 * @property {string} started
 * @property {number} wall_s
 * @property {number} shard
 * @property {number} shard_count
 * @property {string} [filter]
 * @property {{entries: number, passed: number, updated: number, screenshots: number,
 *     screenshots_not_drawn: number}} totals
 * @property {string[]} problems
 * @property {string[]} [notes]
 * @property {string} [approve]
 * @property {Entry[]} entries
 * @property {string[]} dead_baselines
 * @property {boolean} [pruned]
 */

/** @type {Suite} */
const suite = JSON.parse(document.getElementById("suite")?.textContent ?? "");

/** The page shows two trees of baselines, not a test run. */
const isReview = document.body.dataset.subject === "review";

const sideNames = isReview
  ? { baseline: "Old", actual: "New", diff: "Diff" }
  : { baseline: "Baseline", actual: "Actual", diff: "Diff" };

/** @type {Record<Shot["verdict"], {word: string, tone: Tone}>} */
const verdicts = {
  changed: { word: "changed", tone: "bad" },
  resized: { word: "resized", tone: "bad" },
  new: { word: isReview ? "added" : "new", tone: "bad" },
  removed: { word: "removed", tone: "bad" },
  unreadable: { word: "unreadable", tone: "bad" },
  within_tolerance: { word: "within tolerance", tone: "notice" },
  not_drawn: { word: "not drawn", tone: "notice" },
  not_compared: { word: "not compared", tone: "quiet" },
  identical: { word: "identical", tone: "good" },
};

/** @param {Shot} shot @returns {{word: string, tone: Tone}} */
const verdictOf = (shot) => (shot.updated ? { word: "updated", tone: "notice" } : verdicts[shot.verdict]);

/** @param {Shot} shot */
const shotFails = (shot) => verdictOf(shot).tone === "bad";

/** @param {Entry} entry */
const outcomeDiffers = (entry) => entry.outcome !== "same" && entry.outcome !== "not_pinned";

/** @param {Entry} entry @param {string} verdict */
const isWholly = (entry, verdict) =>
  (entry.outcome === verdict || entry.outcome === "not_pinned") &&
  entry.screenshots.every((shot) => shot.verdict === verdict);

/** @typedef {{word: string, sign: string, tone: Tone}} Standing */

/** What can become of an entry, in the order of the list. @satisfies {Record<string, Standing>} */
const standings = {
  error: { word: "error", sign: "!", tone: "broken" },
  failed: { word: isReview ? "changed" : "failed", sign: isReview ? "≠" : "✕", tone: "bad" },
  removed: { word: "removed", sign: "−", tone: "broken" },
  added: { word: "added", sign: "+", tone: "notice" },
  updated: { word: "updated", sign: "↻", tone: "notice" },
  passed: { word: isReview ? "unchanged" : "passed", sign: "✓", tone: "good" },
};

/** @param {Entry} entry @returns {Standing} */
function standingOf(entry) {
  if (entry.status === "passed") {
    const updated = entry.written || entry.outcome_updated || entry.screenshots.some((shot) => shot.updated);
    return updated ? standings.updated : standings.passed;
  }
  if (isReview && isWholly(entry, "new")) return standings.added;
  if (isReview && isWholly(entry, "removed")) return standings.removed;
  return standings[entry.status];
}

/** A few words on what there is to see. @param {Entry} entry */
function reasonOf(entry) {
  if (entry.message) return entry.message.split("\n")[0];
  const reasons = [];
  if (entry.failed_expectations.length)
    reasons.push(counted(entry.failed_expectations.length, "expectation"));
  if (outcomeDiffers(entry)) reasons.push("outcome");
  const words = entry.screenshots
    .filter((shot) => shot.verdict !== "identical")
    .map((shot) => verdictOf(shot).word);
  for (const word of new Set(words))
    reasons.push(`${words.filter((other) => other === word).length} ${word}`);
  return reasons.join(" · ") || standingOf(entry).word;
}

/** "wall/1-3,7" gives "wall/1", "wall/2", "wall/3" and "wall/7". @param {string} joined */
function spreadPaths(joined) {
  const group = joined.slice(0, joined.lastIndexOf("/") + 1);
  return joined
    .slice(group.length)
    .split(",")
    .flatMap((run) => {
      const [first, last = first] = run.split("-").map(Number);
      return Array.from({ length: last - first + 1 }, (_, i) => group + (first + i));
    });
}

/** All that a search looks through, in lower case. @param {Entry} entry */
function searchTextOf(entry) {
  return [
    entry.scene,
    entry.preset,
    entry.file,
    entry.message,
    standingOf(entry).word,
    reasonOf(entry),
    ...(entry.outcome_changes ?? []),
    ...entry.failed_expectations.map((check) => check.label),
    ...entry.screenshots.map((shot) => shot.name),
  ]
    .join("\n")
    .toLowerCase();
}

/** The screenshots that most need a look: those that fail, else those that differ. @param {Entry} entry */
function notableShots(entry) {
  const failing = entry.screenshots.filter(shotFails);
  return failing.length ? failing : entry.screenshots.filter((shot) => shot.updated || shot.diff);
}

/** The address of an entry, or of one of its screenshots, within the page. @param {Entry} entry @param {Shot} [shot] */
const linkTo = (entry, shot) =>
  `#${new URLSearchParams({ scene: entry.scene, preset: entry.preset, ...(shot && { shot: shot.name }) })}`;
