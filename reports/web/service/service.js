// The frame of the service's page: its top, the token, and which view the address asks for.

const LOAD_POLL_MS = 1500;
/** The check writes to the server's disk, which a benchmark should seldom have to share. */
const HEALTH_POLL_MS = 30000;

/** These end the loops of the top, and of the view. */
let [topEnd, viewEnd] = [new AbortController(), new AbortController()];

/** @param {string} label @param {string} href @param {boolean} isCurrent @param {Child} [beside] */
const sidebarRow = (label, href, isCurrent, beside) =>
  make("a", { class: "row", href, "aria-current": String(isCurrent) }, oneLine("span", label), beside);

/** @param {"jobs" | "trends" | "scene"} current @param {string} trends Their link. @param {Child[]} scenes */
function showSidebar(current, trends = linkTo({ view: "trends" }), scenes = []) {
  update(byId("sidebar"), [
    sidebarRow("Jobs", "#", current === "jobs"),
    sidebarRow("Trends", trends, current === "trends"),
    scenes.length > 0 && make("div", { id: "scenes" }, ...scenes),
  ]);
}

/** @param {string} headline @param {Tone} tone @param {string} about */
function showTop(headline, tone, about) {
  document.title = `Rubble: ${headline}`;
  byId("top").dataset.tone = tone;
  update(byId("headline"), [headline]);
  update(byId("about"), [about]);
}

let isFailing = false;

/** @param {AbortSignal} signal */
const followHealth = (signal) =>
  keepUp(signal, async () => {
    await ask("healthz", { signal }).catch((error) => {
      isFailing = error.status === UNAVAILABLE;
      if (isFailing) throw new Refusal(error.status, `The server can take no job: ${error.message}.`);
    });
    isFailing = false;
    return HEALTH_POLL_MS;
  });

/** @param {AbortSignal} signal */
const followLoad = (signal) =>
  keepUp(signal, async () => {
    /** @type {Service} */
    const { rubble, running, queued, workers } = await ask("v1", { signal }).catch((error) => {
      if (!signal.aborted) showTop("No answer", "bad", "What is shown may be out of date.");
      throw error;
    });
    const load = [running && `${running} running`, queued && `${queued} queued`].filter(Boolean).join(", ");
    showTop(
      isFailing ? "Failing" : load || "Idle",
      isFailing ? "bad" : load ? "notice" : "good",
      `rubble ${rubble} at ${location.host} · ${counted(workers, "job")} at a time`,
    );
    return LOAD_POLL_MS;
  });

/** @param {boolean} isLocked */
function showGate(isLocked) {
  byId("gate").hidden = !isLocked;
  byId("main").hidden = byId("sidebar").hidden = isLocked;
  byId("forget").hidden = !sessionStorage.getItem(TOKEN_KEY);
}

function askForToken() {
  topEnd.abort();
  viewEnd.abort();
  byId("refusal").hidden = !sessionStorage.getItem(TOKEN_KEY);
  sessionStorage.removeItem(TOKEN_KEY);
  fill(byId("main"), []);
  showTop("Locked", "quiet", location.host);
  showGate(true);
  byId("token").focus();
}

let placeOnShow = "";

function showAddress() {
  if (topEnd.signal.aborted) return;
  viewEnd.abort();
  viewEnd = new AbortController();
  hideTip();
  const { view, job, scene } = asked();
  const place = JSON.stringify([view, job, scene]);
  if (place !== placeOnShow) {
    Plot.forgetAll();
    fill(byId("main"), [remark("Loading…")]);
  }
  placeOnShow = place;
  if (view !== "trends" || !document.getElementById("scenes"))
    showSidebar(view === "trends" ? "trends" : "jobs");
  if (view === "trends") followTrends(viewEnd.signal);
  else if (job) followJob(viewEnd.signal, job);
  else followJobs(viewEnd.signal);
}

function start() {
  topEnd = new AbortController();
  showGate(false);
  followLoad(topEnd.signal);
  showAddress();
}

byId("gate").onsubmit = (event) => {
  event.preventDefault();
  const field = /** @type {HTMLInputElement} */ (byId("token"));
  // A header cannot hold other characters, so no token has them.
  sessionStorage.setItem(TOKEN_KEY, field.value.trim().replace(/[^ -~]/g, "?"));
  field.value = "";
  start();
};
byId("forget").onclick = () => {
  sessionStorage.removeItem(TOKEN_KEY);
  location.reload();
};
addEventListener("hashchange", showAddress);
followTheme();
followHealth(new AbortController().signal);
start();
