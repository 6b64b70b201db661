// A sortable table, a page at a time. A column has a `title`, a `value` to sort by, and a `text`.
const PAGE_ROWS = 15;
const PRINTED_ROWS = 200;
const alphabet = new Intl.Collator("en", { numeric: true });

const nameColumn = (title, key) => ({ title, value: (row) => names[row[key]] });
const plainColumn = (key) => ({ title: heading(key), value: (row) => row[key] });

class Table {
  rows = [];
  page = 0;

  constructor(section, columns, allRows, onPick = null) {
    this.columns = columns.map((column) => ({
      text: (row) => plain(column.value(row)),
      numeric: allRows.some((row) => typeof column.value(row) === "number"),
      ...column,
    }));
    this.onPick = onPick;
    this.headings = this.columns.map((column) => {
      const button = html("button", { onclick: () => this.sortBy(column) }, column.title);
      return html("th", { scope: "col", class: column.numeric ? "number" : "" }, button);
    });
    this.body = html("tbody", {});
    this.place = html("span", {});
    this.back = html("button", { onclick: () => this.turnTo(this.page - 1) }, "Previous");
    this.on = html("button", { onclick: () => this.turnTo(this.page + 1) }, "Next");
    const head = html("thead", {}, html("tr", {}, this.headings));
    section.append(
      html("div", { class: "scroll" }, html("table", { class: "listing" }, head, this.body)),
      html("p", { class: "pager aside" }, this.back, this.on, this.place),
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

  turnTo(page, pageRows = PAGE_ROWS) {
    const total = this.rows.length;
    const [first, last] = [page * pageRows, Math.min(total, (page + 1) * pageRows)];
    this.page = page;
    this.lines = new Map(this.rows.slice(first, last).map((row) => [row, this.line(row)]));
    this.body.replaceChildren(...this.lines.values());
    this.place.textContent = total
      ? `${whole(first + 1)}–${whole(last)} of ${whole(total)}`
      : "None.";
    this.back.hidden = this.on.hidden = total <= pageRows;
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
    return html("tr", this.onPick ? { onclick: () => this.onPick(row) } : {}, cells);
  }

  mark(picked) {
    this.picked = picked;
    this.lines.forEach((line, row) => line.classList.toggle("picked", row === picked));
  }
}
