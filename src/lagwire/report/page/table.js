// A sortable table, a page at a time. A column has a `title`, a `value` to sort by, and a `text`.
const PAGE_ROWS = 15;
const PRINTED_ROWS = 200;
const alphabet = new Intl.Collator("en", { numeric: true });

const nameColumn = (title, key) => ({ title, value: (row) => names[row[key]] });
const plainColumn = (key) => ({
  title: heading(key),
  value: (row) => row[key],
  text: (row) =>
    (key.endsWith("probability") && row[key] !== null ? probabilityText : plain)(row[key]),
});

// With a `file`, the rows can be downloaded. With a `panel`, picking a row fills that by `onPick`.
class Table {
  rows = [];
  page = 0;

  constructor(section, columns, allRows, { file, panel, onPick, pageRows = PAGE_ROWS } = {}) {
    this.columns = columns.map((column) => ({
      text: (row) => plain(column.value(row)),
      numeric: allRows.some((row) => typeof column.value(row) === "number"),
      ...column,
    }));
    Object.assign(this, { panel, onPick, pageRows });
    this.headings = this.columns.map((column) => {
      const button = html("button", { onclick: () => this.sortBy(column) }, column.title);
      return html("th", { scope: "col", class: column.numeric ? "number" : "" }, button);
    });
    this.body = html("tbody", {});
    this.place = html("span", {});
    this.back = html("button", { onclick: () => this.turnTo(this.page - 1) }, "Previous");
    this.on = html("button", { onclick: () => this.turnTo(this.page + 1) }, "Next");
    const head = html("thead", {}, html("tr", {}, this.headings));
    const download = () => saveRows(file, this.rows, Object.keys(allRows[0]));
    this.save = html("button", { onclick: download }, "Download CSV");
    const kind = panel ? "listing pickable" : "listing";
    // Escape leads back from the panel to the row that filled it.
    panel?.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.lines.get(this.picked)?.querySelector("button").focus();
    });
    section.append(
      html("div", { class: "scroll" }, html("table", { class: kind }, head, this.body)),
      html(
        "p",
        { class: "pager aside" },
        this.back,
        this.on,
        this.place,
        file ? this.save : html("span", {}),
      ),
    );
    addEventListener("beforeprint", () => this.turnTo(0, PRINTED_ROWS));
    addEventListener("afterprint", () => this.turnTo(0));
  }

  sortBy(column) {
    const first = column.numeric ? -1 : 1;
    this.order = { column, way: this.order?.column === column ? -this.order.way : first };
    this.headings.forEach((cell, place) => {
      const way = this.order.way > 0 ? "ascending" : "descending";
      cell.setAttribute("aria-sort", this.columns[place] === column ? way : "none");
    });
    this.show(this.rows);
  }

  show(rows) {
    this.rows = [...rows];
    if (this.order) {
      const { column, way } = this.order;
      this.rows.sort((one, other) => {
        const [a, b] = [column.value(one), column.value(other)];
        if (a === null || b === null) return (a === null) - (b === null);
        return way * (column.numeric ? a - b : alphabet.compare(a, b));
      });
    }
    this.turnTo(0);
  }

  turnTo(page, pageRows = this.pageRows) {
    const total = this.rows.length;
    const [first, last] = [page * pageRows, Math.min(total, (page + 1) * pageRows)];
    this.page = page;
    this.lines = new Map(this.rows.slice(first, last).map((row) => [row, this.line(row)]));
    this.body.replaceChildren(...this.lines.values());
    this.place.textContent = total
      ? `${whole(first + 1)}–${whole(last)} of ${whole(total)}`
      : "None.";
    this.back.hidden = this.on.hidden = total <= pageRows;
    this.save.disabled = !total;
    this.back.disabled = first === 0;
    this.on.disabled = last === total;
    this.mark(this.picked);
  }

  line(row) {
    const cells = this.columns.map((column, place) => {
      // The button lets a keyboard pick the row.
      const text = this.onPick && !place ? html("button", {}, column.text(row)) : column.text(row);
      return html("td", { class: column.numeric ? "number" : "" }, text);
    });
    const onclick = () => {
      this.onPick(row);
      visit(this.panel);
    };
    return html("tr", this.onPick ? { onclick } : {}, cells);
  }

  mark(picked) {
    this.picked = picked;
    this.lines.forEach((line, row) => line.classList.toggle("picked", row === picked));
  }
}
