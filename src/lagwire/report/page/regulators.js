// The leading regulators, and the activity of the one that is picked.
function showRegulators(onEdges) {
  const rows = rowsOf(data.regulators.columns);
  if (!rows.length) return;
  let view = 0;
  const counts = [
    {
      title: "Expected targets",
      key: "expected_targets",
      text: (row) => row.expected_targets.toFixed(1),
    },
    { title: "Selected targets", key: "selected_targets" },
    { title: "Probability that it acts", key: "probability" },
  ];
  const columns = [
    nameColumn("Regulator", "regulator"),
    {
      title: "Activity",
      // Sorted by this, the regulators that differ most between conditions come first.
      value: (row) => row.difference ?? null,
      text: (row) => sparkline(activity(row.regulator), views[view]),
    },
    ...counts
      .filter(({ key }) => key in rows[0])
      .map((own) => ({ ...plainColumn(own.key), ...own })),
  ];
  const options = { file: "regulators.csv", panel: byId("activity"), onPick: show, pageRows: 8 };
  const table = new Table(byId("ranking"), columns, rows, options);

  function show(row) {
    const { regulator, activity_from: targets, difference = null } = row;
    const basis = targets
      ? `From ${counted(targets, "likely target")}.`
      : "It has no likely target to tell its activity.";
    const contrast = difference
      ? ` On average highest in ${conditionText(row.highest_in)}, and ${plain(difference, 2)} SD lower in ${conditionText(row.lowest_in)}.`
      : "";
    const panels = [
      ...(targets || !isMeasured(regulator) ? [activityPanel(regulator)] : []),
      ...(isMeasured(regulator)
        ? [{ ...levelPanel(regulator), title: `${clipped(names[regulator])}: its own level` }]
        : []),
    ];
    const onView = (number) => {
      view = number;
      table.turnTo(table.page);
    };
    const button = html(
      "button",
      { onclick: () => onEdges(regulator, row.selected_targets > 0) },
      "Show its edges",
    );
    byId("activity").replaceChildren(
      overlay(panels, { caption: basis + contrast, first: view, onView }),
      html("p", { class: "aside" }, button),
    );
    table.mark(row);
  }

  table.show(rows);
  show(rows[0]);
}

// A bare number would not say what it is.
const conditionText = (name) => (/^\d+$/.test(name) ? `series ${name}` : name);
