// Ways out of the page: tables as CSV, the drawing as SVG, and the recipe to the clipboard.
const NUMBERED = ["source", "target", "regulator", "variable"];
const formula = new RegExp(`^(?:${data.formula})`);

function saveFile(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// As in lagwire's own .csv, an apostrophe keeps a spreadsheet from running a name.
function csvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  return `"${formula.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

// Variables go by the data's own names. Any display names follow in the last columns.
function saveRows(file, rows, keys) {
  const renamed = data.identifiers.length ? keys.filter((key) => NUMBERED.includes(key)) : [];
  const own = renamed.length ? data.identifiers : names;
  const cells = (row) => [
    ...keys.map((key) => (NUMBERED.includes(key) ? own[row[key]] : row[key])),
    ...renamed.map((key) => names[row[key]]),
  ];
  const lines = [[...keys, ...renamed.map((key) => `${key}_name`)], ...rows.map(cells)];
  const text = lines.map((line) => `${line.map(csvCell).join(",")}\n`).join("");
  // Without the mark, Excel garbles letters outside ASCII.
  saveFile(file, "text/csv", /[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text);
}

// A copy that needs no style sheet, without what only serves the pointer.
function standalone(original) {
  const looks = [
    "fill",
    "stroke",
    "stroke-width",
    "stroke-dasharray",
    "text-anchor",
    "font-size",
    "font-weight",
  ];
  const copy = original.cloneNode(true);
  const copies = [...copy.querySelectorAll("*")];
  original.querySelectorAll("*").forEach((part, place) => {
    if (!part.matches("path, rect, text")) return;
    const style = getComputedStyle(part);
    for (const look of part.matches("rect") ? [...looks, "rx"] : looks) {
      copies[place].setAttribute(look, style.getPropertyValue(look).replaceAll("px", ""));
    }
  });
  copy.querySelectorAll(".off, .grip, title").forEach((part) => part.remove());
  return [...copy.children];
}

// All that is drawn, whatever the zoom, above its key.
function saveDrawing(picture) {
  const { x, y, width, height } = picture.getBBox();
  const entries = [...document.querySelectorAll(".key > span")];
  const key = entries.map((entry, line) =>
    svg(
      "g",
      { transform: `translate(${x} ${y + height + 20 + 14 * line})` },
      standalone(entry.querySelector("svg")),
      svg("text", { x: 34, dy: "0.35em", "font-size": data.shapes.font }, entry.textContent),
    ),
  );
  const size = { width: Math.max(width, 150) + 24, height: height + 40 + 14 * key.length };
  const viewBox = `${x - 12} ${y - 12} ${size.width} ${size.height}`;
  const sheet = svg(
    "svg",
    { viewBox, ...size, "font-family": "sans-serif" },
    standalone(picture),
    key,
  );
  saveFile("network.svg", "image/svg+xml", new XMLSerializer().serializeToString(sheet));
}

for (const button of document.querySelectorAll("[data-copies]")) {
  const [source, offer] = [byId(button.dataset.copies), button.textContent];
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      // A mail program's preview may have no clipboard.
      getSelection().selectAllChildren(source);
      button.textContent = "Selected: now copy it";
    }
  });
  button.addEventListener("blur", () => (button.textContent = offer));
}
