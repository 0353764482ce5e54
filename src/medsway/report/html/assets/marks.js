// What the figures share. Colours are CSS variables, so a change of theme needs no redrawing.

const percent = (share) => `${Math.round(share * 100)}%`;
const signed = (share) =>
  d3
    .format("+~r")(Number((share * 100).toFixed(6)))
    .replace("+0", share ? "+0" : "0");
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
