// The embedded data, and helpers. Names reach the page only as text nodes, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const { names } = data;
const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null));
  return node;
}
const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("drawing").namespaceURI, tag), attributes, children);

// Tables travel as columns, which is smaller.
function rowsOf(columns) {
  const entries = Object.entries(columns);
  return entries[0][1].map((_, row) =>
    Object.fromEntries(entries.map(([name, cells]) => [name, cells[row]])),
  );
}
const edges = rowsOf(data.edges.columns);
const marksOf = new Map(edges.map((edge, row) => [edge, data.edgeMarks[row]]));
const rules = data.rules ? rowsOf(data.rules) : [];

const hasDirection = (edge) => data.directed && !edge.undirected;
const meaning = (edge) => data.meanings[hasDirection(edge) ? "directed" : "undirected"][edge.sign];
const isAssumed = (edge) => edge.basis === "assumed";
const isFinding = (edge) => edge.selected || edge.undirected;

const whole = (number) => number.toLocaleString("en", { maximumSignificantDigits: 15 });
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const heading = (column) =>
  column === "p_value" ? "p-value" : column[0].toUpperCase() + column.slice(1).replaceAll("_", " ");
const clipped = (name, most = 30) =>
  [...name].length > most ? `${[...name].slice(0, most - 1).join("")}…` : name;

function plain(value, digits = 3) {
  if (value === null) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value;
  if (Number.isInteger(value) && Math.abs(value) < 1e9) return whole(value);
  const tiny = Math.abs(value) < 1e-3;
  return tiny || Math.abs(value) >= 1e9
    ? value.toExponential(1)
    : value.toLocaleString("en", { maximumSignificantDigits: digits });
}

// No finite data prove an edge, so a probability is never shown as 0 or 1.
const probabilityText = (p) => (p > 0.99 ? "> 0.99" : p < 0.01 ? "< 0.01" : p.toFixed(2));
function scoreText(score) {
  if (data.probabilities) return probabilityText(score);
  return Math.abs(score) < 1000 && score ? score.toPrecision(3) : plain(score);
}
const edgeScore = (edge) => (isAssumed(edge) ? "assumed" : scoreText(edge.score));

const timeText = (time) => `${plain(time, 4)} ${data.series.unit ?? ""}`.trim();
function delayText(lag) {
  if (!lag) return lag === 0 ? "none" : "";
  const { unit, step } = data.series;
  if (unit) return timeText(lag);
  return counted(Number(lag.toPrecision(4)), step === 1 ? "step" : "time unit");
}

// Bring a panel into view, and the keyboard with it.
function visit(panel) {
  panel.focus({ preventScroll: true });
  panel.scrollIntoView({ block: panel.offsetHeight > innerHeight - 70 ? "start" : "nearest" });
}

// A rule arrives as `#3 & !#5`, with the numbers of the variables.
function ruleText(rule) {
  const operator = (word) => html("span", { class: "operator" }, word);
  if (!rule.includes("#")) return [operator(rule === "1" ? "ALWAYS ON" : "ALWAYS OFF")];
  const words = { "&": " AND ", "|": " OR ", "!": "NOT " };
  return rule.match(/#\d+|\S/g).map((token) => {
    if (token[0] === "#") return html("bdi", {}, names[token.slice(1)]);
    return token in words ? operator(words[token]) : token;
  });
}
