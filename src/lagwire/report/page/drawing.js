// The network's picture arrives drawn. This zooms and moves it, and shows or hides its parts.
// Names smaller than this, in pixels, cannot be read.
const LEGIBLE = 11;

class Drawing {
  constructor(picture, onEdge, onVariable) {
    const parts = (kind, identify) =>
      new Map([...picture.querySelectorAll(kind)].map((part) => [identify(part.dataset), part]));
    this.picture = picture;
    this.lines = parts(".edge", ({ edge }) => edges[edge]);
    this.boxes = parts(".node", ({ variable }) => Number(variable));
    this.home = picture.getAttribute("viewBox").split(" ").map(Number);
    this.look(this.home);
    picture.addEventListener("click", (event) => {
      const edge = this.nearest(event);
      if (edge && !this.dragged) onEdge(edge);
    });
    picture.addEventListener("pointermove", (event) => {
      const edge = event.buttons ? null : this.nearest(event);
      picture.querySelector(".near")?.classList.remove("near");
      this.lines.get(edge)?.classList.add("near");
      picture.parentNode.title = edge ? `${edgeTitle(edge)}: ${edgeScore(edge)}` : "";
    });
    this.boxes.forEach((box, variable) =>
      box.addEventListener("click", () => this.dragged || onVariable(variable)),
    );
    this.listen();
  }

  place({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.picture.getScreenCTM().inverse());
  }

  // Where edges cross, several lie under the pointer, and the topmost need not be the one meant.
  nearest(event) {
    if (event.target.closest(".node")) return null;
    const at = this.place(event);
    const under = document.elementsFromPoint(event.clientX, event.clientY);
    let [best, least] = [null, Infinity];
    for (const part of new Set(under.map((shape) => shape.closest(".edge")).filter(Boolean))) {
      const curve = part.querySelector(".grip");
      for (let along = curve.getTotalLength(); along > 0; along -= 1) {
        const { x, y } = curve.getPointAtLength(along);
        const distance = Math.hypot(x - at.x, y - at.y);
        if (distance < least) [best, least] = [edges[part.dataset.edge], distance];
      }
    }
    return best;
  }

  listen() {
    const { picture } = this;
    const place = (event) => this.place(event);
    let held = null;
    picture.addEventListener("pointerdown", (event) => {
      held = { event, at: place(event) };
      this.dragged = false;
    });
    addEventListener("pointermove", (event) => {
      if (!event.buttons) held = null;
      if (!held) return;
      this.dragged ||= Math.hypot(event.x - held.event.x, event.y - held.event.y) > 4;
      const at = place(event);
      if (this.dragged) this.move(held.at.x - at.x, held.at.y - at.y);
    });
    // Without Ctrl, the wheel keeps scrolling the page. A pinch on a touchpad counts as Ctrl.
    const wheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), place(event));
    };
    picture.addEventListener("wheel", wheel, { passive: false });

    const nudge = (across, down) => () =>
      this.move((across * this.view[2]) / 8, (down * this.view[3]) / 8);
    const keys = {
      "+": () => this.zoom(1.5),
      "=": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
      0: () => this.look(this.home),
      ArrowLeft: nudge(-1, 0),
      ArrowRight: nudge(1, 0),
      ArrowUp: nudge(0, -1),
      ArrowDown: nudge(0, 1),
    };
    picture.addEventListener("keydown", (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    });
    byId("zoom-in").addEventListener("click", keys["+"]);
    byId("zoom-out").addEventListener("click", keys["-"]);
    byId("zoom-fit").addEventListener("click", keys[0]);
  }

  look(view) {
    this.view = view;
    this.picture.setAttribute("viewBox", view.join(" "));
    this.picture.classList.toggle("cropped", view[2] < this.home[2] || view[3] < this.home[3]);
  }

  move(across, down) {
    const [x, y, width, height] = this.view;
    this.look([x + across, y + down, width, height]);
  }

  zoom(wanted, about = null) {
    const [x, y, width, height] = this.view;
    const share = Math.max(120, Math.min(width / wanted, 2 * this.home[2])) / width;
    const fixed = about ?? { x: x + width / 2, y: y + height / 2 };
    const [left, top] = [fixed.x + (x - fixed.x) * share, fixed.y + (y - fixed.y) * share];
    this.look([left, top, width * share, height * share]);
  }

  show(passing) {
    this.lines.forEach((line, edge) => line.classList.toggle("off", !passing.has(edge)));
  }

  // Show everything if the names stay legible, and otherwise the part around an edge.
  open(edge) {
    const frame = [this.picture.clientWidth, this.picture.clientHeight];
    const room = frame.map((pixels) => (pixels * data.shapes.font) / LEGIBLE);
    const [left, top, ...whole] = this.home;
    if (!room[0] || whole.every((size, axis) => size <= room[axis])) return this.look(this.home);
    const box = this.lines.get(edge)?.getBBox();
    const middle = box?.width ? [box.x + box.width / 2, box.y + box.height / 2] : [left, top];
    const corner = [left, top].map((start, axis) => {
      const spare = whole[axis] - room[axis];
      const wanted = middle[axis] - room[axis] / 2 - start;
      return start + (spare < 0 ? spare / 2 : Math.max(0, Math.min(wanted, spare)));
    });
    this.look([...corner, ...room]);
  }
}
