// The verdicts of --against.

/** A change with its interval, over the band in which changes do not count. @param {Verdict} entry @param {number} reach */
function changeBar(entry, reach) {
  /** @param {number} ratio */
  const place = (ratio) => 0.5 + Math.log(ratio) / (2 * reach);
  /** @param {string} name @param {number} low @param {number} high */
  const stretch = (name, low, high) =>
    make("i", { class: name, style: `left: ${percent(place(low))}; right: ${percent(1 - place(high))}` });
  const threshold = 1 + (bench.against?.threshold_percent ?? 0) / 100;
  return make(
    "div",
    { class: "change", "data-tone": verdictTones[entry.verdict] },
    stretch("threshold", 1 / threshold, threshold),
    entry.confidence > 0 && stretch("interval", entry.ratio_low, entry.ratio_high),
    stretch("estimate", entry.ratio, entry.ratio),
  );
}

/** A check that ran before and no longer does. @param {Verdict} entry */
const isMissed = (entry) => entry.verdict === "gone" && entry.old_runs > 0;

/** @param {Verdict[]} entries */
function verdictTable(entries) {
  const order = Object.keys(verdictTones);
  /** @param {Verdict} entry */
  const rank = (entry) => (isMissed(entry) ? order.indexOf("slower") : order.indexOf(entry.verdict));
  const isWork = bench.against?.metric === "work";
  const ratios = entries
    .flatMap((entry) => [entry.ratio, entry.ratio_low, entry.ratio_high])
    .filter((ratio) => ratio > 0);
  const threshold = Math.log1p((bench.against?.threshold_percent ?? 0) / 100);
  const reach =
    1.1 *
    clamp(
      largest(ratios.map((ratio) => Math.abs(Math.log(ratio)))),
      2 * threshold + 0.01,
      Math.log(4) + threshold,
    );
  /** @param {number} value @param {number} runs */
  const figure = (value, runs) =>
    runs > 0 && (isWork ? wordCount(value) : [`${wordMs(value)} ms`, aside(counted(runs, "run"))]);
  /** @param {Verdict} entry */
  const isTested = (entry) => !isWork && entry.confidence > 0 && !entry.by_threshold;

  return table(
    "verdicts",
    [
      {
        title: "",
        isText: true,
        cell: (entry) => make(entry.verdict === "gone" ? "b" : "a", { href: linkTo(entry) }, entry.name),
      },
      {
        title: "verdict",
        isText: true,
        cell: (entry) => [
          entry.accepted
            ? badge(`${entry.verdict}, accepted`, "notice")
            : badge(entry.verdict, isMissed(entry) ? "bad" : verdictTones[entry.verdict]),
          aside(entry.remark),
        ],
      },
      { title: "old", cell: (entry) => figure(entry.old_value, entry.old_runs) },
      { title: "new", cell: (entry) => figure(entry.new_value, entry.new_runs) },
      {
        title: "change",
        cell: (entry) =>
          entry.ratio > 0 && [
            wordChange(entry.ratio),
            aside(isTested(entry) && `${wordChange(entry.ratio_low)} to ${wordChange(entry.ratio_high)}`),
          ],
      },
      { title: "← faster · slower →", cell: (entry) => entry.ratio > 0 && changeBar(entry, reach) },
      {
        title: "p",
        help: "Corrected for the number of comparisons",
        cell: (entry) => isTested(entry) && (entry.p_value < 0.001 ? "<0.001" : entry.p_value.toFixed(3)),
      },
    ],
    [...entries].sort((a, b) => rank(a) - rank(b) || b.ratio - a.ratio),
  );
}

/** @param {Verdict[]} entries */
function verdictPanel(entries) {
  if (!bench.against || !entries.length) return undefined;
  const { metric, threshold_percent, differences } = bench.against;
  return panel(
    "verdicts",
    "Old and new",
    [remark(`By ${metric}. A change counts from ${threshold_percent}%, past the grey band.`)],
    verdictTable(entries),
    ...differences.map(remark),
  );
}
