// The list of jobs, and what it shares with the view of one.

const JOBS_A_PAGE = 50;
const [BUSY_POLL_MS, IDLE_POLL_MS] = [700, 2500];

/** The API's "failed" is a job that the service ended, which is not a check that failed. */
const stateLabels = {
  "": "All",
  queued: "Queued",
  running: "Running",
  finished: "Finished",
  cancelled: "Cancelled",
  failed: "Aborted",
};
const commandLabels = { "": "Any", run: "run", test: "test", bench: "bench" };

/** @param {Trend} trend @returns {Tone} */
const toneOf = ({ verdict }) => (verdict === "gone" ? "bad" : verdictTones[verdict]);

/** @param {Trend} trend */
const trendBadge = (trend) => badge(trend.verdict, toneOf(trend));

/** @param {Job} job */
function stateBadge(job) {
  if (job.state === "running") return make("span", { class: "badge running" }, "running");
  if (job.state === "failed") return badge("aborted", "broken");
  if (job.state !== "finished") return badge(job.state, "quiet");
  if (!job.exit_status) return job.trend?.regression ? trendBadge(job.trend) : badge("passed", "good");
  return job.exit_status === 1 ? badge("failed", "bad") : badge("error", "broken");
}

/** As a shell would take it. @param {string[]} words */
const wordShell = (words) =>
  words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");

/** @param {Job} job */
const commandOf = (job) => wordShell([job.command, ...job.arguments]);

/** @param {Job} job */
function durationOf(job) {
  if (!job.started || job.state === "queued") return "";
  return wordDuration(((job.ended ? Date.parse(job.ended) : Date.now()) - Date.parse(job.started)) / 1000);
}

/** How it is getting on, or how it ended. @param {Job} job @returns {Child[]} */
function newsOf(job) {
  if (job.state === "queued")
    return [
      make("span", { class: "faint" }, job.ahead ? `${counted(job.ahead, "job")} ahead` : "next to start"),
    ];
  if (job.state === "cancelled") return [];
  if (job.state !== "running") return [make("span", { class: "verdict" }, job.message || job.summary)];
  const { label, fraction } = job.progress?.label ? job.progress : { label: "working", fraction: NaN };
  const isKnown = fraction >= 0;
  return [
    make("progress", { "aria-label": `Job ${job.id}: ${label}`, ...(isKnown && { value: `${fraction}` }) }),
    oneLine(
      "small",
      `${label}${isKnown ? `, ${Math.floor(100 * fraction)}%` : ""}${job.attempt > 1 ? ` (attempt ${job.attempt})` : ""}`,
    ),
  ];
}

/** @param {Job} job */
function offerToCancel(job) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("confirm"));
  byId("confirm-title").textContent = `Cancel job ${job.id}?`;
  byId("confirm-command").textContent = commandOf(job);
  dialog.returnValue = "";
  dialog.onclose = async () => {
    if (dialog.returnValue !== "cancel") return;
    document.getElementById(`open-${job.id}`)?.focus(); // The button that had the focus is about to go.
    await ask(`v1/jobs/${job.id}/cancel`, { method: "POST" }).then(
      () => toast(`Job ${job.id} is cancelled`),
      (error) => toast(`Job ${job.id} was not cancelled: ${error.message}`),
    );
    refresh();
  };
  dialog.showModal();
}

/** @param {Job} job */
function actionOf(job) {
  if (isOpen(job))
    return button("Cancel", () => offerToCancel(job), { "aria-label": `Cancel job ${job.id}` });
  return (
    job.report &&
    make(
      "a",
      { class: "action", href: jobFile(job, job.report), "aria-label": `Report of job ${job.id}` },
      "Report",
    )
  );
}

/** @param {Job} job */
function jobRow(job) {
  /** @param {string} name @param {Child[]} content */
  const cell = (name, ...content) => make("div", { class: name }, ...content);
  const source = [wordHistory(job), wordCommit(job.commit), job.label].filter(Boolean).join(" · ");
  return make(
    "li",
    { id: `job-${job.id}`, class: "job" },
    cell("number", `#${job.id}`),
    cell("state", stateBadge(job)),
    cell(
      "what",
      make("a", { id: `open-${job.id}`, href: linkTo({ job: job.id }) }, oneLine("code", commandOf(job))),
      oneLine("small", source),
    ),
    cell("news", ...newsOf(job), aside(job.trend?.verdict === "inconclusive" && job.trend.summary)),
    cell("when", make("time", { datetime: job.submitted }, wordTime(job.submitted)), aside(durationOf(job))),
    cell("act", actionOf(job)),
  );
}

/** @param {Job[]} jobs @param {boolean} hasOlder */
function jobsView(jobs, hasOlder) {
  const { state, command, before } = asked();
  const nothing =
    state || command || before
      ? emptiness("No job matches", make("p", {}, make("a", { href: "#" }, "Show all jobs")))
      : emptiness(
          "No jobs yet",
          make("p", {}, "Add --server to run, test or bench, and the job runs here."),
          exampleCommand("test scenes"),
        );
  return [
    viewTop(
      "Jobs",
      make("div", { class: "tools" }, chooser("state", stateLabels), chooser("command", commandLabels)),
    ),
    jobs.length ? make("ul", { id: "jobs", class: "panel" }, ...jobs.map(jobRow)) : nothing,
    make(
      "footer",
      {},
      make("span", {}, before && make("a", { href: linkTo({ state, command }) }, "← Newest")),
      hasOlder && make("a", { href: linkTo({ state, command, before: jobs.at(-1)?.id }) }, "Older →"),
    ),
  ];
}

/** @param {AbortSignal} signal */
function followJobs(signal) {
  const { state, command, before } = asked();
  const query = queryOf({
    state: Object.hasOwn(stateLabels, state) ? state : "",
    command: Object.hasOwn(commandLabels, command) ? command : "",
    before: parseInt(before),
    limit: JOBS_A_PAGE,
  });
  return keepUp(signal, async () => {
    /** @type {{jobs: Job[], more: boolean}} */
    const { jobs, more } = await ask(`v1/jobs?${query}`, { signal });
    update(byId("main"), jobsView(jobs, more));
    return jobs.some(isOpen) ? BUSY_POLL_MS : IDLE_POLL_MS;
  });
}
