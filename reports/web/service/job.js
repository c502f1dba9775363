// One job: what it is, what it prints as it runs, and what it wrote.

const [WAIT_S, OUTPUT_POLL_MS] = [20, 150];
const MOST_OUTPUT_CHARACTERS = 200000;
const [MOST_PICTURES, MOST_FILES] = [12, 300];

/** @typedef {{stream: string, text: string}} Piece */
/** @typedef {{path: string, size: number}} JobFile */

/** Joins pieces of one stream, and keeps only the end of a long output. @param {Piece[]} pieces @param {Piece[]} more */
function addOutput(pieces, more) {
  for (const piece of more) {
    const last = pieces.at(-1);
    if (last?.stream === piece.stream) last.text += piece.text;
    else pieces.push(piece);
  }
  let excess = pieces.reduce((sum, { text }) => sum + text.length, 0) - MOST_OUTPUT_CHARACTERS;
  if (excess <= 0) return;
  while (pieces[0].text.length <= excess) excess -= pieces.splice(0, 1)[0].text.length;
  pieces[0].text = pieces[0].text.slice(excess);
  pieces.unshift({ stream: "note", text: "(The start is left out.)\n" });
}

/** @param {Job} job @param {Piece[]} pieces */
function outputPanel(job, pieces) {
  const spans = pieces.map(({ stream, text }) =>
    make("span", { class: stream }, text.replace(/\x1b\[[\d;]*m/g, "")),
  );
  return panel(
    "output",
    "Output",
    [],
    spans.length
      ? make("pre", { id: "output", tabindex: "0", "aria-label": "Output" }, ...spans)
      : remark(isOpen(job) ? "Nothing yet." : "It printed nothing."),
  );
}

/** @param {Job} job */
function trendLinkOf({ project, branch, trend }) {
  if (!trend) return undefined;
  const href = linkTo({ view: "trends", project, branch, scene: trend.scene, metric: trend.metric });
  return make(
    "a",
    { id: "trend", href },
    trend.regression ? `${trend.metric} of ${trend.scene}` : trend.summary,
  );
}

/** @param {Job} job */
function factsPanel(job) {
  const facts = {
    Command: make("code", {}, `rubble ${commandOf(job)}`),
    History: wordHistory(job),
    Trend: trendLinkOf(job),
    Commit: job.commit && make("code", {}, job.commit),
    Label: job.label,
    Submitted: wordTime(job.submitted),
    [job.ended ? "Took" : "Running for"]: durationOf(job),
    Attempt: job.attempt > 1 && `${job.attempt}, since the server was stopped while it ran`,
    "Exit status": !isOpen(job) && `${job.exit_status ?? 0}`,
  };
  const rows = Object.entries(facts).flatMap(([name, value]) =>
    value ? [make("dt", {}, name), make("dd", {}, value)] : [],
  );
  return make(
    "section",
    { id: "facts", class: "panel" },
    make("div", { class: "news" }, ...newsOf(job)),
    make("dl", {}, ...rows),
  );
}

/** @param {number} bytes */
const wordSize = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

/** A report shows its own pictures. @param {Job} job @param {JobFile[]} files */
function filesPanel(job, files) {
  const pictures = job.report
    ? []
    : files.filter(({ path }) => path.endsWith(".png")).slice(0, MOST_PICTURES);
  /** @param {string} path @param {Child} content */
  const link = (path, content) => make("a", { href: jobFile(job, path) }, content);
  return panel(
    "files",
    counted(files.length, "file"),
    [],
    pictures.length > 0 &&
      make(
        "div",
        { id: "pictures" },
        ...pictures.map(({ path }) => link(path, make("img", { src: jobFile(job, path), alt: path }))),
      ),
    make(
      "ul",
      { id: "files" },
      ...files
        .slice(0, MOST_FILES)
        .map(({ path, size }) => make("li", {}, link(path, path), aside(wordSize(size)))),
    ),
    remark(files.length > MOST_FILES && `and ${files.length - MOST_FILES} more`),
  );
}

/** The output stays at its end, unless the reader has scrolled away. @param {Job} job @param {Piece[]} pieces @param {JobFile[]} files */
function showJob(job, pieces, files) {
  const before = document.getElementById("output");
  const isAtEnd = !before || before.scrollTop + before.clientHeight >= before.scrollHeight - 2;
  update(byId("main"), [
    viewTop(`Job ${job.id}`, stateBadge(job), make("div", { class: "tools" }, actionOf(job))),
    factsPanel(job),
    outputPanel(job, pieces),
    files.length > 0 && filesPanel(job, files),
  ]);
  const output = document.getElementById("output");
  if (isAtEnd) output?.scrollTo(0, output.scrollHeight);
}

/** @param {string} id */
function showMissingJob(id) {
  update(byId("main"), [
    emptiness(
      `There is no job ${id}`,
      make("p", {}, "The server drops the oldest jobs to make room. Their benchmark history stays."),
      make("p", {}, make("a", { href: "#" }, "Show all jobs")),
    ),
  ]);
}

/** @param {AbortSignal} signal @param {string} id */
function followJob(signal, id) {
  if (!/^\d{1,9}$/.test(id)) return showMissingJob(id);
  /** @type {Piece[]} */
  let pieces = [];
  let place = { from: 0, attempt: 0, wait: 0 };
  return keepUp(signal, async () => {
    /** @type {{job: Job, output: Piece[], next: number, done: boolean} | undefined} */
    const reply = await ask(`v1/jobs/${id}/output?${queryOf(place)}`, { signal }).catch((error) => {
      if (error.status !== NOT_FOUND) throw error;
    });
    if (!reply) return void showMissingJob(id);
    const { job, output, next, done } = reply;
    if (job.attempt !== place.attempt) pieces = [];
    addOutput(pieces, output);
    place = { from: next, attempt: job.attempt, wait: WAIT_S };
    const hasFiles = done && job.state === "finished";
    showJob(job, pieces, hasFiles ? (await ask(`v1/jobs/${id}/files`, { signal })).files : []);
    return done ? undefined : OUTPUT_POLL_MS;
  });
}
