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
const readingBytes = atob(series.readings);
const span = (column) => series.high[column] - series.low[column];
const scaled = (shares, column) =>
  shares.map((share) => (share === null ? null : series.low[column] + share * span(column)));
const levels = (column) => scaled(unpacked(levelBytes, column), column);
const spreads = (variable) =>
  spreadBytes ? unpacked(spreadBytes, variable).map((share) => share * span(variable)) : null;

// For each row, the replicates that its value is the mean of. Null if the page has none.
function readings(variable) {
  const place = series.replicated.indexOf(variable);
  if (place < 0) return null;
  const each = Array.from({ length: series.replicates }, (_, slot) =>
    scaled(unpacked(readingBytes, place * series.replicates + slot), variable),
  );
  return series.times.map((_, row) => present(each.map((own) => own[row])));
}

const isMeasured = (variable) => data.boxMarks[variable] !== "unmeasured";
const present = (values) => values.filter((value) => value !== null);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;

// After the variables come the regulators' activities, and then the courses of the fits.
function activity(variable) {
  const column = data.regulators.active.indexOf(variable);
  return column < 0 ? series.times.map(() => null) : levels(names.length + column);
}
const fittedCourse = (number) => levels(names.length + data.regulators.active.length + number);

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
