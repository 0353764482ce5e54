// Lays each figure's panels out in its card, and again when the width changes.

function key(figure) {
  const swatch = (name, style) => {
    const box = element("span", "swatch");
    Object.assign(box.style, style);
    return element("span", "named", box, name);
  };
  if (figure.form === "transitions")
    return Object.values(PARTS).map(([name, background]) => swatch(name, { background }));
  const ring = { border: "2px solid var(--muted)", borderRadius: "50%" };
  return (figure.pair ?? []).map((name, hollow) =>
    swatch(name, { ...ring, background: hollow ? "none" : "var(--muted)" }),
  );
}

const FORMS = { plane, forest, turns, grid, transitions, reliability, ranks };
const NARROWEST_PANEL = { turns: 140 };

// `spare` is the height that a taller neighbour leaves to fill.
function draw(canvas, width, spare) {
  canvas.dataset.width = width;
  const figure = JSON.parse(canvas.parentNode.querySelector("script").textContent);
  const panels = figure.panels ?? [{}];
  const room = Math.max(1, Math.floor((width + 20) / ((NARROWEST_PANEL[figure.form] ?? 300) + 20)));
  const columns = Math.ceil(panels.length / Math.ceil(panels.length / room));
  const drawn = element(
    "div",
    "panels",
    panels.map((panel) => {
      const svg = FORMS[figure.form](figure, panel, Math.floor((width + 20) / columns) - 20, spare);
      svg.setAttribute("role", "img");
      svg.setAttribute(
        "aria-label",
        [figure.title, panel.title, "The tables give the numbers."].filter(Boolean).join(". "),
      );
      for (const link of svg.querySelectorAll("a")) link.tabIndex = -1; // the tables have the same links
      return element(
        "div",
        "",
        panel.title && element("h4", "", panel.title, panel.about && element("small", "", panel.about)),
        svg,
      );
    }),
  );
  drawn.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  const swatches = key(figure);
  canvas.replaceChildren(...(swatches.length ? [element("p", "legend", swatches)] : []), drawn);
}

// Measuring and drawing are kept apart, as each change between them lays the whole page out again.
function drawAll() {
  const measured = [...document.querySelectorAll(".canvas")].map((canvas) => [canvas, canvas.clientWidth]);
  const stale = measured.filter(([canvas, width]) => width && canvas.dataset.width !== `${width}`);
  for (const [canvas, width] of stale) draw(canvas, width, 0);
  const spares = stale.map(
    ([canvas]) => canvas.getBoundingClientRect().bottom - canvas.lastChild.getBoundingClientRect().bottom,
  );
  stale.forEach(([canvas, width], index) => spares[index] > 24 && draw(canvas, width, spares[index] - 2));
}

drawAll();
addEventListener("resize", drawAll);
matchMedia("print").addEventListener("change", drawAll);
