// A plain model of one target, to show what one regulator adds. The target relaxes towards a
// weighted sum of its regulators. It is given the first value of each series and never another,
// so it cannot look good by repeating the last one. It gets as many unrecorded pushes as the
// method found, with the regulator and without.

// The share of its level that the target keeps over one step. With 0 it follows at once.
const MEMORIES = [0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.9, 0.96];
const [MOST_REGULATORS, MOST_ENDS, PASSES] = [12, 20, 8];

// Least squares, by Gauss-Jordan elimination. A trace of ridge lets twin columns share.
function leastSquares(columns, wanted, rows) {
  const dot = (a, b) => rows.reduce((total, row) => total + a[row] * b[row], 0);
  const system = columns.map((one, i) =>
    [...columns, wanted].map((other, j) => dot(one, other) + (i === j ? 1e-6 : 0)),
  );
  system.forEach((pivot, i) => {
    for (const line of system.filter((other) => other !== pivot)) {
      const factor = line[i] / pivot[i];
      pivot.forEach((value, j) => (line[j] -= factor * value));
    }
  });
  return system.map((line, i) => line.at(-1) / line[i]);
}

// What stands for an edge's source: its own level or, where a prior gives it one, the activity of
// its other targets, whichever goes better with this target. Null if neither is known.
function signal({ source, target }) {
  const wanted = standardised(levels(target));
  const closeness = ({ values }) =>
    Math.abs(sum(standardised(values).map((value, row) => value * wanted[row])));
  const choices = [{ values: levels(source) }];
  if (shares.some((row) => row.source === source)) {
    choices.push({ values: activity(source, target), isActivity: true });
  }
  const known = choices.filter(({ values }) => present(values).length);
  return known.sort((a, b) => closeness(b) - closeness(a))[0] ?? null;
}

// An edge's source as its target feels it: delayed, and with gaps bridged by the last value.
function drive(edge) {
  const values = standardised(signal(edge).values);
  return runs.flatMap(({ rows }) => {
    let last = 0;
    return rows.map((row) => (last = values[Math.max(row - stepsOf(edge), rows[0])] ?? last));
  });
}

// The response, along some rows, to an `input` from a level of `start`.
function relaxed(rows, memory, input, start) {
  let level = start;
  return rows.map((row, place) => {
    const kept = place ? memory ** ((series.times[row] - series.times[row - 1]) / series.step) : 1;
    return (level = kept * level + (1 - kept) * input(row));
  });
}

// The responses to a push that lasts from the start of a series to one of several moments.
const pushShapes = (rows, memory) =>
  inParts(rows.slice(1), Math.ceil(rows.length / MOST_ENDS)).map((part) =>
    relaxed(rows, memory, (row) => row <= part.at(-1), 0),
  );

// The `count` pushes, one to a series at most, that take up most of what is `left` unexplained.
function bestPushes(stretches, shapes, left, count) {
  const byGain = (one, other) => other.gain - one.gain;
  const best = stretches.flatMap(({ rows }, number) => {
    const fitted = shapes[number].map((shape) => {
      const along = sum(shape.map((value, place) => value * (left[rows[place]] ?? 0)));
      const square = sum(
        shape.filter((_, place) => left[rows[place]] !== null).map((value) => value ** 2),
      );
      return { rows, shape, size: along / (square || 1), gain: along ** 2 / (square || 1) };
    });
    return fitted.sort(byGain).slice(0, 1);
  });
  const pushed = left.map(() => 0);
  for (const { rows, shape, size } of best.sort(byGain).slice(0, count)) {
    rows.forEach((row, place) => (pushed[row] = size * shape[place]));
  }
  return pushed;
}

function refit(target, drives) {
  const [values, pushes] = [levels(target), data.hiddenInputs[target]];
  // A course starts at its first value. A lone sample has settled, and a held target is not fitted.
  const stretches = runs
    .filter(({ held, rows }) => !held.includes(target) && rows.some((row) => values[row] !== null))
    .map(({ rows }) => ({
      isLone: rows.length === 1,
      rows: rows.slice(rows.findIndex((row) => values[row] !== null)),
    }));
  const scored = stretches
    .flatMap(({ rows, isLone }) => rows.slice(isLone ? 0 : 1))
    .filter((row) => values[row] !== null);
  const centre = mean(scored.map((row) => values[row]));
  const total = sum(scored.map((row) => (values[row] - centre) ** 2));
  if (scored.length <= drives.length + 2 * pushes + 2 || !total) return null;

  const attempt = (memory) => {
    const response = (input, start) => {
      const course = values.map(() => null);
      for (const { rows, isLone } of stretches) {
        const own = relaxed(rows, memory, input, (isLone ? input : start)(rows[0]));
        rows.forEach((row, place) => (course[row] = own[place]));
      }
      return course;
    };
    const inputs = [() => 1, ...drives.map((own) => (row) => own[row])];
    const columns = inputs.map((input) => response(input, () => 0));
    const fading = response(
      () => 0,
      (row) => values[row],
    );
    const shapes = stretches.map(({ rows }) => (pushes ? pushShapes(rows, memory) : []));
    // The weights and the pushes are fitted in turn.
    let [driven, pushed] = [null, values.map(() => 0)];
    for (let pass = 0; pass < (pushes ? PASSES : 1); pass++) {
      const wanted = values.map((value, row) => value - fading[row] - pushed[row]);
      const weights = leastSquares(columns, wanted, scored);
      driven = fading.map(
        (rest, row) => rest + sum(columns.map((column, i) => weights[i] * column[row])),
      );
      const left = values.map((value, row) => (value === null ? null : value - driven[row]));
      pushed = bestPushes(stretches, shapes, left, pushes);
    }
    const course = driven.map((value, row) => (fading[row] === null ? null : value + pushed[row]));
    return {
      course,
      explained: 1 - sum(scored.map((row) => (values[row] - course[row]) ** 2)) / total,
    };
  };
  return MEMORIES.map(attempt).reduce((one, other) =>
    other.explained > one.explained ? other : one,
  );
}

// The fits with and without an edge, beside the target's other selected edges. Null if the data
// are too few for them.
function refits(edge) {
  const { source, target } = edge;
  if (source === target || !signal(edge)) return null;
  const others = edges
    .filter(
      (own) => own.selected && own.target === target && ![source, target].includes(own.source),
    )
    .slice(0, MOST_REGULATORS)
    .filter(signal)
    .map(drive);
  const full = refit(target, [drive(edge), ...others]);
  return full && { full, reduced: refit(target, others), others: others.length };
}
