// Series across commits on one plot, with a place on the x axis for each job.

const TREND_HEIGHT = 210;
const LABEL_GAP = 84;
const MOST_DOTS = 60;

/** @param {string} metric @param {number} value */
const wordValue = (metric, value) => (metric === "work" ? wordCount(value) : `${wordMs(value)} ms`);

/** @param {Point} point */
const nameOf = (point) => wordCommit(point.commit) || `job ${point.job}`;

/** Where and since when the figure that decided a verdict was measured. @param {Trend} trend */
const wordGrounds = ({ span, creep, since_commit, since_job }) =>
  [span && `in ${span}`, creep && `creeping since ${wordCommit(since_commit) || `job ${since_job}`}`]
    .filter(Boolean)
    .join(", ");

/** @param {Point} point */
const wordVerdict = (point) =>
  `${point.verdict}${point.ratio > 0 ? `, ${wordChange(point.ratio)}` : ""} ${wordGrounds(point)}`.trim();

/** Presets may be many times apart, and a change in the quickest must still show. @param {Plot} plot @param {Point[]} points */
function fitValues(plot, points) {
  const timed = points.filter(({ runs }) => runs > 0);
  const most = largest(timed.map(({ value, high }) => Math.min(high, 1.5 * value)));
  const least = timed.reduce((value, point) => Math.min(value, point.value), most);
  const isLog = least > 0 && most > 12 * least;
  plot.y = new Scale(isLog ? least / 1.4 : 0, most * (isLog ? 1.8 : 1.18), plot.height - 24, 6, isLog);
}

/** A regression is a ring, and a scene that broke a cross on the axis, so that neither rests on colour alone.
 * @param {Plot} plot @param {Point} point @param {number} x @param {boolean} hasRoom For a label. */
function markRegression(plot, point, x, hasRoom) {
  if (!point.runs) {
    const y = plot.y.start - 7;
    for (const slope of [-4, 4])
      plot.line(
        [
          [x - 4, y - slope],
          [x + 4, y + slope],
        ],
        { color: "--broken", width: 2 },
      );
    return;
  }
  const y = plot.y.pixel(point.value);
  plot.dots([[x, y]], "--bad", 7);
  plot.dots([[x, y]], "--panel", 5);
  plot.dots([[x, y]], "--bad", 3);
  if (!hasRoom || !(point.ratio > 0)) return;
  // The curve is the whole scene's, so the label must say when the change is another.
  const change = wordChange(point.ratio);
  const full = point.span ? `${change} in ${point.span}` : point.creep ? `${change} creep` : change;
  const label = plot.pen.measureText(full).width < x - 9 ? full : change;
  plot.text(label, x - 9, Math.max(y - 10, 8), "right", "--bad");
}

/** @param {Plot} plot @param {Series[]} lines @param {Point[]} places @param {string} metric */
function paintTrend(plot, lines, places, metric) {
  plot.x = plot.across(-0.5, places.length - 0.5);
  fitValues(
    plot,
    lines.flatMap(({ points }) => points),
  );
  const stride = Math.ceil(LABEL_GAP / (plot.x.pixel(1) - plot.x.pixel(0)));
  plot.xAxis(
    places.flatMap((place, i) => ((places.length - 1 - i) % stride ? [] : [[i, nameOf(place).slice(0, 12)]])),
  );
  plot.yAxis(metric === "work" ? (tick) => tick.toLocaleString("en", { notation: "compact" }) : undefined);

  /** @param {Point} point */
  const xOf = (point) => plot.x.pixel(places.findIndex(({ job }) => job === point.job));
  for (const { preset, points } of lines) {
    /** @param {"value" | "low" | "high"} field */
    const trace = (field) =>
      points.filter(({ runs }) => runs > 0).map((point) => [xOf(point), plot.y.pixel(point[field])]);
    const color = presetColor(preset);
    plot.band(trace("high"), trace("low"), color, 0.14);
    plot.line(trace("value"), { color, width: 1.75 });
    plot.dots(trace("value"), color, points.length > MOST_DOTS ? 1.5 : 3);
  }
  /** @type {number[][]} */
  const labelled = [];
  for (const point of lines.flatMap(({ points }) => points.filter(({ regression }) => regression))) {
    const [x, y] = [xOf(point), plot.y.pixel(point.value)];
    const hasRoom = labelled.every(
      ([otherX, otherY]) => Math.abs(otherX - x) > 110 || Math.abs(otherY - y) > 13,
    );
    if (hasRoom) labelled.push([x, y]);
    markRegression(plot, point, x, hasRoom);
  }
}

/** @param {Series[]} lines @param {Point} place @param {string} metric @returns {Child[]} */
function describePlace(lines, place, metric) {
  const rows = lines.flatMap(({ preset, points }) =>
    points
      .filter(({ job }) => job === place.job)
      .flatMap((point) => [
        tipRow(presetColor(preset), preset, point.runs ? wordValue(metric, point.value) : "erred"),
        point.verdict !== "new" &&
          make("small", { class: "judged", "data-tone": toneOf(point) }, wordVerdict(point)),
      ]),
  );
  return [
    make("strong", {}, nameOf(place)),
    aside(place.label),
    aside(`job ${place.job}, ${wordTime(place.time)}`),
    make("div", {}, ...rows),
  ];
}

/** Pointing, or ← and →, gives a job's figures. A click, or Enter, opens the job.
 * @param {string} id @param {string} label @param {Series[]} lines @param {string} metric */
function trendChart(id, label, lines, metric) {
  const byJob = new Map(lines.flatMap(({ points }) => points.map((point) => [point.job, point])));
  const places = [...byJob.values()].sort((a, b) => a.job - b.job);
  let chosen = -1;
  const plot = new Plot(id, label, TREND_HEIGHT, () => {
    paintTrend(plot, lines, places, metric);
    if (chosen >= 0) plot.upright(plot.x.pixel(chosen), plot.y.end, plot.y.start, { color: "--faint" });
  });
  const { element } = plot;

  /** @param {number} index @param {number} [y] */
  function choose(index, y) {
    const box = element.getBoundingClientRect();
    chosen = clamp(Math.round(index), 0, places.length - 1);
    plot.draw();
    showTip(describePlace(lines, places[chosen], metric), box.left + plot.x.pixel(chosen), y ?? box.top + 20);
  }
  element.tabIndex = 0;
  element.setAttribute("aria-describedby", "tip");
  element.onpointermove = (event) => choose(plot.x.value(plot.pointerX(event)), event.clientY);
  element.onpointerleave = element.onblur = () => {
    chosen = -1;
    plot.draw();
    hideTip();
  };
  element.onclick = () => chosen >= 0 && (location.hash = linkTo({ job: places[chosen].job }));
  element.onkeydown = (event) => {
    if (event.key === "Enter") return element.click();
    const from = chosen < 0 ? places.length : chosen;
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: places.length }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    choose(to);
  };
  return element;
}
