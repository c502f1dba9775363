// The benchmark's record, as bench.json has it, and the words for its numbers.

/** @typedef {"mean" | "p50" | "p95" | "p99" | "max"} Statistic */

/**
 * @typedef {{holds: boolean, metric: string, value: number, limit: number, span?: string, frame?: number}} Check
 *     A figure beside the most that it may be.
 */

/**
 * @typedef {object} Figures
 * @property {Record<Statistic, number>} frame_ms
 * @property {Record<Statistic, number>} [waited_ms] What waiting for a core added to each of those.
 * @property {Record<Statistic, number>} [net_ms] Of each frame less its wait.
 * @property {number} frames_over_budget
 * @property {number} break_work_ms
 * @property {number} worst_break_frame_ms
 */

/**
 * @typedef {object} Spike
 * @property {number} frame
 * @property {number} time_s
 * @property {number} ms
 * @property {number} slowest_ms
 * @property {string} [phase]
 * @property {number} [cause_frame]
 * @property {string} [cause]
 */

/**
 * @typedef {Figures & {name?: string, from_s: number, to_s: number, frames: number, work: number,
 *     break_frames: number, peak_debris: number, peak_particles: number, low: Figures, high: Figures,
 *     confidence: number, quiet: Figures, phase_ms: Record<string, number>, worst_frames: Spike[],
 *     runs: Figures[]}} Span A whole scene, or a `measure{}` of it.
 */

/** @typedef {{name: string, file: string}} Shot */

/**
 * @typedef {Span & {scene: string, file: string, preset: string, variant?: string, captured?: boolean,
 *     status: "passed" | "failed" | "error", message?: string, hash?: {outcome: string}, peak_memory_mb: number,
 *     spans: Span[], budgets?: Check[], fit?: Check, screenshots: Shot[],
 *     index: number, color: string}} Result The page adds the last two.
 */

/**
 * @typedef {object} Verdict
 * @property {string} name
 * @property {string} scene
 * @property {string} preset
 * @property {string} [variant]
 * @property {string} [span]
 * @property {"broken" | "slower" | "faster" | "inconclusive" | "unchanged" | "new" | "gone"} verdict
 * @property {boolean} [accepted]
 * @property {boolean} [by_threshold]
 * @property {number} old_runs
 * @property {number} new_runs
 * @property {number} old_value
 * @property {number} new_value
 * @property {number} ratio
 * @property {number} ratio_low
 * @property {number} ratio_high
 * @property {number} confidence
 * @property {number} p_value
 * @property {string} [remark]
 */

/**
 * @typedef {object} Bench
 * @property {Address & {text: string, reason?: string}} verdict
 * @property {string} started
 * @property {{cpu: string, cores: number, system: string}} machine
 * @property {{version: string, compiler: string, optimized: boolean}} build
 * @property {number} threads
 * @property {string[]} [params]
 * @property {string[]} [sets]
 * @property {boolean} rendered
 * @property {number} [width]
 * @property {number} [height]
 * @property {number} budget_ms
 * @property {number} shard
 * @property {number} shard_count
 * @property {Result[]} results
 * @property {{scene: string, variant?: string, preset: string, against: string, cost_ratio: number,
 *     cost_ratio_low: number, cost_ratio_high: number, confidence: number, outcomes_equal: boolean}[]} comparisons
 * @property {{scene: string, variant?: string, preset: string}[]} best_presets
 * @property {{scene: string, preset: string, key: string, time_exponent: number, work_exponent: number}[]} growth
 * @property {{metric: string, threshold_percent: number, entries: Verdict[], differences: string[],
 *     problems: string[]}} [against]
 * @property {string[]} problems
 */

/** @param {string} id */
const dataOf = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

/** @type {Bench} */
const bench = dataOf("bench");

const headline = bench.verdict.text;

/** @typedef {{scene: string, variant?: string}} Case A scene, at one value of a sweep. */

/** @param {Case} a @param {Case} b */
const sameCase = (a, b) => a.scene === b.scene && (a.variant ?? "") === (b.variant ?? "");

/** @param {Case} wanted */
const resultsOf = (wanted) => bench.results.filter((result) => sameCase(result, wanted));

/** @param {Case} wanted */
const comparisonsOf = (wanted) => bench.comparisons.filter((comparison) => sameCase(comparison, wanted));

/** Undefined where there is no choice of presets, and empty if none fits. @param {Case} wanted */
const bestPresetOf = (wanted) =>
  comparisonsOf(wanted).length
    ? bench.best_presets.find((choice) => sameCase(choice, wanted))?.preset
    : undefined;

/** Those in which the scene and variant change. */
const cases = bench.results.filter((result, i) => i === 0 || !sameCase(result, bench.results[i - 1]));

/** @param {Result} result */
const wasTimed = (result) => result.runs.length > 0;

/** An empty name is the whole scene. @param {Result} result @param {string} name @returns {Span | undefined} */
const spanOf = (result, name) => (name ? result.spans.find((span) => span.name === name) : result);

/** The one mean that every report shows. @param {Figures} figures */
const meanOf = (figures) => figures.net_ms?.mean ?? 0;

/** The worst quiet frame, which decides whether a preset fits. @param {Span} span */
const worstOf = (span) => span.quiet.frame_ms.max;

/** With enough digits to tell on which side of the limit it is. @param {number} ms @param {number} limit */
const wordAgainst = (ms, limit) => (Number(wordMs(ms)) > limit === ms > limit ? wordMs(ms) : ms.toFixed(4));

const phaseColor = palette(
  ["build", "fracture", "stress", "support", "bodies", "break", "debris", "particles", "render", "lattices"],
  "phase",
);
bench.results.forEach((result, index) => Object.assign(result, { index, color: presetColor(result.preset) }));

/** @param {number} ratio */
const wordRatio = (ratio) => ratio.toFixed(ratio < 0.01 ? 4 : ratio < 0.1 ? 3 : ratio < 10 ? 2 : 1);

/** "blast hit*12" gives "blast, hit ×12". @param {string} events */
const wordEvents = (events) => events.replaceAll(" ", ", ").replaceAll("*", "\u00a0×");

/** @typedef {Partial<Record<"scene" | "variant" | "span" | "preset" | "beside", string>>} Address */

/** @param {Address} address */
function linkTo({ scene, variant, span, preset, beside }) {
  const parts = Object.entries({ scene, variant, span, preset, beside }).filter(([, value]) => value);
  return `#${new URLSearchParams(/** @type {string[][]} */ (parts))}`;
}
