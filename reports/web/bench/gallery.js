// Each preset's screenshots, and a large view that flips between them.

/** @typedef {{result: Result, shot: Shot}} Picture */

/** @param {Picture} picture */
function cardOf({ result, shot }) {
  return [
    make("img", { src: fileUrl(shot.file), loading: "lazy", alt: `${shot.name} under ${result.preset}` }),
    make(
      "span",
      {},
      swatch(result.color),
      make("b", {}, result.preset),
      ` worst frame ${wordAgainst(worstOf(result), bench.budget_ms)}\u00a0ms`,
    ),
    aside(`${wordCount(result.peak_debris)} chunks, ${wordCount(result.peak_particles)} particles`),
  ];
}

/** @param {Picture[]} rivals @param {number} index */
function enlarge(rivals, index) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("large"));
  const choices = rivals.map(({ result }, i) =>
    button(result.preset, () => enlarge(rivals, i), { "aria-pressed": String(i === index) }),
  );
  fill(dialog, [
    make(
      "header",
      {},
      make("h3", {}, rivals[index].shot.name),
      make(
        "div",
        { class: "tools" },
        make("div", { class: "joined" }, ...choices),
        button("Close", () => dialog.close()),
      ),
    ),
    make("div", { class: "shot" }, ...cardOf(rivals[index])),
  ]);
  dialog.onkeydown = ({ key }) => {
    const step = { ArrowLeft: rivals.length - 1, ArrowRight: 1 }[key];
    if (step) enlarge(rivals, (index + step) % rivals.length);
  };
  if (!dialog.open) dialog.showModal();
  choices[index].focus();
}

/** A row of pictures for each screenshot's name. @param {Result[]} results */
function shotPanel(results) {
  const pictures = results.flatMap((result) => result.screenshots.map((shot) => ({ result, shot })));
  const rows = distinct(pictures.map(({ shot }) => shot.name)).flatMap((name) => {
    const rivals = pictures.filter(({ shot }) => shot.name === name);
    const cards = rivals.map((picture, i) => {
      const card = make("a", { class: "shot", href: fileUrl(picture.shot.file) }, ...cardOf(picture));
      card.onclick = (event) => {
        if (event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        enlarge(rivals, i);
      };
      return card;
    });
    return [make("h4", {}, name), make("div", { class: "shots" }, ...cards)];
  });
  const about = remark("With the most chunks and particles that it had at once.");
  return rows.length > 0 && panel("shots", "What each preset shows", [about], ...rows);
}
