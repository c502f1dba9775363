// The history of benchmarks: all scenes of a project's branch, or one scene preset by preset.

const TRENDS_POLL_MS = 10000;
const MOST_REGRESSIONS = 8;
const metricLabels = { mean: "mean", p95: "p95", p99: "p99", max: "max", cpu: "cpu", work: "work" };

/** @typedef {{series: Series, point: Point, others?: string[]}} Reading `others` are presets that it stands for too. */

/** In the order in which they first come. @template T @param {T[]} all @param {(item: T) => unknown[]} keyOf */
function groupsOf(all, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of all) {
    const key = JSON.stringify(keyOf(item));
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return [...groups.values()];
}

/** @param {Series[]} lines @returns {Reading[]} The newest first. */
const readingsOf = (lines) =>
  lines
    .flatMap((series) => series.points.map((point) => ({ series, point })))
    .sort((a, b) => b.point.job - a.point.job);

/** The verdict of a regression in the newest point of any of them. @param {Series[]} lines */
function latestTrouble(lines) {
  const point = lines.map(({ points }) => points[points.length - 1]).find(({ regression }) => regression);
  return point && trendBadge(point);
}

/** Without the default that every job has. @param {Series} series */
const caseOf = ({ variant, options }) => `${variant} ${options.replace(/^--threads 1( |$)/, "")}`.trim();

/** @param {Series} history @param {string} [scene] */
const linkToTrend = ({ project, branch }, scene) =>
  linkTo({ view: "trends", project, branch, scene, metric: asked().metric });

/** The two figures that decided its verdict. @param {Point} point */
function wordFigures({ metric, since_job, old_value, new_value, span }) {
  if (span && !new_value) return "";
  const old = metric === "work" ? wordCount(old_value) : wordMs(old_value);
  return `${since_job ? `${old} → ` : ""}${wordValue(metric, new_value)}`;
}

/** @param {string} id @param {Reading[]} readings @param {string} metric @param {boolean} namesSeries */
function readingsTable(id, readings, metric, namesSeries) {
  /** @type {Column<Reading>[]} */
  const columns = [
    {
      title: "scene",
      isText: true,
      cell: ({ series, others }) =>
        namesSeries && [
          make(
            "a",
            { href: linkToTrend(series, series.scene) },
            oneLine("span", `${series.scene}/${series.preset}`),
          ),
          oneLine(
            "small",
            [others?.length && `also ${others.join(", ")}`, caseOf(series)].filter(Boolean).join(" · "),
          ),
        ],
    },
    {
      title: "verdict",
      isText: true,
      cell: ({ point }) => [trendBadge(point), aside(point.remark)],
    },
    {
      title: "change",
      cell: ({ point }) => [point.ratio > 0 && wordChange(point.ratio), aside(wordGrounds(point))],
    },
    {
      title: metric,
      cell: ({ point }) =>
        point.runs > 0 && [
          wordFigures(point),
          aside(point.span ? `whole scene ${wordValue(metric, point.value)}` : counted(point.runs, "run")),
        ],
    },
    {
      title: "commit",
      isText: true,
      cell: ({ point }) => [
        make("a", { href: linkTo({ job: point.job }) }, oneLine("code", nameOf(point))),
        oneLine("small", point.label),
      ],
    },
    { title: "when", cell: ({ point }) => wordTime(point.time) },
    {
      title: "",
      cell: ({ point }) =>
        point.report &&
        make(
          "a",
          { class: "action", href: ownAddress(point.report), "aria-label": `Report of job ${point.job}` },
          "Report",
        ),
    },
  ];
  return table(id, columns, readings);
}

/** A row for each scene and job, with its worst preset. @param {Series[]} lines @param {string} metric */
function regressionsPanel(lines, metric) {
  const all = readingsOf(lines).filter(({ point }) => point.regression);
  const found = groupsOf(all, ({ series, point }) => [
    point.job,
    point.verdict,
    series.scene,
    caseOf(series),
  ]).map((group) => {
    const worst = group.reduce((a, b) => (b.point.ratio > a.point.ratio ? b : a));
    return { ...worst, others: group.filter((other) => other !== worst).map(({ series }) => series.preset) };
  });
  if (!found.length) return undefined;
  const note = found.length > MOST_REGRESSIONS && `the newest ${MOST_REGRESSIONS} of ${found.length}`;
  return panel(
    "regressions",
    "Regressions",
    [remark(note)],
    readingsTable("regressions", found.slice(0, MOST_REGRESSIONS), metric, true),
  );
}

/** No ring does not mean all is well, where the runs could not tell. @param {Series[]} lines */
function doubtsOf(lines) {
  const judged = readingsOf(lines).filter(({ point }) => point.verdict !== "new");
  const doubts = judged.filter(({ point }) => point.verdict === "inconclusive");
  if (!doubts.length) return undefined;
  const cause = doubts[0].point.remark.split("; ")[0];
  const share = `Inconclusive: ${doubts.length} of ${counted(judged.length, "comparison")}`;
  return make(
    "p",
    { id: "doubts", class: "warning" },
    cause ? `${share}. The newest: ${cause}.` : `${share}.`,
  );
}

/** @param {Series[]} lines Of one history. @param {string} metric */
function allScenesView(lines, metric) {
  const charts = groupsOf(lines, (series) => [series.scene, series.variant, series.options]).map(
    (group, i) => {
      const { scene } = group[0];
      const legend = make(
        "div",
        { class: "legend tools" },
        ...group.map(({ preset }) => make("span", {}, swatch(presetColor(preset)), preset)),
      );
      const box = panel(
        `trend-${i}`,
        "",
        [remark(caseOf(group[0])), latestTrouble(group), legend],
        trendChart(`trend-${i}`, `${metric} of ${scene} across commits`, group, metric),
      );
      box.querySelector("h3")?.append(make("a", { href: linkToTrend(group[0], scene) }, scene));
      return box;
    },
  );
  return [regressionsPanel(lines, metric), make("div", { id: "charts" }, ...charts)];
}

/** @param {Series[]} lines Of one scene. @param {string} metric */
const sceneView = (lines, metric) =>
  lines.map((series, i) =>
    panel(
      `trend-${i}`,
      series.preset,
      [remark(caseOf(series)), latestTrouble([series])],
      trendChart(
        `trend-${i}`,
        `${metric} of ${series.scene}/${series.preset} across commits`,
        [series],
        metric,
      ),
      make(
        "details",
        { id: `points-${i}` },
        make("summary", { id: `open-points-${i}` }, counted(series.points.length, "benchmark")),
        readingsTable(`readings-${i}`, readingsOf([series]), metric, false),
      ),
    ),
  );

/** @param {Series[][]} histories @param {Series[] | undefined} chosen */
function historyChooser(histories, chosen) {
  if (chosen && histories.length < 2) return remark(wordHistory(chosen[0]));
  const menu = make(
    "select",
    { id: "history", "aria-label": "Project and branch" },
    ...histories.map(([first]) => make("option", {}, wordHistory(first) || "no project")),
  );
  menu.selectedIndex = chosen ? histories.indexOf(chosen) : -1;
  menu.onchange = () => (location.hash = linkToTrend(histories[menu.selectedIndex][0]));
  return menu;
}

/** The one that the address names. Where that leaves a choice, the newest, of the main branches if there are any.
 * @param {Series[][]} histories @returns {Series[] | undefined} */
function chooseHistory(histories) {
  const { project = "", branch = "" } = asked();
  const named = histories.find(([first]) => first.project === project && first.branch === branch);
  const fitting = histories.filter(
    ([first]) => (!project || first.project === project) && (!branch || first.branch === branch),
  );
  const main = fitting.filter(([first]) => ["main", "master"].includes(first.branch));
  /** @param {Series[]} lines */
  const newest = (lines) => readingsOf(lines)[0].point.job;
  return named ?? (main.length ? main : fitting).sort((a, b) => newest(b) - newest(a))[0];
}

/** @param {Series} series */
function presetRank({ preset }) {
  const index = ["off", "low", "medium", "high", "ultra"].indexOf(preset);
  return index < 0 ? Number.MAX_SAFE_INTEGER : index;
}

/** All histories by their newest points, the whole of the chosen one, and the verdict on what is to be shown.
 * @param {AbortSignal} signal @param {string} metric */
async function askForTrends(signal, metric) {
  /** @param {Record<string, string>} query @returns {Promise<Trends>} */
  const trendsOf = (query) => ask(`v1/trends?${new URLSearchParams(query)}`, { signal });
  const all = await trendsOf({ limit: "1" });
  const histories = groupsOf(all.series, (series) => [series.project, series.branch]);
  const chosen = chooseHistory(histories);
  if (!chosen) return { histories, history: [] };
  const query = { metric, project: chosen[0].project, branch: chosen[0].branch };
  const whole = await trendsOf(query);
  const { scene } = asked();
  const { latest, latest_job } = scene ? await trendsOf({ ...query, scene, limit: "1" }) : whole;
  return { histories, chosen, history: whole.series, latest, latest_job };
}

/** @param {Trend} latest @param {number | undefined} job @param {Series[]} lines */
function verdictPanel(latest, job, lines) {
  const point = readingsOf(lines).find((reading) => reading.point.job === job)?.point;
  return make(
    "section",
    { id: "latest", class: "panel", "data-tone": toneOf(latest) },
    make("strong", {}, latest.summary),
    point &&
      make(
        "p",
        { class: "faint" },
        "The newest benchmark: ",
        make("a", { href: linkTo({ job }) }, nameOf(point)),
        ` ${point.label}`,
      ),
  );
}

/** @param {string} name @param {Child} chooser @param {Child} advice */
const noTrendView = (name, chooser, advice) => [
  viewTop("Trends", chooser),
  emptiness(`No benchmarks of ${name}`, make("p", {}, advice)),
];

/** @param {Awaited<ReturnType<typeof askForTrends>>} trends @param {string} metric */
function trendsView({ histories, chosen, history, latest, latest_job }, metric) {
  if (!histories.length) {
    const advice = make("p", {}, "Each bench job adds a point to the trend of its scenes and presets.");
    return [viewTop("Trends"), emptiness("No benchmarks yet", advice, exampleCommand("bench scenes"))];
  }
  const { project = "", branch = "", scene: sceneName } = asked();
  if (!history.length) {
    showSidebar("trends");
    const advice = "Choose another project and branch above.";
    return noTrendView(wordHistory({ project, branch }), historyChooser(histories, undefined), advice);
  }
  const scenes = groupsOf(history, (series) => [series.scene]).map((lines) =>
    lines.sort((a, b) => presetRank(a) - presetRank(b)),
  );
  const scene = scenes.find(([first]) => first.scene === sceneName);
  showSidebar(
    scene ? "scene" : "trends",
    linkToTrend(history[0]),
    scenes.map((lines) =>
      sidebarRow(
        lines[0].scene,
        linkToTrend(lines[0], lines[0].scene),
        lines === scene,
        latestTrouble(lines),
      ),
    ),
  );
  if (sceneName && !scene) {
    const advice = make("a", { href: linkToTrend(history[0]) }, "Show all scenes");
    return noTrendView(sceneName, historyChooser(histories, chosen), advice);
  }
  return [
    viewTop(
      scene ? scene[0].scene : "Trends",
      historyChooser(histories, chosen),
      make("div", { class: "tools" }, chooser("metric", metricLabels)),
    ),
    latest && verdictPanel(latest, latest_job, scene ?? history),
    doubtsOf(scene ?? history),
    ...(scene ? sceneView(scene, metric) : allScenesView(scenes.flat(), metric)),
    remark(
      "A point is the median of a job's runs over the whole scene, and the band spans them all. A ring marks one that is slower, as a whole or in a span, in one step or by creeping. A cross marks a scene that stopped running.",
    ),
  ];
}

/** Plots cannot be updated in place, so the view is made anew, and only when there is news. @param {AbortSignal} signal */
function followTrends(signal) {
  const metric = Object.hasOwn(metricLabels, asked().metric) ? asked().metric : "mean";
  let shown = "";
  return keepUp(signal, async () => {
    const trends = await askForTrends(signal, metric);
    if (shown === JSON.stringify(trends)) return TRENDS_POLL_MS;
    shown = JSON.stringify(trends);
    const main = byId("main");
    const [focused, top] = [document.activeElement?.id, main.scrollTop];
    const opened = [...main.querySelectorAll("details[open]")].map(({ id }) => id);
    Plot.forgetAll();
    fill(main, trendsView(trends, metric));
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    main.scrollTop = top;
    return TRENDS_POLL_MS;
  });
}
