// The network's picture arrives drawn. This zooms and moves it, and shows or hides its parts.
class Drawing {
  constructor(picture, onEdge, onVariable) {
    const parts = (kind, identify) =>
      new Map([...picture.querySelectorAll(kind)].map((part) => [identify(part.dataset), part]));
    this.picture = picture;
    this.lines = parts(".edge", ({ edge }) => edges[edge]);
    this.boxes = parts(".node", ({ variable }) => Number(variable));
    this.home = picture.getAttribute("viewBox").split(" ").map(Number);
    this.look(this.home);
    this.lines.forEach((line, edge) => {
      line.append(svg("title", {}, `${edgeTitle(edge)}: ${scoreText(edge.score)}`));
      line.addEventListener("click", () => this.dragged || onEdge(edge));
    });
    this.boxes.forEach((box, variable) =>
      box.addEventListener("click", () => this.dragged || onVariable(variable)),
    );
    this.listen();
  }

  listen() {
    const { picture } = this;
    const place = ({ clientX, clientY }) =>
      new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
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

  // Draw the `passing` edges, with all but the `listed` ones and their variables faint.
  show(passing, listed, found) {
    const linked = new Set([...listed].flatMap((edge) => [edge.source, edge.target]));
    this.lines.forEach((line, edge) => {
      line.classList.toggle("off", !passing.has(edge));
      line.classList.toggle("faint", !listed.has(edge));
    });
    this.boxes.forEach((box, variable) => {
      const isFound = Boolean(found?.has(variable));
      box.classList.toggle("found", isFound);
      box.classList.toggle("faint", !isFound && !linked.has(variable));
    });
  }

  // Bring what the search found into view, with its neighbours.
  approach() {
    const boxes = [...this.picture.querySelectorAll(".node:not(.faint)")];
    if (!this.picture.querySelector(".found")) return this.look(this.home);
    const centres = boxes.map((box) => box.transform.baseVal[0].matrix);
    const [[x, width], [y, height]] = ["e", "f"].map((axis) => {
      const places = centres.map((centre) => centre[axis]);
      const [low, high] = [Math.min(...places), Math.max(...places)];
      const size = Math.max(high - low + 160, 420);
      return [(low + high - size) / 2, size];
    });
    const closer = width < 0.8 * this.home[2] && height < 0.8 * this.home[3];
    this.look(closer ? [x, y, width, height] : this.home);
  }

  mark(picked) {
    this.lines.forEach((line, edge) => line.classList.toggle("picked", edge === picked));
  }
}
