// The panel that shows why one edge is, or is not, to be believed.
// The effect comes with its interval, and the title says if there is no direction.
const FOLDED = ["undirected", "effect", "effect_low", "effect_high"];
const ownColumns = Object.keys(data.edges.columns)
  .slice(6)
  .filter((column) => !FOLDED.includes(column));
const effectColumn = {
  title: "Effect (90% interval)",
  value: (edge) => edge.effect ?? null,
  text: ({ effect, effect_low: low = null, effect_high: high = null }) =>
    plain(effect ?? null, 2) + (low === null ? "" : ` (${plain(low, 2)} to ${plain(high, 2)})`),
};

function edgeTitle(edge) {
  const { source, target, sign } = edge;
  if (!hasDirection(edge)) {
    return `${names[source]} and ${names[target]} ${sign ? meaning(edge) : "are linked"}`;
  }
  const object = source === target ? "itself" : names[target];
  return `${names[source]} ${sign ? meaning(edge) : "drives"} ${object}`;
}

function facts(edge) {
  const reverse = edges.find(
    (e) => e !== edge && e.source === edge.target && e.target === edge.source,
  );
  const known = [
    [heading(data.scoreName), edgeScore(edge)],
    ["Delay", delayText(edge.lag)],
    ["Reverse edge", reverse ? edgeScore(reverse) : ""],
    [effectColumn.title, effectColumn.text(edge)],
    ...ownColumns.map((column) => [heading(column), plainColumn(column).text(edge)]),
  ];
  const fact = ([term, value]) => html("div", {}, html("dt", {}, term), html("dd", {}, value));
  return html("dl", {}, known.filter(([, value]) => value).map(fact));
}

function lookalikes({ source }) {
  const group = data.groups.find((members) => members.includes(source));
  if (!group) return null;
  const others = group.filter((member) => member !== source).map((member) => names[member]);
  const more = others.length > 6 ? ` and ${others.length - 6} more` : "";
  const list = others.slice(0, 6).join(", ") + more;
  return html(
    "p",
    {},
    `The data cannot tell ${names[source]} from ${list}: any could be the source.`,
  );
}

function targetRule({ target }) {
  const found = rules.find((row) => row.target === target);
  return found ? html("p", {}, `Rule: ${names[target]} = `, ruleText(found.rule)) : null;
}

function caveat(edge) {
  if (isAssumed(edge)) return html("p", {}, "The prior requires this edge. It is not a finding.");
  if (edge.undirected) return html("p", {}, "The data do not show which of the two drives.");
  return edge.selected ? null : html("p", {}, "This edge is not selected.");
}

const percent = (share) => `${Math.max(0, Math.round(100 * share))}%`;

// The source's course, above the target's with each of the two fits.
function courses(edge) {
  const [source, target] = [edge.source, edge.target].map((variable) =>
    clipped(names[variable], 20),
  );
  const known = data.fits.edges[edges.indexOf(edge)];
  const [borrowed, pair, words] = known ?? [null];
  let above = isMeasured(edge.source) ? levelPanel(edge.source) : activityPanel(edge.source);
  if (borrowed !== null) {
    const title = `${source}: activity of its other targets`;
    above = { ...activityPanel(edge.source), title, values: fittedCourse(borrowed) };
  }
  if (!pair) {
    const caption =
      known || series.binary
        ? ""
        : "This page holds the fits of stronger edges only. lagwire plot --kind evidence draws any.";
    return overlay([above, levelPanel(edge.target)], { caption });
  }
  const [full, reduced] = pair.map(([own, explained]) => ({ course: fittedCourse(own), explained }));
  const below = Object.entries({ with: full, without: reduced }).map(([word, fit]) => ({
    ...levelPanel(edge.target),
    title: `${target}, fitted ${word} ${(source + target).length > 19 ? "it" : source}`,
    remark: `${percent(fit.explained)} explained`,
    line: fit.course,
  }));
  const gain = (row) => {
    const miss = (fit) =>
      fit.course[row] === null ? 0 : (below[0].values[row] - fit.course[row]) ** 2;
    return below[0].values[row] === null ? 0 : miss(reduced) - miss(full);
  };
  const caption =
    data.fits.captions[words].replaceAll(data.fits.source, () => source) +
    (views.length > 1 ? ` The plot opens where ${source} helps most.` : "");
  return overlay([above, ...below], { caption, gain });
}

function showEvidence(edge) {
  if (!edge) {
    const advice = "No edge to show. Lower the slider for weaker candidates, or change the search.";
    return byId("evidence").replaceChildren(html("p", { class: "aside" }, advice));
  }
  const tallyCaption = "This pair alone: other variables may blur it, or explain it.";
  const parts = [
    html("h3", {}, edgeTitle(edge) + (isFinding(edge) && !isAssumed(edge) ? "" : "?")),
    facts(edge),
    caveat(edge),
    lookalikes(edge),
    series.binary && html("figure", {}, tallyPlot(edge), html("figcaption", {}, tallyCaption)),
    courses(edge),
    targetRule(edge),
  ];
  byId("evidence").replaceChildren(...parts.filter(Boolean));
}
