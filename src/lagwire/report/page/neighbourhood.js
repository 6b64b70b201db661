// Draws what the search found: each variable between its neighbours, with a line to each.
// No lines cross, so this stays legible for any variable of any network.
const MOST_FOUND = 20;
const [ROW, GAP, MOST_IN_A_COLUMN] = [21, 3, 16];

class Neighbourhood {
  lines = new Map();

  constructor(frame, onEdge, onVariable) {
    Object.assign(this, { frame, onEdge, onVariable });
    this.ruler = document.createElement("canvas").getContext("2d");
    this.ruler.font = `600 ${data.shapes.font}px ${getComputedStyle(frame).fontFamily}`;
  }

  // What acts on a variable goes on its left. The rest go on its right, unless they are many.
  sides(variable, listed) {
    const own = listed.filter((edge) => edge.source === variable || edge.target === variable);
    const isIncoming = (edge) => hasDirection(edge) && edge.target === variable;
    const [left, right] = [own.filter(isIncoming), own.filter((edge) => !isIncoming(edge))];
    left.push(...right.splice(Math.max(MOST_IN_A_COLUMN, Math.ceil(own.length / 2))));
    return [left, right];
  }

  label(variable) {
    return clipped(
      names[variable].replace(/\p{Cc}/gu, " "),
      this.frame.clientWidth < 500 ? 13 : 28,
    );
  }

  width(variable) {
    return this.ruler.measureText(this.label(variable)).width + 12;
  }

  box(variable, x, y, height, kind = "") {
    const { half } = data.shapes;
    const width = this.width(variable);
    return svg(
      "g",
      {
        class: `node ${data.boxMarks[variable]} ${kind}`,
        transform: `translate(${x} ${y})`,
        onclick: () => this.onVariable(variable),
      },
      svg("title", {}, names[variable]),
      svg("rect", { x: -width / 2, y: -half, width, height, rx: half }),
      svg("text", { dy: "0.35em" }, this.label(variable)),
    );
  }

  // One edge and the box at its far end, on the `side` -1 or 1 of a variable.
  spoke(variable, edge, side, y) {
    const { half, spoke } = data.shapes;
    const shape = data.shapes[hasDirection(edge) ? "directed" : "undirected"][edge.sign];
    const isIncoming = edge.target === variable;
    const other = isIncoming ? edge.source : edge.target;
    const near = this.width(variable) / 2 + GAP;
    const [start, way] = isIncoming ? [near + spoke, -side] : [near, side];
    const line = svg(
      "g",
      {
        class: `edge sign${edge.sign} ${marksOf.get(edge)}`,
        transform: `translate(${side * start} ${y}) scale(${way} 1)`,
        onclick: () => this.onEdge(edge),
      },
      svg("title", {}, edgeTitle(edge)),
      ["grip", "band", "line"].map((kind) =>
        svg("path", { class: kind, d: shape.curve, "stroke-width": shape.width }),
      ),
      svg("path", { class: "tip", d: shape.tips }),
    );
    this.lines.set(edge, line);
    const score = {
      class: "score",
      x: side * (near + spoke / 2),
      y: y - 4.5,
      "pointer-events": "none",
    };
    const far = near + spoke + GAP + this.width(other) / 2;
    return [line, svg("text", score, edgeScore(edge)), this.box(other, side * far, y, 2 * half)];
  }

  show(found, listed) {
    const { half, font } = data.shapes;
    this.lines.clear();
    if (!found.length) return this.frame.replaceChildren();
    const picture = svg("svg", {
      role: "img",
      "font-size": font,
      "aria-label": "The neighbourhood. The table below lists the same edges.",
    });
    let top = 0;
    for (const variable of found.slice(0, MOST_FOUND)) {
      const sides = this.sides(variable, listed);
      const rows = Math.max(...sides.map((side) => side.length), 1);
      picture.append(
        this.box(variable, 0, top, (rows - 1) * ROW + 2 * half, "found"),
        ...sides.flatMap((own, right) =>
          own.flatMap((edge, row) => this.spoke(variable, edge, right ? 1 : -1, top + row * ROW)),
        ),
      );
      top += (rows + 0.7) * ROW;
    }
    this.frame.replaceChildren(picture);
    const bounds = picture.getBBox();
    const [width, height] = [bounds.width + 8, bounds.height + 16];
    const fitting = Math.min((this.frame.clientWidth - 16) / width, 560 / height, 1.8);
    const scale = Math.max(fitting, LEGIBLE / font);
    const viewBox = `${bounds.x - 4} ${bounds.y - 8} ${width} ${height}`;
    fill(picture, { viewBox, width: width * scale, height: height * scale }, []);
    this.frame.scrollTo((this.frame.scrollWidth - this.frame.clientWidth) / 2, 0);
  }
}
