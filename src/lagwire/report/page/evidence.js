// The panel that shows why one edge is, or is not, to be believed.
const ownColumns = Object.keys(data.edges.columns).slice(6);
let stretch = 0;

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
    [heading(data.scoreName), scoreText(edge.score)],
    ["Delay", delayText(edge.lag)],
    ["Selected", plain(edge.selected)],
    ["Reverse edge", reverse ? scoreText(reverse.score) : ""],
    ...ownColumns.map((column) => [heading(column), plain(edge[column])]),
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

function overTime(edge) {
  const holder = html("div", {}, timePlot(edge, stretches[stretch]));
  const onchange = (event) => {
    stretch = event.target.selectedIndex;
    holder.replaceChildren(timePlot(edge, stretches[stretch]));
  };
  const options = stretches.map((pieces) => html("option", {}, stretchName(pieces)));
  const chooser = html("select", { onchange, "aria-label": "Series to show" }, options);
  chooser.selectedIndex = stretch;
  const dashed = holder.querySelector(".threshold") ? " Dashed: the on/off threshold." : "";
  return html(
    "figure",
    {},
    holder,
    html("figcaption", {}, stretches.length > 1 ? chooser : null, dashed),
  );
}

function showEvidence(edge) {
  const cut =
    series.total > series.times.length
      ? ` Both plots use the first ${whole(series.times.length)} of ${whole(series.total)} time points.`
      : "";
  const caption = `This pair alone: other variables may blur it, or explain it.${cut}`;
  const parts = [
    html("h3", {}, edgeTitle(edge) + (isFinding(edge) ? "" : "?")),
    facts(edge),
    lookalikes(edge),
    overTime(edge),
    html("figure", {}, pairPlot(edge), html("figcaption", {}, caption)),
    targetRule(edge),
  ];
  byId("evidence").replaceChildren(...parts.filter(Boolean));
}
