// The charts that are not along time: distributions and sweeps.

const RIDGE_HEIGHT = 36;
const LEAST_BAR_WIDTH = 5;

/** @typedef {Series & {span: Span, spread: Spread}} Sample A series within a span. */

/** @param {Series[]} series @param {string} spanName @returns {Sample[]} */
function samplesOf(series, spanName) {
  return series.flatMap((line) => {
    const span = spanOf(line.result, spanName);
    const spread = span && line.curve.spreads[[line.result, ...line.result.spans].indexOf(span)];
    return spread?.bins.length && span ? { ...line, span, spread } : [];
  });
}

/** @param {Sample[]} samples */
const distributionHeight = (samples) => Math.max(RIDGE_HEIGHT * samples.length + 32, 230);

/** Each further nine gets the same width, which spreads out the slow frames that players notice. @param {Sample[]} samples */
function percentileChart(samples) {
  const lines = samples.map((sample) => ({ ...sample, ms: fromTicks(sample.spread.percentiles) }));
  const lastStep = largest(lines.map(({ ms }) => ms.length - 1));
  /** @param {number} step */
  function percentAt(step) {
    const nines = step / STEPS_PER_NINE;
    return `p${Number((100 - 100 * 10 ** -nines).toFixed(Math.floor(nines)))}`;
  }

  return new TimePlot("percentiles", "Frame time by percentile", distributionHeight(samples), (plot) => {
    plot.x = plot.across(0, lastStep);
    plot.fitTimes(0, largest(lines.map(({ ms }) => ms[ms.length - 1])), false);
    const isRoomy = lastStep < 3 * STEPS_PER_NINE;
    const ticks = [0, 50, 90, ...(isRoomy ? [95] : []), 99, 99.9, 99.99, 99.999].map(
      (percent) =>
        /** @type {[number, string]} */ ([
          -STEPS_PER_NINE * Math.log10(1 - percent / 100),
          percent ? `p${percent}` : "min",
        ]),
    );
    plot.xAxis([...ticks.filter(([step]) => plot.x.pixel(step) < plot.x.end - 36), [lastStep, "max"]]);
    plot.yAxis();
    for (const { ms, color, dash } of lines) {
      const points = Array.from(ms, (value, step) => [plot.x.pixel(step), plot.y.pixel(value)]);
      plot.line(points, { color, dash, width: 1.75 });
      plot.dots(points.slice(-1), color, 2.5);
    }
    plot.budget();
  }).explain((value) => {
    const step = Math.min(Math.round(value), lastStep);
    return [
      make(
        "strong",
        {},
        step === lastStep ? "The slowest frame" : step ? percentAt(step) : "The quickest frame",
      ),
      ...lines.map(({ ms, color, label }) =>
        tipRow(color, label, `${wordMs(ms[Math.min(step, ms.length - 1)])} ms`),
      ),
    ];
  });
}

/** @param {number} bin */
const binMs = (bin) => 2 ** (bin / BINS_PER_OCTAVE) / TICKS_PER_UNIT;

/** A row for each series. Heights go by the square root, so that a few slow frames still show. @param {Sample[]} samples */
function histogramChart(samples) {
  const numbers = samples.flatMap(({ spread }) => spread.bins.map(([bin]) => bin));
  const [first, last] = [Math.min(...numbers) - 2, largest(numbers) + 3];
  /** How many bins make a bar. */
  let merged = 1;
  /** @param {Spread} spread */
  function barsOf(spread) {
    /** @type {Map<number, number>} */
    const bars = new Map();
    for (const [bin, count] of spread.bins)
      bars.set(bin - (bin % merged), (bars.get(bin - (bin % merged)) ?? 0) + count);
    return bars;
  }

  return new TimePlot("histograms", "How many frames took each time", distributionHeight(samples), (plot) => {
    const nearBudget = bench.budget_ms < 4 * binMs(last) ? 1.2 * bench.budget_ms : 0;
    plot.x = plot.across(binMs(first), Math.max(binMs(last), nearBudget), true);
    if (samples.some(({ label }) => label.length > 9)) plot.x.start = Math.min(170, plot.width / 3);
    plot.y = new Scale(0, samples.length, plot.height - 22, 10);
    merged = Math.ceil(LEAST_BAR_WIDTH / (plot.x.pixel(binMs(first + 1)) - plot.x.start));
    plot.xAxis(plot.xTicks(" ms"));
    samples.forEach(({ spread, color, label, dash }, row) => {
      const [floor, ceiling] = [1, 0.12].map((share) =>
        Math.round(plot.y.pixel(samples.length - row - share)),
      );
      const bars = barsOf(spread);
      const tallest = largest([...bars.values()]);
      plot.rowLabel(label, floor - 8);
      plot.level(floor, { color: "--line" });
      plot.use(color, dash ? 0.4 : 1);
      for (const [bin, count] of bars) {
        const [left, right] = [bin, bin + merged].map((edge) => Math.round(plot.x.pixel(binMs(edge))));
        const height = Math.max((floor - ceiling) * Math.sqrt(count / tallest), 2);
        plot.pen.fillRect(left, floor - height, Math.max(right - left - 1, 2), height);
      }
    });
    if (bench.budget_ms < plot.x.from || bench.budget_ms > plot.x.to) return;
    plot.upright(plot.x.pixel(bench.budget_ms), plot.y.end, plot.y.start, { color: "--bad", dash: [5, 4] });
    plot.text("budget", plot.x.pixel(bench.budget_ms), 5, "center", "--bad");
  }).explain((ms) => {
    const bin = merged * Math.floor((BINS_PER_OCTAVE * Math.log2(ms * TICKS_PER_UNIT)) / merged);
    return [
      make("strong", {}, `Frames of ${wordMs(binMs(bin))} to ${wordMs(binMs(bin + merged))} ms`),
      ...samples.map(({ spread, color, label }) =>
        tipRow(color, label, wordCount(barsOf(spread).get(bin) ?? 0)),
      ),
    ];
  });
}

/** A variant such as "a=1,b=2" as its pairs. @param {string} variant */
const pairsOf = (variant) =>
  variant
    .split(/,(?=[^,=]+=)/)
    .map((pair) => ({ key: pair.split("=", 1)[0], value: pair.slice(pair.indexOf("=") + 1) }));

/**
 * How a statistic follows one swept key, with the other keys held as they are in the case on show.
 * @param {Result[]} results The scene's. @param {string} variant @param {number} keyIndex @param {string} spanName
 * @param {"mean" | "max"} statistic
 */
function sweepChart(results, variant, keyIndex, spanName, statistic) {
  const held = pairsOf(variant);
  const points = results.flatMap((result) => {
    const [pairs, span] = [pairsOf(result.variant ?? ""), spanOf(result, spanName)];
    const isOnLine =
      pairs.length === held.length &&
      pairs.every(({ key, value }, i) => key === held[i].key && (i === keyIndex || value === held[i].value));
    return isOnLine && span && wasTimed(result)
      ? { preset: result.preset, value: pairs[keyIndex].value, span }
      : [];
  });
  const values = distinct(points.map(({ value }) => value));
  const isNumeric = values.every((value) => value.trim() !== "" && Number.isFinite(Number(value)));
  /** @param {string} value */
  const placeOf = (value) => (isNumeric ? Number(value) : values.indexOf(value));
  points.sort((a, b) => placeOf(a.value) - placeOf(b.value));
  const [from, to] = [Math.min, Math.max].map((pick) => pick(...values.map(placeOf)));
  const isLog = from > 0 && to > 30 * from;

  /** Only the mean has an interval. @param {Span} span @param {"low" | "high"} [end] */
  const figureOf = (span, end) => (statistic === "mean" ? meanOf(end ? span[end] : span) : worstOf(span));

  const { key } = held[keyIndex];
  return new TimePlot(`sweep-${keyIndex}-${statistic}`, `${statistic} by ${key}`, 230, (plot) => {
    const margin = (to - from) / 20 || 1;
    plot.x = isLog ? plot.across(from / 1.3, to * 1.3, true) : plot.across(from - margin, to + margin);
    const least = Math.min(...points.map(({ span }) => figureOf(span, "low")));
    plot.fitTimes(least, largest(points.map(({ span }) => figureOf(span, "high"))), isLog);
    plot.xAxis(values.map((value) => [placeOf(value), value]));
    plot.yAxis();
    for (const preset of distinct(points.map((point) => point.preset))) {
      /** @param {"low" | "high"} [end] */
      const trace = (end) =>
        points
          .filter((point) => point.preset === preset)
          .map(({ value, span }) => [plot.x.pixel(placeOf(value)), plot.y.pixel(figureOf(span, end))]);
      const [color, line] = [presetColor(preset), trace()];
      plot.band(trace("high"), trace("low"), color, 0.15);
      plot.line(line, { color, width: 1.75 });
      plot.dots(line, color, 3);
    }
    plot.budget();
  }).explain((place) => {
    const nearest = values.reduce((a, b) =>
      Math.abs(placeOf(b) - place) < Math.abs(placeOf(a) - place) ? b : a,
    );
    return [
      make("strong", {}, `${key}=${nearest}`),
      ...points
        .filter(({ value }) => value === nearest)
        .map(({ preset, span }) => tipRow(presetColor(preset), preset, `${wordMs(figureOf(span))} ms`)),
    ];
  });
}
