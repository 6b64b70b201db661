// Plots of the series: panels with the conditions overlaid, and a tally for on/off data.
const [WIDTH, LEFT, RIGHT, BAND] = [410, 54, 8, 118];

const label = (x, y, text, anchor = "start", more = {}) =>
  svg("text", { x, y, "text-anchor": anchor, ...more }, text);
const plot = (height, description, ...parts) =>
  svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": description },
    ...parts,
  );

// Maps the range of some values to two places, and offers round numbers within it.
function scale(values, from, to) {
  const known = present(values);
  const [low, high] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 0];
  const place = (value) => from + (high > low ? (value - low) / (high - low) : 0.5) * (to - from);
  place.ticks = (most) => {
    if (high === low) return known.slice(0, 1);
    const power = 10 ** Math.floor(Math.log10((high - low) / most));
    const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (factor * power) <= most);
    const first = Math.ceil(low / step);
    return Array.from(
      { length: Math.floor(high / step) - first + 1 },
      (_, n) => (first + n) * step,
    );
  };
  return place;
}
function tickText(value) {
  const round = Number(value.toPrecision(7));
  return round && (Math.abs(round) >= 1e6 || Math.abs(round) < 1e-3)
    ? round.toExponential()
    : String(round);
}

const levelPanel = (variable) => ({
  variable,
  title:
    clipped(names[variable], 40) +
    ({ input: " (input)", unmeasured: " (not measured)" }[data.boxMarks[variable]] ?? ""),
  unit: series.binary ? "" : series.levelLabel,
  values: levels(variable),
  readings: readings(variable),
  spread: series.replicated.includes(variable) ? null : spreads(variable),
  threshold: series.thresholds[variable],
  isBinary: series.binary,
});
const activityPanel = (variable) => ({
  title: `${clipped(names[variable])}: activity`,
  unit: "Activity (SD)",
  values: activity(variable),
});
// A value that is no mean of readings stands for itself.
const pointsAt = ({ values, readings }, row) =>
  values[row] === null ? [] : readings?.[row].length ? readings[row] : [values[row]];

// A condition's line runs through the mean of its replicates at each time, and breaks at a gap.
function trace(view, { courses }, values, x, y) {
  const moments = new Map();
  for (const row of courses.flat()) {
    moments.set(view.at(row), [...(moments.get(view.at(row)) ?? []), values[row]]);
  }
  let [d, isJoined] = ["", false];
  for (const [time, replicates] of [...moments].sort(([a], [b]) => a - b)) {
    const seen = present(replicates);
    if (seen.length) {
      const at = `${x(time).toFixed(1)} ${y(mean(seen)).toFixed(1)}`;
      d += view.isLoose ? `M${at}m-2 0h4` : `${isJoined ? "L" : "M"}${at}`;
    }
    isJoined = seen.length > 0;
  }
  return svg("path", { class: "trace", d });
}

function panelPlot(panel, view, x, y, top) {
  const { values, spread, threshold = null, isBinary } = panel;
  const foot = top + BAND - 4;
  const conditions = view.conditions.map((condition, number) => {
    // On/off courses would hide one another, so each is drawn a little above the last.
    const lifted = (value) => y(value) - (isBinary ? 3 * number : 0);
    const rows = condition.courses
      .flat()
      .filter((row) => values[row] !== null && !series.interpolated[row]);
    const points = rows.flatMap((row) => {
      const [cx, r] = [x(view.at(row)), rows.length > 60 ? 1.4 : 2];
      const bar =
        spread?.[row] && `M${cx} ${y(values[row] - spread[row])}V${y(values[row] + spread[row])}`;
      return [
        ...pointsAt(panel, row).map((value) => svg("circle", { cx, cy: lifted(value), r })),
        bar ? svg("path", { class: "bar", d: bar }) : null,
      ];
    });
    // Replicates that were sampled at other times have no mean, so each gets its own line.
    const clocks = new Set(condition.courses.map((own) => own.map(view.at).join()));
    const groups =
      clocks.size > 1 ? condition.courses.map((own) => ({ courses: [own] })) : [condition];
    const lines = groups.map((group) => trace(view, group, panel.line ?? values, x, lifted));
    return svg("g", { color: data.colours[number] }, lines, points);
  });
  const ticks = isBinary ? [0, 1] : y.ticks(5);
  const cut = threshold === null ? NaN : y(threshold);
  return svg(
    "g",
    { class: "course" },
    svg("path", { class: "axis", d: `M${LEFT - 4} ${top + 18}V${foot}H${WIDTH}` }),
    cut > top + 18 && cut < foot
      ? svg("path", { class: "threshold", d: `M${LEFT} ${cut}H${WIDTH}` })
      : null,
    ticks.map((tick) =>
      label(LEFT - 8, y(tick) + 4, isBinary ? ["off", "on"][tick] : tickText(tick), "end"),
    ),
    label(0, 0, panel.unit, "middle", {
      transform: `translate(9 ${top + BAND / 2 + 8}) rotate(-90)`,
    }),
    label(LEFT - 4, top + 13, panel.title, "start", { class: "name" }),
    label(WIDTH, top + 13, panel.remark ?? "", "end"),
    conditions,
  );
}

function coursePlot(panels, view) {
  const rows = rowsIn(view);
  const x = scale(rows.map(view.at), LEFT + 2, WIDTH - RIGHT);
  // Panels of one variable share their scale, so that its fits can be compared.
  const extent = (panel) =>
    panels
      .filter((other) => other === panel || (other.variable ?? -1) === panel.variable)
      .flatMap(({ values, readings, spread, line }) =>
        rows.flatMap((row) => [
          line?.[row] ?? null,
          ...pointsAt({ values, readings }, row),
          ...(values[row] === null
            ? []
            : [-1, 1].map((way) => values[row] + way * (spread?.[row] ?? 0))),
        ]),
      );
  const foot = panels.length * BAND;
  return plot(
    foot + 30,
    panels.map((panel) => panel.title).join("; "),
    panels.map((panel, place) => {
      const y = scale(
        panel.isBinary ? [0, 1.25] : extent(panel),
        (place + 1) * BAND - 9,
        place * BAND + 23,
      );
      return panelPlot(panel, view, x, y, place * BAND);
    }),
    x
      .ticks(Math.min(6, new Set(rows.map(view.at)).size))
      .map((tick) => label(x(tick), foot + 9, tickText(tick), "middle")),
    label((WIDTH + LEFT) / 2, foot + 23, view.axis, "middle"),
  );
}

function legend(view) {
  const entry = ({ name, courses }, number) => {
    const held = runs.find(({ rows }) => rows.includes(courses[0][0])).held;
    const remark =
      held.length && !view.isLoose
        ? ` (${held.map((own) => clipped(names[own])).join(", ")} perturbed)`
        : "";
    return html(
      "span",
      {},
      html("i", { style: `color: ${data.colours[number]}` }),
      clipped(name, 40) + remark,
    );
  };
  return view.conditions.map(entry);
}

// Panels under their legend, with a choice of views. The first shown has the highest mean `gain`.
function overlay(panels, { caption = "", gain = () => 0, first = null, onView = null } = {}) {
  const worth = views.map((view) => mean(rowsIn(view).map(gain)));
  const [key, holder] = [html("span", { class: "legend" }), html("div", {})];
  const show = (number) => {
    key.replaceChildren(...legend(views[number]));
    holder.replaceChildren(coursePlot(panels, views[number]));
  };
  const onchange = ({ target }) => {
    show(target.selectedIndex);
    onView?.(target.selectedIndex);
  };
  const options = views.map((view) => html("option", {}, view.title));
  const chooser = html("select", { onchange, "aria-label": "Conditions to show" }, options);
  chooser.selectedIndex = first ?? worth.indexOf(Math.max(...worth));
  show(chooser.selectedIndex);
  const remarks = [
    caption,
    panels.some(({ readings }) => readings?.some((own) => own.length)) && "Points are replicates.",
    panels.some(({ spread }) => spread?.some(Boolean)) &&
      "Bars: the standard deviation of replicates.",
    panels.some(({ threshold }) => typeof threshold === "number") &&
      "Dashed: the on/off threshold.",
    series.total > series.times.length &&
      `This uses the first ${whole(series.times.length)} of ${whole(series.total)} time points.`,
  ];
  return html(
    "figure",
    {},
    views.length > 1 ? chooser : null,
    runs.length > 1 ? key : null,
    holder,
    html("figcaption", {}, remarks.filter(Boolean).join(" ")),
  );
}

function sparkline(values, view) {
  const rows = rowsIn(view);
  const [x, y] = [
    scale(rows.map(view.at), 0, 150),
    scale(
      rows.map((row) => values[row]),
      27,
      1,
    ),
  ];
  const lines = view.conditions.map((condition, number) =>
    svg("g", { color: data.colours[number] }, trace(view, condition, values, x, y)),
  );
  return svg(
    "svg",
    { class: "spark", viewBox: "0 0 150 28", preserveAspectRatio: "none", "aria-hidden": true },
    lines,
  );
}

// How often each state of the source is followed by each state of the target.
function tallyPlot(edge) {
  const [source, target, steps] = [levels(edge.source), levels(edge.target), stepsOf(edge)];
  const seen = runs
    .flatMap(({ rows }) => rows.slice(steps).map((row) => [source[row - steps], target[row]]))
    .filter((pair) => !pair.includes(null));
  const [height, states] = [180, ["off", "on"]];
  const [x, y] = [(on) => LEFT + 80 + 170 * on, (on) => height - 68 - 60 * on];
  const tally = (a, b) => {
    const count = seen.filter((pair) => pair[0] === a && pair[1] === b).length;
    const r = 30 * Math.sqrt(count / (seen.length || 1));
    return [
      svg("circle", { cx: x(a), cy: y(b), r }),
      label(x(a) + 36, y(b) + 4, counted(count, "time")),
    ];
  };
  const when = steps
    ? `${series.even ? delayText(steps * series.step) : counted(steps, "step")} earlier`
    : "at the same time";
  return plot(
    height,
    "The target against the source",
    svg("path", { class: "axis", d: `M${LEFT - 4} 19V${height - 35}H${WIDTH}` }),
    svg(
      "g",
      { class: `cloud sign${edge.sign}` },
      [0, 1].flatMap((a) => [0, 1].flatMap((b) => tally(a, b))),
    ),
    states.flatMap((state, on) => [
      label(LEFT - 8, y(on) + 4, state, "end"),
      label(x(on), height - 22, state, "middle"),
    ]),
    label(LEFT - 4, 12, clipped(names[edge.target], 48), "start", { class: "name" }),
    label((WIDTH + LEFT) / 2, height - 6, `${clipped(names[edge.source])}, ${when}`, "middle", {
      class: "name",
    }),
  );
}
