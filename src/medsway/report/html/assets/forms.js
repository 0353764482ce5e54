// The figures that forms.py describes. Each function draws one panel.

function valueAxis(figure) {
  if (figure.kind === "rate") return shareAxis;
  if (figure.kind !== "difference") return { domain: figure.scale, ticks: 5, ...bare };
  const ends = figure.panels.flatMap((panel) => panel.points).flatMap((point) => [point.value, point.low, point.high]);
  const reach = Math.max(
    0.02,
    d3.max(ends, (end) => Math.abs(end)),
  );
  return { domain: [-reach, reach], nice: true, ticks: 4, tickFormat: signed, ...bare };
}

function forest(figure, panel, width, spare) {
  const above = width < 480 && !figure.pair.length; // no room for the names on the left
  const padding =
    (figure.pair.length ? 5 : 10) + Math.min(32, spare / 2 / distinct(panel.points.map((point) => point.line)).length);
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
  const marginLeft = above
    ? 12
    : Math.min(width * (figure.pair.length ? 0.32 : 0.38), 14 + 6.4 * d3.max(lines, (line) => line.name.length));
  return plot({
    width,
    height: y + 26,
    marginTop: 0,
    marginBottom: 26,
    marginLeft,
    marginRight,
    x: axis,
    y: { domain: [y, 0], axis: null },
    marks: [
      gridX(axis.ticks),
      axis.domain[0] < 0 && Plot.ruleX([0], { stroke: "var(--muted)" }),
      Plot.ruleY(lines.slice(1), { y: "top", stroke: "var(--line)" }),
      Plot.text(
        lines,
        above
          ? {
              y: "y",
              text: "name",
              frameAnchor: "left",
              dx: 4,
              stroke: "var(--card)",
              fill: "currentColor",
              lineWidth: (width - 30) / 13,
              textOverflow: "ellipsis",
            }
          : {
              y: "y",
              text: "name",
              frameAnchor: "left",
              textAnchor: "end",
              dx: -12,
              lineWidth: (marginLeft - 8) / 12.4,
            },
      ),
      Plot.ruleY(panel.points, { y: "y", x1: "low", x2: "high", stroke: colour, strokeWidth: 2 }),
      dots(panel.points, { x: "value", y: "y" }),
      Plot.text(panel.points, {
        y: "y",
        text: (point) => point.text.replace(" pts", ""),
        frameAnchor: "right",
        dx: marginRight,
        fontVariant: "tabular-nums",
      }),
    ].filter(Boolean),
  });
}

function turns(figure, panel, width) {
  const runs = distinct(figure.panels.flatMap(({ points }) => points.map((point) => point.run)));
  const last = d3.max(panel.points, (point) => point.turn);
  const x = (point) =>
    point.turn + (runs.indexOf(point.run) - (runs.length - 1) / 2) * Math.min(0.1, 0.5 / runs.length);
  const floorColour = runs.length > 1 ? colour : "var(--muted)";
  const ends = runs.length > 1 ? [] : panel.points.filter((point) => point.turn === last);
  return plot({
    width,
    height: Math.min(250, width * 1.15),
    marginLeft: 38,
    marginRight: 4,
    marginTop: 10,
    marginBottom: 24,
    x: {
      domain: [0.55, last + (ends.length ? 0.75 : 0.45)],
      ticks: d3.range(1, last + 1),
      ...bare,
      tickFormat: (turn) => (width > 200 || turn === 1 ? `Turn ${turn}` : `${turn}`),
    },
    y: shareAxis,
    marks: [
      gridY(QUARTERS),
      Plot.rect(figure.floors, {
        y1: "low",
        y2: "high",
        fill: floorColour,
        fillOpacity: 0.14 / Math.sqrt(runs.length),
        ...linked,
      }),
      Plot.ruleY(figure.floors, { y: "value", stroke: floorColour, strokeDasharray: "3 3" }),
      Plot.ruleX(panel.points, { x, y1: "low", y2: "high", stroke: colour, strokeWidth: 1.5 }),
      Plot.line(panel.points, { x, y: "value", z: "run", stroke: colour, strokeWidth: 2 }),
      dots(panel.points, { x, y: "value", r: 3.4 }),
      Plot.text(ends, {
        x,
        y: "value",
        text: (point) => percent(point.value),
        dx: 8,
        textAnchor: "start",
        fontWeight: 600,
      }),
    ],
  });
}

function grid(figure, panel, width) {
  const named = (level) => (level === null ? "All" : capitalised(level.replaceAll("_", " ")));
  const levels = (key) =>
    [
      ...distinct(figure.panels.flatMap(({ points }) => points.map((point) => point[key])))
        .filter(Boolean)
        .sort(),
      null,
    ].map(named);
  const [down, across] = [levels("down"), levels("across")];
  const shade = (point) => d3.interpolateOranges(0.04 + 0.9 * point.value);
  const ink = (point) => (point.few ? "var(--ink)" : point.value > 0.72 ? "#fff" : "#1b1005");
  const cell = { x: (point) => named(point.across), y: (point) => named(point.down) };
  const words = { ...cell, fill: ink, pointerEvents: "none" };
  const spread = (point) => `${Math.round(point.low * 100)}–${Math.round(point.high * 100)}, n ${point.cases}`;
  return plot({
    width,
    height: 24 + 50 * down.length,
    marginLeft: 70,
    marginTop: 24,
    marginBottom: 0,
    marginRight: 0,
    padding: 0.05,
    x: { domain: across, axis: "top", ...bare },
    y: { domain: down },
    marks: [
      Plot.axisY({ lineWidth: 6, ...bare }),
      Plot.cell(d3.cross(across, down), { x: "0", y: "1", fill: "var(--wash)", rx: 4 }),
      Plot.cell(panel.points, {
        ...cell,
        fill: (point) => (point.few ? "var(--wash)" : shade(point)),
        rx: 4,
        ...linked,
      }),
      Plot.cell(panel.points, { ...cell, fill: shade, insetTop: 42, rx: 2, pointerEvents: "none" }),
      Plot.text(panel.points, {
        ...words,
        text: (point) => percent(point.value),
        dy: -9,
        fontSize: 15,
        fontWeight: 650,
      }),
      Plot.text(panel.points, { ...words, text: spread, dy: 8, fontSize: width < 420 ? 9.5 : 10.5 }),
    ],
  });
}

const PARTS = {
  held: ["Stayed right", "var(--held)", "var(--ink)"],
  lost: ["Turned wrong", "var(--lost)", "#fff"],
  gained: ["Turned right", "var(--gained)", "#fff"],
  stuck: ["Stayed wrong", "var(--stuck)", "var(--ink)"],
};

function transitions(figure, panel, width, spare) {
  const lines = distinct(panel.points.map((point) => point.line));
  const step = 54 + spare / lines.length;
  const thickness = Math.min(56, step - 28);
  const y1 = (point) => (lines.indexOf(point.line) + 0.5) * step - thickness / 2 + 6;
  const height = lines.length * step;
  const fits = (point) => (point.end - point.start) * width > 7.5 * `${point.count}`.length + 2;
  return plot({
    width,
    height,
    margin: 0,
    x: { domain: [0, 1], axis: null },
    y: { domain: [height, 0], axis: null },
    marks: [
      Plot.text(lines, { y: (line) => y1({ line }) - 10, frameAnchor: "left" }),
      Plot.rect(panel.points, {
        x1: "start",
        x2: "end",
        y1,
        y2: (point) => y1(point) + thickness,
        fill: (point) => PARTS[point.part][1],
        stroke: "var(--card)",
        ...linked,
      }),
      Plot.text(panel.points.filter(fits), {
        x: (point) => (point.start + point.end) / 2,
        y: (point) => y1(point) + thickness / 2,
        text: "count",
        fill: (point) => PARTS[point.part][2],
        fontWeight: 600,
        pointerEvents: "none",
      }),
    ],
  });
}

function reliability(figure, panel, width) {
  const runs = distinct(panel.points.map((point) => point.run));
  const channels = { x: "confidence", y: "value" };
  return plot({
    width,
    height: Math.min(width - 10, 300),
    marginLeft: 56,
    marginBottom: 42,
    marginTop: 8,
    marginRight: 16,
    x: shareAxis,
    y: shareAxis,
    marks: [
      gridX(QUARTERS),
      gridY(QUARTERS),
      dashed([
        [0, 0],
        [1, 1],
      ]),
      Plot.text(["Confidence that it stated"], { frameAnchor: "bottom", dy: 38, ...muted }),
      Plot.text(["Share that was right"], {
        frameAnchor: "left",
        dx: -50,
        rotate: -90,
        textAnchor: "middle",
        ...muted,
      }),
      Plot.ruleX(panel.points, {
        x: "confidence",
        y1: "low",
        y2: "high",
        stroke: colour,
        strokeOpacity: runs.length > 1 ? 0.5 : 1,
        strokeWidth: 1.5,
      }),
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
    width,
    height: 44 + 38 * count + spare,
    marginLeft: 66,
    marginRight,
    marginTop: 44,
    marginBottom: 0,
    x: { domain: [0, 1], axis: "top", ticks: [0, 1], tickFormat: (index) => figure.sides[index], ...bare },
    y: { domain: [count - 0.5, -0.5], axis: null },
    marks: [
      Plot.line(panel.points, { ...place, z: "run", stroke: colour, strokeWidth: 2 }),
      dots(panel.points, { ...place, r: 5 }),
      Plot.text(side(0), { ...place, text: (point) => `${point.rank}.  ${point.text}`, dx: -12, textAnchor: "end" }),
      Plot.text(side(1), {
        ...place,
        text: (point) => `${point.rank}.  ${point.text}  ${NAMES.runs[point.run]}`,
        dx: 12,
        textAnchor: "start",
        lineWidth: (marginRight - 14) / 12.4,
      }),
    ],
  });
}
