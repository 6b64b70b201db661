// The embedded series, and how they are divided among plots.
const { series } = data;
const [MOST_POINTS, MOST_OVERLAID, FEW_OVERLAID] = [110, 6, 3];

// A value is one byte: its place between the column's lowest and highest, or `missing`.
function unpacked(bytes, column) {
  return series.times.map((_, row) => {
    const level = bytes.charCodeAt(column * series.times.length + row);
    return level === series.missing ? null : level / (series.missing - 1);
  });
}
const [levelBytes, spreadBytes] = [atob(series.levels), atob(series.spread ?? "")];
const span = (column) => series.high[column] - series.low[column];
const levels = (column) =>
  unpacked(levelBytes, column).map((share) =>
    share === null ? null : series.low[column] + share * span(column),
  );
const spreads = (variable) =>
  spreadBytes ? unpacked(spreadBytes, variable).map((share) => share * span(variable)) : null;

const isMeasured = (variable) => data.boxMarks[variable] !== "unmeasured";
const present = (values) => values.filter((value) => value !== null);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;

function standardised(values) {
  const centre = mean(present(values));
  const spread = Math.sqrt(mean(present(values).map((value) => (value - centre) ** 2))) || 1;
  return values.map((value) => (value === null ? null : (value - centre) / spread));
}

// A regulator's activity. A target must not be explained by itself, so its share can be taken out.
const shares = rowsOf(data.regulators.shares);
function activity(variable, without = null) {
  const column = data.regulators.active.indexOf(variable);
  const share = shares.find((row) => row.source === variable && row.target === without)?.share ?? 0;
  if (column < 0 || Math.abs(share) > 0.999) return series.times.map(() => null);
  const own = share ? standardised(levels(without)) : [];
  return levels(names.length + column).map((value, row) =>
    value === null || !own[row] ? value : (value - share * own[row]) / (1 - Math.abs(share)),
  );
}

const runs = [];
series.lengths.forEach((length, number) => {
  const first = (runs.at(-1)?.rows.at(-1) ?? -1) + 1;
  const held = series.held.filter(([own]) => own === number).map(([, variable]) => variable);
  const rows = Array.from({ length }, (_, row) => first + row);
  runs.push({ condition: series.conditions[number], rows, held });
});

// As few parts as will do, of nearly one size.
function inParts(list, most) {
  const count = Math.ceil(list.length / most);
  const start = (part) => Math.ceil((part * list.length) / count);
  return Array.from({ length: count }, (_, part) => list.slice(start(part), start(part + 1)));
}

// A view is what one plot holds: some conditions, each a `name` and the rows of its `courses`.
// Long series are cut into stretches, and samples outside any course stand side by side.
function dividedViews() {
  const conditions = new Map();
  for (const { condition, rows } of runs.filter((run) => run.rows.length > 1)) {
    conditions.set(condition, [...(conditions.get(condition) ?? []), inParts(rows, MOST_POINTS)]);
  }
  const most = conditions.size > MOST_OVERLAID ? FEW_OVERLAID : MOST_OVERLAID;
  const found = inParts([...conditions], most).flatMap((group) => {
    const stretches = Math.max(...group.flatMap(([, cut]) => cut.map((parts) => parts.length)));
    return Array.from({ length: stretches }, (_, part) => {
      const shown = group
        .map(([name, cut]) => ({
          name,
          courses: cut.flatMap((parts) => parts.slice(part, part + 1)),
        }))
        .filter(({ courses }) => courses.length);
      const from =
        stretches > 1
          ? `, from ${plain(series.times[shown[0].courses[0][0]], 6)} ${series.unit ?? ""}`
          : "";
      const title = shown.map(({ name }) => clipped(name, 16)).join(", ") + from;
      return { title, conditions: shown, at: (row) => series.times[row], axis: series.timeLabel };
    });
  });
  const lone = runs.filter((run) => run.rows.length === 1).map((run) => run.rows[0]);
  for (const rows of inParts(lone, MOST_POINTS)) {
    const at = (row) => lone.indexOf(row) + 1;
    const title = `Samples outside a course, ${at(rows[0])} to ${at(rows.at(-1))}`;
    found.push({
      title,
      conditions: [{ name: title, courses: [rows] }],
      at,
      axis: "Sample",
      isLoose: true,
    });
  }
  return found;
}
const views = dividedViews();
const rowsIn = (view) => view.conditions.flatMap(({ courses }) => courses.flat());

const stepsOf = (edge) => Math.max(Math.round(edge.lag / series.step), edge.lag > 0 ? 1 : 0);
