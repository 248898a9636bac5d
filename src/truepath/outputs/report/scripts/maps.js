// A map of layers, which were projected beforehand. A view is its middle, `x` and `y`, and the size of a `pixel`.

const TILE_ADDRESS = document.body.dataset.tiles;
const GROUND = 0; // the depth, in layers.py, of what lies under any tiles
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

// The sheet that a drawing lies on, or null on a plane.
const sheetOf = ({ sheet }) => (sheet === null ? null : unpack(document.getElementById(`sheet-${sheet}`)));

// It sends "reset" when the reader asks for the first view, and "paint" once it has been drawn.
class MapView extends EventTarget {
  selection = null; // the first and last time to show
  extra = []; // layers that come and go, over the rest
  #moved = null; // the view, once the reader has changed it
  #off = new Set(); // labels that the reader has switched off

  constructor(figure, drawing, sheet) {
    super();
    Object.assign(this, { figure, drawing, sheet, box: drawing.view });
    const layers = [...drawing.layers, ...(sheet?.layers ?? [])];
    this.layers = [...layers].sort((a, b) => a.depth - b.depth);
    this.surface = new Surface(figure.querySelector(".map"), (context) => this.#draw(context));
    this.scale = add(this.surface.element, "div", { className: "scale" });
    this.tiles =
      sheet && TILE_ADDRESS && new Tiles(TILE_ADDRESS, sheet.radius, () => this.surface.paintSoon());
    this.#addKey(layers);
    this.#addControls();
  }

  get view() {
    const [left, right, bottom, top] = this.box;
    const pixel = Math.max((right - left) / this.surface.width, (top - bottom) / this.surface.height);
    return this.#moved ?? { x: (left + right) / 2, y: (bottom + top) / 2, pixel };
  }

  // Fits the map to a box of left, right, bottom and top.
  show(box) {
    [this.box, this.#moved] = [box, null];
    this.surface.paint();
  }

  // The layers that are switched on.
  get shown() {
    return this.layers.filter((layer) => !this.#off.has(layer.label));
  }

  // The length on the sheet of a unit on the ground.
  stretch(x, y) {
    if (!this.sheet) return 1;
    const { mercator, radius } = this.sheet;
    return mercator ? Math.cosh(y / radius) : 1 + (Math.hypot(x, y) / (2 * radius)) ** 2;
  }

  // A mouse pans. One finger is left to scroll the page.
  follow(handlers) {
    const drag = ({ last, now, touch }) => touch || this.#move(last, now);
    this.surface.follow({ ...handlers, drag });
  }

  // Takes the place at one pixel to another, and magnifies the map about it.
  #move(from, to, factor = 1) {
    const { x, y, pixel } = this.view;
    const { width, height } = this.surface;
    const first = (this.drawing.view[1] - this.drawing.view[0]) / width;
    const next = clamp(pixel / factor, first / 1e5, Math.max(first * 200, pixel));
    this.#moved = {
      x: x + (from[0] - width / 2) * pixel - (to[0] - width / 2) * next,
      y: y - (from[1] - height / 2) * pixel + (to[1] - height / 2) * next,
      pixel: next,
    };
    this.surface.paintSoon();
  }

  #addControls() {
    const { surface } = this;
    const zoom = (factor, about = [surface.width / 2, surface.height / 2]) =>
      this.#move(about, about, factor);
    const buttons = add(surface.element, "div", { className: "buttons" });
    add(buttons, "button", { textContent: "+", ariaLabel: "Zoom in", onclick: () => zoom(2) });
    add(buttons, "button", { textContent: "−", ariaLabel: "Zoom out", onclick: () => zoom(1 / 2) });
    add(buttons, "button", { textContent: "Reset", onclick: () => this.dispatchEvent(new Event("reset")) });
    this.addEventListener("reset", () => this.show(this.drawing.view));
    // A plain wheel scrolls the page. Browsers send a trackpad's pinch as the wheel with Ctrl.
    surface.on("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoom(2 ** (-clamp(event.deltaY, -30, 30) / 60), surface.place(event));
    });
    surface.on("dblclick", (event) => event.target.closest("button") || zoom(2, surface.place(event)));
    surface.on("keydown", (event) => {
      if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.#move([0, 0], ARROWS[event.key]);
    });
    let pinch = null;
    const followFingers = (event) => {
      const [last, [a, b]] = [pinch, [...event.touches].map((touch) => surface.place(touch))];
      pinch = b && {
        middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2],
        apart: Math.hypot(a[0] - b[0], a[1] - b[1]),
      };
      if (pinch && event.cancelable) event.preventDefault();
      if (pinch && last) this.#move(last.middle, pinch.middle, pinch.apart / last.apart || 1);
    };
    for (const type of ["touchstart", "touchmove", "touchend"]) surface.on(type, followFingers);
  }

  #addKey(layers) {
    const key = this.figure.querySelector(".key");
    key.replaceChildren();
    this.entries = new Map();
    for (const layer of layers) {
      if (!layer.label || this.entries.has(layer.label)) continue;
      const entry = addKeyEntry(key, layer, layer.depth === GROUND ? "span" : "button");
      this.entries.set(layer.label, entry);
      if (layer.depth === GROUND) continue;
      entry.setAttribute("aria-pressed", true);
      entry.onclick = () => {
        if (!this.#off.delete(layer.label)) this.#off.add(layer.label);
        entry.setAttribute("aria-pressed", !this.#off.has(layer.label));
        this.surface.paint();
      };
    }
  }

  #draw(context) {
    const { surface, sheet, view, selection } = this;
    const [across, up] = [(surface.width * view.pixel) / 2, (surface.height * view.pixel) / 2];
    const [xs, ys] = [
      [view.x - across, view.x + across],
      [view.y - up, view.y + up],
    ];
    const frame = (this.frame = frameFor(surface, xs, ys, { left: 0, right: 0, top: 0, bottom: 0 }));
    const seen = new Set(this.#off);
    const isEarth = (layer) => sheet?.layers.includes(layer);
    const draw = (layer) => {
      context.save();
      // The sheet's first layer, the sea, is the part that is mapped.
      if (isEarth(layer)) {
        traceRings(context, sheet.layers[0], frame);
        context.clip();
      }
      if (drawLayer(context, layer, frame, selection)) seen.add(layer.label);
      context.restore();
    };

    if (!sheet)
      this.#drawGrid(context, numberTicks(...xs, frame.width / 110), numberTicks(...ys, frame.height / 70));
    this.shown.filter((layer) => layer.depth === GROUND).forEach(draw);
    const tiles = this.tiles && this.tiles.draw(context, frame, view);
    // Tiles have their own land and shore.
    const isCovered = (layer) => layer.depth === GROUND || (tiles === "all" && isEarth(layer));
    if (tiles === "all") for (const layer of sheet.layers) seen.delete(layer.label);
    [...this.shown.filter((layer) => !isCovered(layer)), ...this.extra].forEach(draw);

    for (const [label, entry] of this.entries) entry.hidden = !seen.has(label);
    for (const note of this.figure.querySelectorAll("[data-tiles]"))
      note.hidden = note.dataset.tiles !== tiles;
    if (sheet) this.#labelDegrees();
    this.#drawScale();
    this.dispatchEvent(new Event("paint"));
  }

  #drawGrid(context, xTicks, yTicks) {
    const { surface, frame } = this;
    context.fillStyle = colour("grid");
    for (const { value, text } of xTicks) {
      context.fillRect(frame.x(value), 0, 1, frame.height);
      surface.label(text, frame.x(value), frame.height - 11);
    }
    for (const { value, text } of yTicks) {
      context.fillRect(0, frame.y(value), frame.width, 1);
      surface.label(text, 6, frame.y(value), 0);
    }
  }

  // Each meridian where it meets the bottom edge, and each parallel the left.
  #labelDegrees() {
    const { surface, frame } = this;
    const { graticule } = this.sheet;
    const [x, y] = [graticule.x.map(frame.x), graticule.y.map(frame.y)];
    piecesOf(graticule).forEach(([first, end], line) => {
      const [text, isMeridian] = graticule.labels[line];
      const [along, across, edge, length] = isMeridian
        ? [x, y, frame.height, frame.width]
        : [y, x, 0, frame.height - 40];
      for (let at = first + 1; at < end; at++) {
        const share = (edge - across[at - 1]) / (across[at] - across[at - 1]);
        const place = along[at - 1] + share * (along[at] - along[at - 1]);
        if (!(share >= 0 && share < 1 && place > 24 && place < length - 24)) continue;
        if (isMeridian) surface.label(text, place, frame.height - 11);
        else surface.label(text, 6, place, 0);
      }
    });
  }

  #drawScale() {
    const { x, y, pixel } = this.view;
    const perPixel = pixel / this.stretch(x, y);
    const size = roundStep(Math.min(60, this.surface.width / 8) * perPixel);
    this.scale.style.width = `${size / perPixel}px`;
    this.scale.textContent = lengthText(size, this.drawing.unit);
  }
}

// A map of the study. A layer that belongs to an animal names it when pointed at, and opens it on a click.
function drawStudyMap(figure, drawing, sheet, names, open) {
  const map = new MapView(figure, drawing, sheet);
  const owned = () => map.shown.filter((layer) => layer.animal !== null);
  const animalAt = (place, reach) =>
    (place && nearest(owned(), map.frame, place, reach)?.layer.animal) ?? null;
  map.follow({
    point(place, reach) {
      const animal = animalAt(place, reach);
      map.surface.tip(names[animal], ...(place ?? []));
      map.surface.canvas.style.cursor = animal === null ? "" : "pointer";
    },
    click(place, reach) {
      const animal = animalAt(place, reach);
      if (animal !== null) open(animal);
    },
  });
  map.surface.paint();
}
