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

function seek(variable) {
  search.value = variable === null ? "" : names[variable];
  update();
}
const drawing = new Drawing(byId("drawing"), pick, seek);
const neighbourhood = new Neighbourhood(byId("neighbourhood"), pick, seek);

const edgeTable = new Table(
  byId("edges"),
  [
    nameColumn(data.directed ? "Source" : "Variable", "source"),
    nameColumn(data.directed ? "Target" : "Partner", "target"),
    { title: "Sign", value: meaning },
    {
      title: heading(data.scoreName),
      value: (edge) => (isAssumed(edge) ? null : edge.score),
      text: edgeScore,
    },
    { title: "Delay", value: (edge) => edge.lag, text: (edge) => delayText(edge.lag) },
    ...["selected", ...ownColumns].map(plainColumn),
    ...("effect" in data.edges.columns ? [effectColumn] : []),
  ],
  edges,
  { file: "edges.csv", panel: byId("evidence"), onPick: pick },
);

const predictions = data.predictions ? rowsOf(data.predictions.columns) : [];
const predictionColumn = (key) =>
  key === "variable" ? nameColumn("Variable", key) : plainColumn(key);
const predictionTable =
  data.predictions &&
  new Table(
    byId("predictions"),
    Object.keys(data.predictions.columns).map(predictionColumn),
    predictions,
    { file: "predictions.csv" },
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
  const undrawn = listed.filter(
    (edge) => !(found ? neighbourhood : drawing).lines.has(edge),
  ).length;
  const kind = threshold === null ? "selected edge" : "edge";
  const assumed = listed.filter(isAssumed).length;
  const pairs = listed.filter((edge) => edge.undirected && !isAssumed(edge)).length;
  return [
    counted(listed.length - pairs - assumed, kind),
    assumed ? `, ${whole(assumed)} assumed` : "",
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
  const isNarrowed = Boolean(found?.size);
  byId("overview").hidden = byId("overview-note").hidden = isNarrowed;
  byId("neighbourhood").hidden = byId("neighbourhood-note").hidden = !isNarrowed;
  drawing.show(new Set(listed));
  neighbourhood.show([...(found ?? [])], listed);
  edgeTable.show(listed);
  ruleTable?.show(rules.filter((row) => !found || found.has(row.target)));
  const perturbed = new Set([...(found ?? [])].map((variable) => names[variable]));
  predictionTable?.show(
    predictions.filter(
      (row) => !found || found.has(row.variable) || perturbed.has(row.perturbation),
    ),
  );
  byId("status").textContent = statusText(listed, found);
  byId("reset").setAttribute("aria-pressed", threshold === null);
  slider.setAttribute("aria-valuetext", plain(stops[slider.value], 4));
  pick(listed.includes(edgeTable.picked) ? edgeTable.picked : leading(listed, found));
}

// Of the surest edges, the one with the largest effect. A variable's hold on itself tells little,
// and what the user assumed is shown only if it is searched for.
function leading(listed, isSought) {
  const own = listed.filter((edge) => !isAssumed(edge));
  const others = own.filter((edge) => edge.source !== edge.target);
  const surest = others.filter((edge) => edgeScore(edge) === edgeScore(others[0]));
  const size = (edge) => Math.abs(edge.effect ?? 0);
  return surest.sort((a, b) => size(b) - size(a))[0] ?? (isSought ? listed : own)[0];
}

function pick(edge) {
  for (const view of [drawing, neighbourhood]) {
    view.lines.forEach((line, own) => line.classList.toggle("picked", own === edge));
  }
  if (!edge || edge !== edgeTable.picked) showEvidence(edge);
  edgeTable.mark(edge);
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
search.addEventListener("input", update);
byId("reset").addEventListener("click", showSelected);
byId("whole").addEventListener("click", () => seek(null));
byId("save-drawing").addEventListener("click", () =>
  saveDrawing(document.querySelector(".frame:not([hidden]) > svg")),
);
showRegulators((variable, hasSelected) => {
  // A regulator can lead without a selected edge, so then its likely ones are shown.
  if (!hasSelected && data.probabilities) {
    threshold = data.regulators.likely;
    slider.value = stops.indexOf(threshold);
  }
  seek(variable);
  byId("explorer").scrollIntoView();
  search.focus({ preventScroll: true });
});
showSelected();
drawing.open(edgeTable.picked);
