// The two plots of an edge: its series over time, and one variable against the other.
const { series } = data;
const [WIDTH, LEFT, RIGHT] = [410, 48, 6];
const [STRETCH_POINTS, STRETCH_SERIES] = [110, 4];

// A value is one byte: its place between the variable's lowest and highest, or `missing`.
const bytes = atob(series.levels);
function levels(variable) {
  return series.times.map((_, row) => {
    const level = bytes.charCodeAt(variable * series.times.length + row);
    return level === series.missing ? null : level / (series.missing - 1);
  });
}

const runs = [];
series.lengths.forEach((length, number) => {
  const first = runs.at(-1)?.end ?? 0;
  runs.push({ name: series.names[number], first, end: first + length });
});

// What fits in one plot: a few short series, or a piece of a long one.
const stretches = [];
for (const run of runs) {
  const size = Math.ceil((run.end - run.first) / Math.ceil((run.end - run.first) / STRETCH_POINTS));
  for (let first = run.first; first < run.end; first += size) {
    const piece = { name: run.name, first, end: Math.min(first + size, run.end) };
    const open = stretches.at(-1);
    const fits = open?.length < STRETCH_SERIES && piece.end - open[0].first <= STRETCH_POINTS;
    if (fits) open.push(piece);
    else stretches.push([piece]);
  }
}

function stretchName(pieces) {
  const [{ name, first, end }, last] = [pieces[0], pieces.at(-1)];
  if (pieces.length > 1) return `Series ${clipped(name)} to ${clipped(last.name)}`;
  return `Series ${clipped(name)}, ${plain(series.times[first], 6)} to ${timeText(series.times[end - 1])}`;
}

const label = (x, y, text, anchor = "start", more = {}) =>
  svg("text", { x, y, "text-anchor": anchor, ...more }, text);

// A variable's lowest or highest value, with enough digits to show the range between them.
function limit(variable, top) {
  if (series.binary) return ["off", "on"][top];
  const [low, high] = [series.low[variable], series.high[variable]];
  const value = top ? high : low;
  const needed = Math.ceil(Math.log10(Math.abs(value) / (high - low))) + 2;
  const digits = Math.min(Math.max(needed || 0, 3), 6);
  return Math.abs(value) >= 1e5 ? value.toExponential(digits - 2) : plain(value, digits);
}

function valueAxis(variable, y) {
  return [0, 1].map((top) => label(LEFT - 9, y(top) + 4, limit(variable, top), "end"));
}

function timePlot(edge, pieces) {
  const [band, gap] = [92, 18];
  const span = (WIDTH - LEFT - RIGHT + gap) / pieces.length;
  const x = (place, row) => {
    const [start, stop] = [pieces[place].first, pieces[place].end - 1].map(
      (at) => series.times[at],
    );
    return LEFT + place * span + ((series.times[row] - start) / (stop - start || 1)) * (span - gap);
  };
  const panel = (variable, top, kind) => {
    const y = (level) => top + band - 8 - level * (band - 30);
    const values = levels(variable);
    const parts = [
      label(LEFT - 4, top + 12, clipped(names[variable], 48), "start", { class: "name" }),
    ];
    pieces.forEach(({ first, end }, place) => {
      let path = "";
      for (let row = first; row < end; row++) {
        if (values[row] === null) continue;
        const [cx, cy] = [x(place, row), y(values[row])];
        path += `${row === first || values[row - 1] === null ? "M" : "L"}${cx} ${cy}`;
        parts.push(svg("circle", { cx, cy, r: 1.7 }));
      }
      const frame = `M${x(place, first) - 4} ${y(1) - 3}V${y(0) + 4}h${span - gap + 6}`;
      parts.push(
        svg("path", { class: "axis", d: frame }),
        svg("path", { class: "trace", d: path }),
      );
    });
    const [low, high, cut] = [series.low, series.high, series.thresholds].map(
      (all) => all[variable],
    );
    if (cut !== null && low <= cut && cut < high) {
      const d = `M${LEFT} ${y((cut - low) / (high - low))}H${WIDTH - RIGHT}`;
      parts.push(svg("path", { class: "threshold", d }));
    }
    return svg("g", { class: kind }, parts, valueAxis(variable, y));
  };
  const times = pieces.flatMap(({ first, end }, place) => [
    label(x(place, first) - 3, 2 * band + 9, plain(series.times[first], 4)),
    end - first > 1
      ? label(x(place, end - 1), 2 * band + 9, plain(series.times[end - 1], 4), "end")
      : null,
  ]);
  return plot(
    2 * band + 26,
    "The two variables over time",
    panel(edge.source, 0, "source"),
    panel(edge.target, band, `sign${edge.sign}`),
    times,
    label((WIDTH + LEFT) / 2, 2 * band + 22, series.timeLabel, "middle"),
  );
}

const stepsOf = (edge) => Math.max(Math.round(edge.lag / series.step), edge.lag > 0 ? 1 : 0);

function pairPlot(edge) {
  const [source, target, steps] = [levels(edge.source), levels(edge.target), stepsOf(edge)];
  const pairs = [];
  for (const { first, end } of runs) {
    for (let row = first + steps; row < end; row++) pairs.push([source[row - steps], target[row]]);
  }
  const seen = pairs.filter((pair) => !pair.includes(null));
  const [height, inset] = [196, series.binary ? 0.24 : 0];
  const within = (level) => inset + level * (1 - 2 * inset);
  const x = (level) => LEFT + within(level) * (WIDTH - LEFT - RIGHT);
  const y = (level) => height - 40 - within(level) * (height - 62);
  const tally = ([a, b]) => {
    const count = seen.filter((pair) => pair[0] === a && pair[1] === b).length;
    const disc = svg("circle", {
      cx: x(a),
      cy: y(b),
      r: 30 * Math.sqrt(count / (seen.length || 1)),
    });
    return [disc, label(x(a) + 36, y(b) + 4, counted(count, "time"))];
  };
  const r = seen.length > 400 ? 1.5 : 2.4;
  const marks = series.binary
    ? [
        [0, 0],
        [0, 1],
        [1, 0],
        [1, 1],
      ].flatMap(tally)
    : seen.map(([a, b]) => svg("circle", { cx: x(a), cy: y(b), r }));
  const delay = series.even && series.unit ? timeText(steps * series.step) : counted(steps, "step");
  const when = steps ? `${delay} earlier` : "at the same time";
  const anchors = series.binary ? ["middle", "middle"] : ["start", "end"];
  return plot(
    height,
    "The target against the source",
    svg("path", { class: "axis", d: `M${LEFT - 4} 19V${height - 35}H${WIDTH - 2}` }),
    svg("g", { class: `cloud sign${edge.sign}` }, marks),
    valueAxis(edge.target, y),
    [0, 1].map((top) => label(x(top), height - 22, limit(edge.source, top), anchors[top])),
    label(LEFT - 4, 12, clipped(names[edge.target], 48), "start", { class: "name" }),
    label((WIDTH + LEFT) / 2, height - 6, `${clipped(names[edge.source])}, ${when}`, "middle", {
      class: "name",
    }),
  );
}

const plot = (height, description, ...parts) =>
  svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": description },
    ...parts,
  );
