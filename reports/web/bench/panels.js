// The boxes that a view is made of, but for the timeline's.

const NOTABLE_WAIT = 0.05;

/** Side by side, if there is room. @param {Child[]} panels */
const pair = (...panels) => panels.some(Boolean) && make("div", { class: "pair" }, ...panels);

/** @param {string[]} names */
const phaseLegend = (names) =>
  make("div", { class: "legend" }, ...names.map((name) => make("span", {}, swatch(phaseColor(name)), name)));

/** @param {Result[]} results Of one case. */
function findingsOf(results) {
  const best = bestPresetOf(results[0]);
  const comparisons = comparisonsOf(results[0]);
  const choice = best
    ? `the best preset that fits ${bench.budget_ms} ms is ${best}`
    : `no preset fits ${bench.budget_ms} ms`;
  const agree = comparisons.every((comparison) => comparison.outcomes_equal);
  const isKnown = comparisons.length > 0 && results.every((result) => result.hash || !wasTimed(result));
  return [
    best !== undefined && choice !== headline && badge(choice, best ? "good" : "notice"),
    isKnown &&
      (agree
        ? badge("same outcome under every preset", "quiet")
        : badge("the presets' outcomes differ", "bad")),
  ];
}

/** @param {Result[]} results */
function waitWarning(results) {
  const share = largest(
    results.map(({ waited_ms, frame_ms }) => (waited_ms?.mean ?? 0) / frame_ms.mean || 0),
  );
  const text = `The machine was busy: up to ${Math.round(100 * share)}% of the mean frame went in waiting for a core. The times here leave that out.`;
  return share > NOTABLE_WAIT && make("p", { class: "warning" }, text);
}

/** @param {Result[]} results @param {Address} address */
function presetPanel(results, address) {
  const repeated = results.find(({ confidence }) => confidence > 0);
  const failures = results
    .filter(({ message }) => message)
    .map(({ preset, message }) => make("pre", { class: "failure" }, `${preset}: ${message}`));
  const method = repeated
    ? `Milliseconds. The mean is the median of ${repeated.runs.length} runs, with its ${Math.floor(100 * repeated.confidence)}% interval. The other times are of ${repeated.captured ? "the run with the worst frame" : "each frame's quickest run"}.`
    : "Milliseconds a frame, in one run.";
  return make(
    "section",
    { id: "presets-panel", class: "panel" },
    presetTable(results, address),
    ...failures,
    waitWarning(results),
    remark(
      results.some(wasTimed) &&
        `${method}${results.length > 1 ? " Choose a row to see its frames in detail." : ""}`,
    ),
  );
}

/** @param {Result[]} results @param {string} spanName */
function phasePanel(results, spanName) {
  const rows = results.flatMap((result) => {
    const span = spanOf(result, spanName);
    const quiet = Object.entries(span?.phase_ms ?? {}).filter(([, ms]) => ms > 0);
    if (!span || !quiet.length || !meanOf(span)) return [];
    // The quiet run gives the shares, and they divide the mean that the table shows.
    const [total, sum] = [meanOf(span), quiet.reduce((sum, [, ms]) => sum + ms, 0)];
    const phases = quiet.map(([name, ms]) => /** @type {const} */ ([name, (ms * total) / sum]));
    return { preset: result.preset, phases, total };
  });
  if (!rows.length) return undefined;
  const most = largest(rows.map(({ total }) => total));
  const bars = rows.flatMap(({ preset, phases, total }) => {
    const parts = phases.map(([name, ms]) =>
      make("i", { style: `width: ${percent(ms / most)}; background: var(${phaseColor(name)})` }),
    );
    const bar = make("div", { class: "stack" }, ...parts);
    bar.onpointerleave = hideTip;
    bar.onpointermove = ({ clientX, clientY }) =>
      showTip(
        [
          make("strong", {}, preset),
          ...phases.map(([name, ms]) => tipRow(phaseColor(name), name, `${wordMs(ms)} ms`)),
        ],
        clientX,
        clientY,
      );
    const [name, ms] = phases.reduce((a, b) => (b[1] > a[1] ? b : a));
    return [
      make("span", { class: "clipped" }, preset),
      bar,
      make(
        "span",
        { class: "figure" },
        `${wordMs(total)} ms`,
        aside(`${Math.round((100 * ms) / total)}% ${name}`),
      ),
    ];
  });
  const visible = rows.flatMap(({ phases }) =>
    phases.filter(([, ms]) => ms > most / 500).map(([name]) => name),
  );
  return panel(
    "phase-means",
    "The mean frame by phase",
    [phaseLegend(distinct(visible))],
    make("div", { class: "stacks" }, ...bars),
  );
}

/** @param {Sample[]} samples */
const distributionPanels = (samples) =>
  samples.length > 0 &&
  pair(
    panel(
      "percentiles",
      "Percentiles",
      [remark("Flat is smooth. A rise on the right is stutter.")],
      percentileChart(samples).element,
    ),
    panel(
      "histograms",
      "Histograms",
      [remark("Heights go by the square root of the count.")],
      histogramChart(samples).element,
    ),
  );

/** @param {Case} shown @param {string} spanName */
function sweepPanels({ scene, variant }, spanName) {
  const results = bench.results.filter((result) => result.scene === scene);
  return (variant ? pairsOf(variant) : []).map(({ key }, keyIndex) => {
    const growth = bench.growth.filter((entry) => entry.scene === scene && entry.key === key);
    const powers = growth.map(({ preset, time_exponent }) =>
      make("span", {}, swatch(presetColor(preset)), `${preset} ${time_exponent.toFixed(2)}`),
    );
    /** @param {"mean" | "max"} statistic */
    const chart = (statistic) => sweepChart(results, variant ?? "", keyIndex, spanName, statistic).element;
    return pair(
      panel(
        `sweep-${keyIndex}-mean`,
        `The mean frame by ${key}`,
        [],
        chart("mean"),
        powers.length > 0 &&
          !spanName &&
          make("div", { class: "legend" }, `It grows as ${key} to the power of`, ...powers),
      ),
      panel(`sweep-${keyIndex}-max`, `The worst frame by ${key}`, [], chart("max")),
    );
  });
}

function footer() {
  const { machine, build, started } = bench;
  const facts = [
    machine.system,
    build.version && `Rubble ${build.version}, ${build.compiler}${build.optimized ? "" : ", not optimized"}`,
    ...(bench.params ?? []).map((param) => `--param ${param}`),
    ...(bench.sets ?? []).map((set) => `--set ${set}`),
  ];
  const files = Object.entries({
    "bench.json": "bench.json",
    "summary.md": "summary.md",
    Perfetto: "exports/trace.json",
    "Google Benchmark": "exports/google-benchmark.json",
    "github-action-benchmark": "exports/github-action-benchmark.json",
    Bencher: "exports/bencher.json",
  });
  return make(
    "footer",
    { class: "faint" },
    make("p", {}, facts.filter(Boolean).join(" · "), make("span", { class: "unbroken" }, started)),
    make("p", {}, ...files.map(([name, file]) => make("a", { href: fileUrl(file) }, name))),
  );
}
