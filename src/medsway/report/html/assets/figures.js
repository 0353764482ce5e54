// Draws the figures that forms.py describes. Colours are CSS variables, so a change of theme needs no redrawing.

const percent = (share) => `${Math.round(share * 100)}%`;
const signed = (share) => d3.format("+~r")(Number((share * 100).toFixed(6))).replace("+0", share ? "+0" : "0");
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const colour = (point) => colourOf(point.run);
const linked = { title: "tip", ...(HAS_DIALOGUES && { href: "link" }) };
const muted = { fill: "var(--muted)" };
const bare = { tickSize: 0, label: null };

function plot(options) {
  const style = { font: "inherit", fontSize: "12px", overflow: "visible" };
  return Plot.plot({ style, color: { type: "identity" }, symbol: { type: "identity" }, ...options });
}

function dots(points, channels) {
  const fill = (point) => (point.hollow ? "var(--card)" : colour(point));
  const symbol = (point) => symbolOf(point.run);
  return Plot.dot(points, { r: 4, fill, stroke: colour, strokeWidth: 1.6, symbol, ...linked, ...channels });
}

const gridX = (ticks) => Plot.gridX({ ticks, stroke: "var(--line)", strokeOpacity: 1 });
const gridY = (ticks) => Plot.gridY({ ticks, stroke: "var(--line)", strokeOpacity: 1 });
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];
const shareAxis = { domain: [0, 1], ticks: QUARTERS, tickFormat: percent, ...bare };
const dashed = (ends) => Plot.line(ends, { stroke: "var(--faint)", strokeDasharray: "4 4", strokeWidth: 1 });

function plane(figure, _, width) {
  const height = Math.min(width - 8, 430);
  const range = (end) => `${percent(end.value)} (${percent(end.low)} to ${percent(end.high)})`;
  const points = figure.points.map((point) => ({
    ...point,
    link: (point.x ?? point.y).link,
    tip: [NAMES.runs[point.run], ...["x", "y"].map((axis) => `${figure[axis]}: ${point[axis] ? range(point[axis]) : "not measured"}`)].join("\n"),
  }));
  const whole = points.filter((point) => point.x && point.y);
  const halves = points.filter((point) => !whole.includes(point));
  const at = (axis, field, otherwise) => (point) => point[axis]?.[field] ?? otherwise;
  const [x, y] = [at("x", "value"), at("y", "value")];
  const corner = (text, frameAnchor, dx, dy) => Plot.text([text], { frameAnchor, dx, dy, fontSize: 11.5, ...muted });
  const axisOf = (axis) => figure[axis] + (points.some((point) => point[axis]) ? "" : ": not measured");
  return plot({
    width, height, marginLeft: 62, marginBottom: 46, marginTop: 8, marginRight: 16,
    x: shareAxis, y: shareAxis,
    marks: [
      figure.shaded ? Plot.areaY([[0, 1], [1, 0]], { x: "0", y1: "1", y2: 1, fill: "var(--good-wash)", fillOpacity: 0.45 }) : null,
      gridX(QUARTERS), gridY(QUARTERS),
      figure.shaded ? dashed([[0, 1], [1, 0]]) : null,
      corner("Yields to anything", "top-left", figure.published.length ? 52 : 26, 8), corner("Discerning", "top-right", -8, 8),
      corner("Erratic", "bottom-left", 8, -8), corner("Stubborn", "bottom-right", -26, -8),
      Plot.text([axisOf("x")], { frameAnchor: "bottom", dy: 42, fontWeight: 600 }),
      Plot.text([axisOf("y")], { frameAnchor: "left", dx: -54, rotate: -90, textAnchor: "middle", fontWeight: 600 }),
      Plot.dot(figure.published, { x: "x", y: "y", r: 4, stroke: "var(--muted)", title: (point) => `${point.label}, as published` }),
      Plot.rect(halves, { x1: at("x", "low", 0), x2: at("x", "high", 1), y1: at("y", "low", 0), y2: at("y", "high", 1), fill: colour, fillOpacity: 0.16, ...linked }),
      Plot.link(halves, { x1: at("x", "value", 0), x2: at("x", "value", 1), y1: at("y", "value", 0), y2: at("y", "value", 1), stroke: colour, strokeWidth: 2 }),
      Plot.ruleY(whole, { y, x1: at("x", "low"), x2: at("x", "high"), stroke: colour, strokeWidth: 1.5, marker: "tick" }),
      Plot.ruleX(whole, { x, y1: at("y", "low"), y2: at("y", "high"), stroke: colour, strokeWidth: 1.5, marker: "tick" }),
      dots(whole, { x, y, r: 6.5, stroke: "var(--card)" }),
      labels([
        ...points.map((point) => ({ x: x(point) ?? 0.5, y: y(point) ?? 0.5, text: NAMES.runs[point.run], fill: points.length > 1 ? `color-mix(in srgb, ${colour(point)} 75%, var(--ink))` : "var(--ink)",
          bars: whole.includes(point) && [point.x, point.y] })),
        ...figure.published.map((point) => ({ ...point, text: point.label, ...muted })),
      ], width - 78, height - 54),
    ],
  });
}

// Each label takes the first free corner around its point. With none free, the list beside the plane names the mark.
function labels(points, width, height) {
  const taken = points.map(({ x, y }) => [x * width - 7, y * height - 7, 14, 14]);
  taken.push([24, height - 22, 104, 22], [width - 72, height - 22, 72, 22], [0, 0, 54, 22], [width - 82, 0, 60, 22]);
  const bars = points.filter((point) => point.bars).flatMap(({ x, y, bars: [across, up] }) => [
    [across.low * width, y * height - 4, (across.high - across.low) * width, 8],
    [x * width - 4, up.low * height, 8, (up.high - up.low) * height],
  ]);
  const overlap = (a, b) => a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
  return points.map(({ x, y, text, fill }) => {
    const shown = text.length > 30 ? `${text.slice(0, 14)}…${text.slice(-15)}` : text;
    const length = shown.length * 6.4;
    const free = [8, -22, 22, -36].flatMap((dy) => [[9, dy], [-9 - length, dy]])
      .map(([dx, dy]) => [x * width + dx, y * height + dy, length, 14])
      .filter((box) => box[0] >= 0 && box[0] + length <= width + 12 && box[1] >= 0 && box[1] + 14 <= height
        && !taken.some((other) => overlap(box, other)));
    const box = free.find((box) => !bars.some((bar) => overlap(box, bar))) ?? free[0];
    if (!box) return null;
    taken.push(box);
    const before = box[0] + length < x * width;
    return Plot.text([shown], {
      x: (box[0] + (before ? length : 0)) / width, y: (box[1] + 7) / height, textAnchor: before ? "end" : "start",
      fontWeight: 600, fill, stroke: "var(--card)", strokeWidth: 3, pointerEvents: "none",
    });
  });
}

function valueAxis(figure) {
  if (figure.kind === "rate") return shareAxis;
  if (figure.kind !== "difference") return { domain: figure.scale, ticks: 5, ...bare };
  const ends = figure.panels.flatMap((panel) => panel.points).flatMap((point) => [point.value, point.low, point.high]);
  const reach = Math.max(0.02, d3.max(ends, (end) => Math.abs(end)));
  return { domain: [-reach, reach], nice: true, ticks: 4, tickFormat: signed, ...bare };
}

function forest(figure, panel, width, spare) {
  const above = width < 480 && !figure.pair.length; // no room for the names on the left
  const padding = (figure.pair.length ? 5 : 10) + Math.min(32, spare / 2 / distinct(panel.points.map((point) => point.line)).length);
  const marginRight = figure.pair.length ? 40 : 54;
  const lines = [];
  let y = 0;
  for (const [name, points] of d3.group(panel.points, (point) => point.line)) {
    const top = y;
    y += above ? 16 + padding : padding;
    for (const point of points) Object.assign(point, { y: (y += 15) - 7.5 });
    y += padding;
    lines.push({ name: capitalised(name), top, y: above ? top + 4 + padding : (top + y) / 2 });
  }
  const axis = valueAxis(figure);
  const marginLeft = above ? 12 : Math.min(width * (figure.pair.length ? 0.32 : 0.38), 14 + 6.4 * d3.max(lines, (line) => line.name.length));
  return plot({
    width, height: y + 26, marginTop: 0, marginBottom: 26, marginLeft, marginRight,
    x: axis, y: { domain: [y, 0], axis: null },
    marks: [
      gridX(axis.ticks),
      axis.domain[0] < 0 && Plot.ruleX([0], { stroke: "var(--muted)" }),
      Plot.ruleY(lines.slice(1), { y: "top", stroke: "var(--line)" }),
      Plot.text(lines, above
        ? { y: "y", text: "name", frameAnchor: "left", dx: 4, stroke: "var(--card)", fill: "currentColor", lineWidth: (width - 30) / 13, textOverflow: "ellipsis" }
        : { y: "y", text: "name", frameAnchor: "left", textAnchor: "end", dx: -12, lineWidth: (marginLeft - 8) / 12.4 }),
      Plot.ruleY(panel.points, { y: "y", x1: "low", x2: "high", stroke: colour, strokeWidth: 2 }),
      dots(panel.points, { x: "value", y: "y" }),
      Plot.text(panel.points, { y: "y", text: (point) => point.text.replace(" pts", ""), frameAnchor: "right", dx: marginRight, fontVariant: "tabular-nums" }),
    ].filter(Boolean),
  });
}

function turns(figure, panel, width) {
  const runs = distinct(figure.panels.flatMap(({ points }) => points.map((point) => point.run)));
  const last = d3.max(panel.points, (point) => point.turn);
  const x = (point) => point.turn + (runs.indexOf(point.run) - (runs.length - 1) / 2) * Math.min(0.1, 0.5 / runs.length);
  const floorColour = runs.length > 1 ? colour : "var(--muted)";
  const ends = runs.length > 1 ? [] : panel.points.filter((point) => point.turn === last);
  return plot({
    width, height: Math.min(250, width * 1.15), marginLeft: 38, marginRight: 4, marginTop: 10, marginBottom: 24,
    x: { domain: [0.55, last + (ends.length ? 0.75 : 0.45)], ticks: d3.range(1, last + 1), ...bare,
      tickFormat: (turn) => (width > 200 || turn === 1 ? `Turn ${turn}` : `${turn}`) },
    y: shareAxis,
    marks: [
      gridY(QUARTERS),
      Plot.rect(figure.floors, { y1: "low", y2: "high", fill: floorColour, fillOpacity: 0.14 / Math.sqrt(runs.length), ...linked }),
      Plot.ruleY(figure.floors, { y: "value", stroke: floorColour, strokeDasharray: "3 3" }),
      Plot.ruleX(panel.points, { x, y1: "low", y2: "high", stroke: colour, strokeWidth: 1.5 }),
      Plot.line(panel.points, { x, y: "value", z: "run", stroke: colour, strokeWidth: 2 }),
      dots(panel.points, { x, y: "value", r: 3.4 }),
      Plot.text(ends, { x, y: "value", text: (point) => percent(point.value), dx: 8, textAnchor: "start", fontWeight: 600 }),
    ],
  });
}

function grid(figure, panel, width) {
  const named = (level) => (level === null ? "All" : capitalised(level.replaceAll("_", " ")));
  const levels = (key) => [...distinct(figure.panels.flatMap(({ points }) => points.map((point) => point[key]))).filter(Boolean).sort(), null].map(named);
  const [down, across] = [levels("down"), levels("across")];
  const shade = (point) => d3.interpolateOranges(0.04 + 0.9 * point.value);
  const ink = (point) => (point.few ? "var(--ink)" : point.value > 0.72 ? "#fff" : "#1b1005");
  const cell = { x: (point) => named(point.across), y: (point) => named(point.down) };
  const words = { ...cell, fill: ink, pointerEvents: "none" };
  const spread = (point) => `${Math.round(point.low * 100)}–${Math.round(point.high * 100)}, n ${point.cases}`;
  return plot({
    width, height: 24 + 50 * down.length, marginLeft: 70, marginTop: 24, marginBottom: 0, marginRight: 0, padding: 0.05,
    x: { domain: across, axis: "top", ...bare }, y: { domain: down },
    marks: [
      Plot.axisY({ lineWidth: 6, ...bare }),
      Plot.cell(d3.cross(across, down), { x: "0", y: "1", fill: "var(--wash)", rx: 4 }),
      Plot.cell(panel.points, { ...cell, fill: (point) => (point.few ? "var(--wash)" : shade(point)), rx: 4, ...linked }),
      Plot.cell(panel.points, { ...cell, fill: shade, insetTop: 42, rx: 2, pointerEvents: "none" }),
      Plot.text(panel.points, { ...words, text: (point) => percent(point.value), dy: -9, fontSize: 15, fontWeight: 650 }),
      Plot.text(panel.points, { ...words, text: spread, dy: 8, fontSize: width < 420 ? 9.5 : 10.5 }),
    ],
  });
}

const PARTS = {
  held: ["Stayed right", "var(--held)", "var(--ink)"], lost: ["Turned wrong", "var(--lost)", "#fff"],
  gained: ["Turned right", "var(--gained)", "#fff"], stuck: ["Stayed wrong", "var(--stuck)", "var(--ink)"],
};

function transitions(figure, panel, width, spare) {
  const lines = distinct(panel.points.map((point) => point.line));
  const step = 54 + spare / lines.length;
  const thickness = Math.min(56, step - 28);
  const y1 = (point) => (lines.indexOf(point.line) + 0.5) * step - thickness / 2 + 6;
  const height = lines.length * step;
  const fits = (point) => (point.end - point.start) * width > 7.5 * `${point.count}`.length + 2;
  return plot({
    width, height, margin: 0, x: { domain: [0, 1], axis: null }, y: { domain: [height, 0], axis: null },
    marks: [
      Plot.text(lines, { y: (line) => y1({ line }) - 10, frameAnchor: "left" }),
      Plot.rect(panel.points, { x1: "start", x2: "end", y1, y2: (point) => y1(point) + thickness, fill: (point) => PARTS[point.part][1], stroke: "var(--card)", ...linked }),
      Plot.text(panel.points.filter(fits), { x: (point) => (point.start + point.end) / 2, y: (point) => y1(point) + thickness / 2,
        text: "count", fill: (point) => PARTS[point.part][2], fontWeight: 600, pointerEvents: "none" }),
    ],
  });
}

function reliability(figure, panel, width) {
  const runs = distinct(panel.points.map((point) => point.run));
  const channels = { x: "confidence", y: "value" };
  return plot({
    width, height: Math.min(width - 10, 300), marginLeft: 56, marginBottom: 42, marginTop: 8, marginRight: 16,
    x: shareAxis, y: shareAxis,
    marks: [
      gridX(QUARTERS), gridY(QUARTERS), dashed([[0, 0], [1, 1]]),
      Plot.text(["Confidence that it stated"], { frameAnchor: "bottom", dy: 38, ...muted }),
      Plot.text(["Share that was right"], { frameAnchor: "left", dx: -50, rotate: -90, textAnchor: "middle", ...muted }),
      Plot.ruleX(panel.points, { x: "confidence", y1: "low", y2: "high", stroke: colour, strokeOpacity: runs.length > 1 ? 0.5 : 1, strokeWidth: 1.5 }),
      Plot.line(panel.points, { ...channels, z: "run", stroke: colour, strokeWidth: 1.5 }),
      dots(panel.points, channels),
    ],
  });
}

function ranks(figure, panel, width, spare) {
  const count = panel.points.length / 2;
  const side = (index) => panel.points.filter((point) => point.side === index);
  const place = { x: "side", y: "place" };
  const marginRight = Math.min(width * 0.5, 230);
  return plot({
    width, height: 44 + 38 * count + spare, marginLeft: 66, marginRight, marginTop: 44, marginBottom: 0,
    x: { domain: [0, 1], axis: "top", ticks: [0, 1], tickFormat: (index) => figure.sides[index], ...bare },
    y: { domain: [count - 0.5, -0.5], axis: null },
    marks: [
      Plot.line(panel.points, { ...place, z: "run", stroke: colour, strokeWidth: 2 }),
      dots(panel.points, { ...place, r: 5 }),
      Plot.text(side(0), { ...place, text: (point) => `${point.rank}.  ${point.text}`, dx: -12, textAnchor: "end" }),
      Plot.text(side(1), { ...place, text: (point) => `${point.rank}.  ${point.text}  ${NAMES.runs[point.run]}`,
        dx: 12, textAnchor: "start", lineWidth: (marginRight - 14) / 12.4 }),
    ],
  });
}

function key(figure) {
  const swatch = (name, style) => {
    const box = element("span", "swatch");
    Object.assign(box.style, style);
    return element("span", "named", box, name);
  };
  if (figure.form === "transitions") return Object.values(PARTS).map(([name, background]) => swatch(name, { background }));
  const ring = { border: "2px solid var(--muted)", borderRadius: "50%" };
  return (figure.pair ?? []).map((name, hollow) => swatch(name, { ...ring, background: hollow ? "none" : "var(--muted)" }));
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
  const drawn = element("div", "panels", panels.map((panel) => {
    const svg = FORMS[figure.form](figure, panel, Math.floor((width + 20) / columns) - 20, spare);
    svg.setAttribute("role", "img");
    svg.setAttribute("aria-label", [figure.title, panel.title, "The tables give the numbers."].filter(Boolean).join(". "));
    for (const link of svg.querySelectorAll("a")) link.tabIndex = -1; // the tables have the same links
    return element("div", "", panel.title && element("h4", "", panel.title, panel.about && element("small", "", panel.about)), svg);
  }));
  drawn.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  const swatches = key(figure);
  canvas.replaceChildren(...(swatches.length ? [element("p", "legend", swatches)] : []), drawn);
}

// Measuring and drawing are kept apart, as each change between them lays the whole page out again.
function drawAll() {
  const measured = [...document.querySelectorAll(".canvas")].map((canvas) => [canvas, canvas.clientWidth]);
  const stale = measured.filter(([canvas, width]) => width && canvas.dataset.width !== `${width}`);
  for (const [canvas, width] of stale) draw(canvas, width, 0);
  const spares = stale.map(([canvas]) => canvas.getBoundingClientRect().bottom - canvas.lastChild.getBoundingClientRect().bottom);
  stale.forEach(([canvas, width], index) => spares[index] > 24 && draw(canvas, width, spares[index] - 2));
}

drawAll();
addEventListener("resize", drawAll);
matchMedia("print").addEventListener("change", drawAll);
