// Which scene, variant, span and preset are on show. The address holds the choice.

const MOST_SERIES = 12;

const scenes = distinct(bench.results.map(({ scene }) => scene));

/** The timeline on show, and what it is of. @type {{timeline: Timeline, address: Address} | undefined} */
let current;

/** @param {Result} result @returns {Series[]} */
function seriesOf(result) {
  const curve = curveOf(result);
  return curve ? [{ label: result.preset, color: result.color, result, curve }] : [];
}

/** The same preset in the old build. @param {Series} series @returns {Series[]} */
function oldSeriesOf(series) {
  const curve = curveOf(series.result, true);
  return curve ? [{ ...series, label: `${series.label}, old`, color: "--ink", curve, dash: [4, 3] }] : [];
}

/** Those of other scenes, each renamed so that it can stand among this one's presets. @param {Case} shown */
const capturesFor = ({ scene, variant }) =>
  bench.results
    .filter((result) => result.captured && result.scene !== scene)
    .map((result) => ({
      ...result,
      scene,
      variant,
      preset: `${result.scene}: ${result.preset}`,
      color: "--ink",
    }));

/** @param {Result[]} captures @param {Address} address */
function captureChooser(captures, address) {
  const options = captures.map(({ preset }) => make("option", { value: preset }, preset));
  const menu = make(
    "select",
    { id: "beside", "aria-label": "Beside a capture" },
    make("option", { value: "" }, "Beside a capture…"),
    ...options,
  );
  menu.value = address.beside ?? "";
  menu.onchange = () => location.assign(linkTo({ ...address, beside: menu.value }));
  return captures.length > 0 && menu;
}

/** @param {"variant" | "span"} key @param {string[]} values @param {Address} address */
function chooser(key, values, address) {
  const choices = values.map((value) =>
    button(value || "whole scene", () => location.assign(linkTo({ ...address, [key]: value })), {
      "aria-pressed": String(value === address[key]),
    }),
  );
  return (
    values.length > 1 &&
    make("div", { id: `${key}s`, class: "joined", role: "group", "aria-label": key }, ...choices)
  );
}

/** @param {Result[]} results @param {Result} chosen @param {Address} address */
function detailsOf(results, chosen, address) {
  const longest = [...results].sort((a, b) => b.frames - a.frames).slice(0, MOST_SERIES);
  const series = results.filter((result) => result === chosen || longest.includes(result)).flatMap(seriesOf);
  const lead = series.find(({ result }) => result === chosen);
  const before = current;
  current = undefined;
  if (!lead) return [];
  series.push(...oldSeriesOf(lead));

  const timeline = new Timeline(series, lead);
  const spanName = address.span ?? "";
  const span = spanOf(chosen, spanName) ?? chosen;
  const staysPut = before && before.address.scene === address.scene && before.address.span === address.span;
  // Presets and variants are best compared at the same moment. Captures have no moment in common.
  if (staysPut && !chosen.captured) timeline.show(before.timeline.view[0], before.timeline.view[1]);
  else if (span !== chosen) timeline.centre((span.from_s + span.to_s) / 2, 1.1 * (span.to_s - span.from_s));
  else timeline.show(0, chosen.to_s);
  current = { timeline, address };

  const spikes = spikeTable(span, chosen.color, (spike) => timeline.reveal(spike.time_s));
  return [
    timeline.element,
    pair(
      span.worst_frames.length > 0 && panel("worst-frames", `Worst frames of ${chosen.preset}`, [], spikes),
      phasePanel(results, spanName),
    ),
    distributionPanels(samplesOf(series, spanName)),
  ];
}

/** @param {string} scene @param {URLSearchParams} asked */
function sceneView(scene, asked) {
  /** @param {string} key @param {string[]} values */
  const choose = (key, values) => values.find((value) => value === asked.get(key)) ?? values[0];
  const variants = distinct(
    bench.results.filter((result) => result.scene === scene).map((result) => result.variant ?? ""),
  );
  const variant = choose("variant", variants);
  const [own, captures] = [resultsOf({ scene, variant }), capturesFor({ scene, variant })];
  const beside = captures.find(({ preset }) => preset === asked.get("beside"));
  const results = beside ? [...own, beside] : own;
  const spans = distinct(["", ...results.flatMap((result) => result.spans.map(({ name }) => name ?? ""))]);
  const timed = results.filter(wasTimed).sort((a, b) => b.frames - a.frames);
  /** @param {string | null | undefined} name */
  const named = (name) => timed.find(({ preset }) => preset === name);
  const chosen = named(asked.get("preset")) ?? named(bestPresetOf(results[0])) ?? timed[0] ?? results[0];

  const address = {
    scene,
    variant,
    span: choose("span", spans),
    preset: chosen.preset,
    beside: beside?.preset,
  };
  return [
    make(
      "header",
      { id: "scene-top" },
      make("h2", {}, scene),
      ...findingsOf(own),
      make(
        "div",
        { class: "tools" },
        captureChooser(captures, address),
        chooser("variant", variants, address),
        chooser("span", spans, address),
      ),
    ),
    verdictPanel(
      bench.against?.entries.filter(
        (entry) => sameCase(entry, address) || (scenes.length === 1 && entry.scene !== scene),
      ) ?? [],
    ),
    presetPanel(results, address),
    ...sweepPanels(address, address.span),
    ...detailsOf(results, chosen, address),
    shotPanel(results),
  ];
}

function overview() {
  current = undefined;

  return [
    verdictPanel(bench.against?.entries ?? []),
    cases.length > 0 && make("section", { class: "panel" }, sceneTable()),
  ];
}

/** @param {string} scene */
function sidebarRow(scene) {
  const results = bench.results.filter((result) => result.scene === scene);
  const isSlower = bench.against?.entries.some(
    (entry) => entry.scene === scene && entry.verdict === "slower",
  );
  const trouble = results.find(({ status }) => status !== "passed")?.status ?? (isSlower && "slower");
  const best = results[0].variant
    ? "sweep"
    : (bestPresetOf(results[0]) ?? (results[0].captured && "capture"));
  return make(
    "a",
    { class: "row", href: linkTo({ scene }) },
    make("span", {}, scene),
    trouble
      ? badge(trouble, "bad")
      : best === ""
        ? badge("none fits", "notice")
        : best && make("span", { class: "preset" }, best),
  );
}

/** What has taken the place of a control, so that the keyboard does not lose its own. @param {Element} old */
const twinOf = (old) =>
  /** @type {HTMLElement[]} */ ([...byId("main").getElementsByTagName(old.tagName)]).find(
    ({ textContent }) => textContent === old.textContent,
  );

/** @type {string | undefined} */
let sceneOnShow;

function showAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const scene = scenes.length === 1 ? scenes[0] : scenes.find((name) => name === asked.get("scene"));
  const main = byId("main");
  const [top, pageTop] = scene === sceneOnShow ? [main.scrollTop, scrollY] : [0, 0];
  const focused = main.contains(document.activeElement) && scene === sceneOnShow && document.activeElement;
  sceneOnShow = scene;
  hideTip();
  Plot.forgetAll();
  fill(main, [...(scene === undefined ? overview() : sceneView(scene, asked)), footer()]);
  if (focused) twinOf(focused)?.focus({ preventScroll: true });
  main.scrollTop = top;
  scrollTo(0, pageTop);
  [undefined, ...scenes].forEach(
    (name, i) => (byId("sidebar").children[i].ariaCurrent = String(name === scene)),
  );
}

function showTop() {
  const drawing = bench.rendered
    ? `every frame drawn at ${bench.width}×${bench.height}`
    : "simulation only, frames not drawn";
  const about = [
    bench.started && drawing,
    bench.machine.cpu,
    bench.threads > 0 && counted(bench.threads, "thread"),
    bench.shard_count > 1 && `shard ${bench.shard} of ${bench.shard_count}`,
  ];
  document.title = `Rubble: ${headline}`;
  byId("headline").textContent = headline;
  byId("reason").textContent = bench.verdict.reason ?? "";
  const { scene, variant, preset, span } = bench.verdict;
  if (scene) byId("reason").setAttribute("href", linkTo({ scene, variant, preset, span }));
  byId("about").textContent = about.filter(Boolean).join(" · ");
  fill(
    byId("problems"),
    [...bench.problems, ...(bench.against?.problems ?? [])]
      .filter((problem) => problem !== bench.verdict.reason)
      .map((problem) => make("li", {}, problem)),
  );
  fill(byId("sidebar"), [
    make("a", { class: "row", href: "#" }, `All ${counted(scenes.length, "scene")}`),
    ...scenes.map(sidebarRow),
  ]);
  byId("sidebar").hidden = scenes.length < 2;
}

followTheme();
showTop();
showAddress();
addEventListener("hashchange", showAddress);
