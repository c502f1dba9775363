// The tables of scenes, presets and worst frames.

/** @param {number} share */
const percent = (share) => `${(100 * clamp(share, 0, 1)).toFixed(2)}%`;

/**
 * A time as a bar, with the budget as a mark across it.
 * @param {number} ms @param {number} most Of the bars that share a scale. @param {string} color
 * @param {number} mostBudgets Longer bars are cut, so that one outlier does not shrink the rest.
 */
function budgetBar(ms, most, color, mostBudgets = 3) {
  const whole = 1.04 * clamp(most, bench.budget_ms, mostBudgets * bench.budget_ms);
  return make(
    "div",
    { class: "gauge" },
    make(
      "div",
      {},
      make("i", { style: `width: ${percent(ms / whole)}; background: var(${color})` }),
      make("i", { class: "limit", style: `left: ${percent(bench.budget_ms / whole)}` }),
    ),
    make("b", ms > bench.budget_ms ? { class: "over" } : {}, wordAgainst(ms, bench.budget_ms)),
  );
}

/** @param {Result} result @param {Address} address */
const presetCell = (result, address) => [
  swatch(result.color),
  make("a", { href: linkTo({ ...address, preset: result.preset }) }, result.preset),
  bestPresetOf(result) === result.preset && badge("best fit", "good"),
  result.fit?.holds === false && badge("over", "notice"),
  result.status !== "passed" && badge(result.status, result.status === "failed" ? "bad" : "broken"),
];

/** One of the scene's own budgets, with the figure that it was held against. @param {Check} check */
function checkLine({ holds, metric, value, limit, span }) {
  const figure = metric === "work" ? `${value}` : `${wordAgainst(value, limit)} ms`;
  const name = `${metric === "max" ? "worst frame" : metric}${span ? ` in ${span}` : ""}`;
  return make("small", holds ? {} : { class: "over" }, `${name} ${figure}; the scene allows ${limit}`);
}

/** @param {Span} span @param {Result} result @param {number} most */
function worstFrameCell(span, result, most) {
  const [worst] = span.worst_frames;
  const where = span === result && result.fit?.span ? `, in ${result.fit.span}` : "";
  return [
    budgetBar(worstOf(span), most, result.color),
    aside(worst && `frame ${wordCount(worst.frame)}${where}`),
    ...(result.budgets ?? []).map(checkLine),
  ];
}

/** @param {number} ms */
const wordRate = (ms) => (1000 / ms).toFixed(ms < 10 ? 0 : 1);

/** @param {Result} result */
function costCell(result) {
  const rivals = comparisonsOf(result);
  const own = rivals.find(({ preset }) => preset === result.preset);
  if (!own) return rivals[0]?.against === result.preset && "1×";
  const interval = own.confidence > 0 && `${wordRatio(own.cost_ratio_low)}–${wordRatio(own.cost_ratio_high)}`;
  return own.cost_ratio > 0 && [`${wordRatio(own.cost_ratio)}×`, aside(interval)];
}

/** @param {Result[]} results @param {Address} address With the preset that is chosen. */
function presetTable(results, address) {
  const rows = results.map((result) => ({
    result,
    span: wasTimed(result) ? spanOf(result, address.span ?? "") : undefined,
  }));
  const most = largest(rows.map(({ span }) => (span ? worstOf(span) : 0)));
  /** @param {string} title @param {string} help @param {(span: Span, result: Result) => Child | Child[]} cell @returns {Column<typeof rows[0]>} */
  const column = (title, help, cell) => ({
    title,
    help,
    cell: ({ span, result }) => span && cell(span, result),
  });
  /** @param {Statistic} name */
  const time = (name) =>
    column(name, "Of each frame's least time in any run", (span) => wordMs(span.quiet.frame_ms[name]));
  const isCapture = results.every(({ captured }) => captured);

  return table(
    "presets",
    [
      {
        title: isCapture ? "process" : "preset",
        isText: true,
        cell: ({ result }) => presetCell(result, address),
      },
      {
        ...column(
          `worst frame, against ${bench.budget_ms} ms`,
          "Of each frame's least time in any run. It decides whether a preset fits.",
          (span, result) => worstFrameCell(span, result, most),
        ),
        isText: true,
      },
      column("mean", "The median of the runs, and its interval", (span) => [
        wordMs(meanOf(span)),
        aside(span.confidence > 0 && `${wordMs(meanOf(span.low))}–${wordMs(meanOf(span.high))}`),
      ]),
      .../** @type {Statistic[]} */ (["p50", "p95", "p99"]).map(time),
      column(
        "fps",
        "1000 over the mean, and the 1% low as 1000 over p99",
        (span, { captured }) =>
          captured &&
          meanOf(span) * span.quiet.frame_ms.p99 > 0 && [
            wordRate(meanOf(span)),
            aside(`1% low ${wordRate(span.quiet.frame_ms.p99)}`),
          ],
      ),
      column("over", "Frames over the budget", (span) => [
        wordCount(span.quiet.frames_over_budget),
        aside(`of ${wordCount(span.frames)}`),
      ]),
      column(
        "cost",
        "The mean frame, as a multiple of another preset's",
        (span, result) => span === result && costCell(result),
      ),
      column(
        "breaking",
        "Milliseconds in the break queue in all, and the frames they were spread over",
        (span) =>
          span.break_frames > 0 && [
            wordMs(span.quiet.break_work_ms),
            aside(`in ${wordCount(span.break_frames)}, most ${wordMs(span.quiet.worst_break_frame_ms)}`),
          ],
      ),
      column(
        "chunks",
        "The most at once, and the most particles",
        (span) =>
          span.peak_debris + span.peak_particles > 0 && [
            wordCount(span.peak_debris),
            aside(`${wordCount(span.peak_particles)} particles`),
          ],
      ),
      column(
        "work",
        "Units that are the same on every machine, and the peak memory of the whole process",
        ({ work }, { peak_memory_mb }) =>
          work > 0 && [wordCount(work), aside(peak_memory_mb > 0 && `in ${peak_memory_mb.toFixed(0)} MB`)],
      ),
    ],
    rows,
    ({ result }, element) => {
      element.ariaCurrent = String(result.preset === address.preset && rows.length > 1);
      element.onclick = () => element.querySelector("a")?.click();
    },
  );
}

/** Every scene's presets, or a capture's processes, against the budget. */
function sceneTable() {
  const most = largest(bench.results.map(worstOf));
  /** @param {Result} result */
  const line = (result) =>
    make(
      "div",
      { class: "line" },
      make("span", {}, ...presetCell(result, { scene: result.scene, variant: result.variant })),
      result.fit && budgetBar(worstOf(result), most, result.color),
      result.fit && make("small", {}, result.fit.span && `in ${result.fit.span}`),
      result.message && make("span", { class: "message" }, result.message),
    );
  return table(
    "scenes",
    [
      {
        title: "scene",
        isText: true,
        cell: ({ scene, variant }) => [
          make("a", { href: linkTo({ scene, variant }) }, scene),
          aside(variant),
        ],
      },
      {
        title: `worst frame, against ${bench.budget_ms} ms`,
        isText: true,
        cell: (wanted) => resultsOf(wanted).map(line),
      },
    ],
    cases,
  );
}

/** @param {Span} span @param {string} color @param {(spike: Spike) => void} reveal */
function spikeTable(span, color, reveal) {
  const [worst] = span.worst_frames;
  /** @param {Spike} spike */
  const cause = ({ cause, cause_frame, frame }) =>
    cause && [wordEvents(cause), aside(cause_frame !== frame && `in frame ${wordCount(cause_frame ?? 0)}`)];
  return table(
    "worst-frames",
    [
      {
        title: "frame",
        isText: true,
        cell: (spike) => [
          make("button", { class: "link", title: "Show on the chart" }, wordCount(spike.frame)),
          aside(`${spike.time_s.toFixed(2)} s`),
        ],
      },
      {
        title: "ms",
        help: "The least in any run, and the most",
        isText: true,
        cell: ({ ms, slowest_ms }) => [
          budgetBar(ms, worst.ms, color, Infinity),
          aside(slowest_ms > ms && `up to ${wordMs(slowest_ms)} with noise`),
        ],
      },
      {
        title: "mostly",
        isText: true,
        cell: ({ phase }) => phase && make("span", { class: "unbroken" }, swatch(phaseColor(phase)), phase),
      },
      { title: "caused by", isText: true, cell: cause },
    ],
    span.worst_frames,
    (spike, element) => (element.onclick = () => reveal(spike)),
  );
}
