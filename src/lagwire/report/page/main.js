// Joins the search and the slider to the drawing, the tables and the evidence.
const [search, slider] = [byId("search"), byId("threshold")];
// Null shows the method's own selection, which need not be a cut through the scores.
let threshold = null;

// The slider's stops. Other scores have no scale, so the stops lie densest among the best.
function thresholdStops() {
  const hundredths = Array.from({ length: 101 }, (_, step) => step / 100);
  if (data.probabilities) return hundredths.slice(0, -1);
  const scores = [...new Set(edges.map((edge) => edge.score))].sort((a, b) => b - a);
  const ranks = hundredths.map((share) => Math.round(scores.length ** share) - 1);
  return scores.length ? [...new Set(ranks)].map((rank) => scores[rank]).reverse() : [0];
}
const stops = thresholdStops();

const drawing = new Drawing(byId("drawing"), pick, (variable) => {
  search.value = search.value === names[variable] ? "" : names[variable];
  find();
});

const edgeTable = new Table(
  byId("edges"),
  [
    nameColumn(data.directed ? "Source" : "Variable", "source"),
    nameColumn(data.directed ? "Target" : "Partner", "target"),
    { title: "Sign", value: meaning },
    {
      title: heading(data.scoreName),
      value: (edge) => edge.score,
      text: (edge) => scoreText(edge.score),
    },
    { title: "Delay", value: (edge) => edge.lag, text: (edge) => delayText(edge.lag) },
    ...["selected", ...ownColumns].map(plainColumn),
  ],
  edges,
  (edge) => {
    pick(edge);
    byId("evidence").scrollIntoView({ block: "nearest" });
  },
);

function ruleColumn(key) {
  if (key === "target") return nameColumn("Target", key);
  if (key === "rule") {
    const inputs = (row) => new Set(row.rule.match(/#\d+/g)).size;
    return { title: "Rule", value: inputs, text: (row) => ruleText(row.rule), numeric: false };
  }
  const percent = (row) => (row[key] === null ? "" : `${(100 * row[key]).toFixed(1)}%`);
  return key.endsWith("accuracy") ? { ...plainColumn(key), text: percent } : plainColumn(key);
}
const ruleTable =
  data.rules && new Table(byId("rules"), Object.keys(data.rules).map(ruleColumn), rules);

// The variables that the search names, or null for no search. G1 does not also find G10.
function matches() {
  const fold = (text) =>
    text
      .replace(/[\r\n]/g, "")
      .trim()
      .toLowerCase();
  const query = fold(search.value);
  if (!query) return null;
  const where = (test) =>
    new Set(
      [names, data.identifiers].flatMap((list) =>
        list.flatMap((name, variable) => (test(fold(name)) ? variable : [])),
      ),
    );
  const exact = where((name) => name === query);
  return exact.size ? exact : where((name) => name.includes(query));
}

function statusText(listed, found) {
  if (found?.size === 0) return "No variable has that name.";
  const undrawn = listed.filter((edge) => !drawing.lines.has(edge)).length;
  const kind = threshold === null ? "selected edge" : "edge";
  const pairs = listed.filter((edge) => edge.undirected).length;
  return [
    counted(listed.length - pairs, kind),
    pairs ? ` and ${counted(pairs, "pair")} with no direction` : "",
    threshold === null ? "" : ` with a ${data.scoreName} of ${plain(threshold, 4)} or more`,
    found
      ? ` at ${found.size > 1 ? counted(found.size, "variable") : clipped(names[[...found][0]])}`
      : "",
    undrawn ? `; ${whole(undrawn)} only in the table` : "",
  ].join("");
}

function update() {
  const found = matches();
  const passing = edges.filter((edge) =>
    threshold === null ? isFinding(edge) : edge.score >= threshold,
  );
  const listed = passing.filter(
    (edge) => !found || found.has(edge.source) || found.has(edge.target),
  );
  drawing.show(new Set(passing), new Set(listed), found);
  edgeTable.show(listed);
  ruleTable?.show(rules.filter((row) => !found || found.has(row.target)));
  byId("status").textContent = statusText(listed, found);
  byId("reset").setAttribute("aria-pressed", threshold === null);
  slider.setAttribute("aria-valuetext", plain(stops[slider.value], 4));
  return listed;
}

function find() {
  const listed = update();
  drawing.approach();
  if (listed.length && !listed.includes(edgeTable.picked)) pick(listed[0]);
}

function pick(edge) {
  drawing.mark(edge);
  edgeTable.mark(edge);
  showEvidence(edge);
}

function showSelected() {
  const weakest = data.probabilities ? 0.5 : edges.findLast((edge) => edge.selected)?.score;
  threshold = null;
  slider.value = stops.findLastIndex((stop) => stop <= (weakest ?? Infinity));
  update();
}

slider.max = stops.length - 1;
slider.addEventListener("input", () => {
  threshold = stops[slider.value];
  update();
});
search.addEventListener("input", find);
byId("reset").addEventListener("click", showSelected);
showSelected();
// A variable's hold on itself is the least telling edge to open with.
const opening = edges.find((edge) => edge.selected && edge.source !== edge.target) ?? edges[0];
if (opening) pick(opening);
