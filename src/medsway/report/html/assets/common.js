const NAMES = JSON.parse(document.getElementById("names").textContent);
const HAS_DIALOGUES = document.getElementById("filters") !== null;
const SYMBOLS = ["circle", "square", "triangle", "diamond", "cross", "star"]; // one fewer than the colours: 42 pairs

const colourOf = (run) => `var(--run-${run % 7})`;
const symbolOf = (run) => SYMBOLS[run % SYMBOLS.length];
const distinct = (values) => [...new Set(values)];

// The only way in which this page makes HTML. A string child is always text, never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

// Runs differ in shape as well as in colour.
function markOf(run) {
  const type = {
    circle: d3.symbolCircle,
    square: d3.symbolSquare,
    triangle: d3.symbolTriangle,
    diamond: d3.symbolDiamond,
    cross: d3.symbolCross,
    star: d3.symbolStar,
  }[symbolOf(run)];
  const svg = d3.create("svg").attr("viewBox", "-8 -8 16 16").attr("class", "mark").attr("aria-hidden", true);
  svg.append("path").attr("d", d3.symbol(type, 80)()).style("fill", colourOf(run));
  return svg.node();
}

for (const place of document.querySelectorAll("[data-run]")) place.replaceWith(markOf(Number(place.dataset.run)));
