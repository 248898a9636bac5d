// One animal through time, and the checks of its model.

// A chart of scene.py. It tells `times` what is pointed at and selected, and shows what `times` holds.
class TimeChart {
  constructor(element, chart, drawing, times, isLast) {
    Object.assign(this, { chart, drawing, times, isLast });
    this.surface = new Surface(element, (context) => this.#draw(context));
    this.cursor = add(element, "div", { className: "cursor", hidden: true });
    this.sweep = add(element, "div", { className: "sweep", hidden: true });
    this.surface.follow({
      point: (place) => this.#point(place),
      drag: ({ start, now }) => {
        const [left, width] = [Math.min(start[0], now[0]), Math.abs(now[0] - start[0])];
        Object.assign(this.sweep.style, inPixels({ left, width }));
        this.sweep.hidden = false;
      },
      drop: (ends) => {
        this.sweep.hidden = true;
        if (ends) this.#select(ends.map(([x]) => this.frame.valueAt(x)).sort((a, b) => a - b));
      },
    });
    this.surface.on("dblclick", () => this.#select(null));
    times.addEventListener("select", () => this.surface.paint());
    times.addEventListener("point", () => this.#showCursor());
    this.surface.paint();
  }

  // The map's key and caption change with the selection. The chart stays under the pointer.
  #select(ends) {
    const top = () => this.surface.element.getBoundingClientRect().top;
    const before = top();
    this.times.select(ends);
    scrollBy(0, top() - before);
  }

  #draw(context) {
    const { surface, chart, drawing, times } = this;
    const { time, breaks } = drawing.path;
    const rows = rowsOf(drawing.path, times.selection);
    const [least, most] = rangeOf(chart.low.subarray(...rows), chart.high.subarray(...rows));
    const [across, up] = [
      times.selection ?? [time[0], time.at(-1)],
      [chart.least ?? least, chart.most ?? most],
    ];
    const margin = { left: 58, right: 4, top: 7, bottom: this.isLast ? 36 : 7 };
    const frame = (this.frame = frameFor(surface, across, up, margin));
    const xTicks = (drawing.calendar ? dateTicks : numberTicks)(...across, Math.min(frame.width / 62, 10));
    const yTicks = numberTicks(...up.map((value) => this.#read(value)), frame.height / 22);
    for (const tick of yTicks) tick.value = tick.value * chart.size + chart.zero;
    drawAxes(surface, context, frame, xTicks, yTicks);

    const fixes = chart.axis ? drawing.layers.filter(hasTips) : [];
    const layers = [
      bandOf({ ...chart, x: time, breaks }, times.selection),
      ...fixes.map((layer) => ({ ...layer, x: layer.time, y: layer[chart.axis], size: layer.size * 0.8 })),
      { mark: "line", colour: colour("forest"), x: time, y: chart.line, time, breaks },
    ];
    for (const layer of layers) drawLayer(context, layer, frame, times.selection);
    this.#showCursor();
  }

  #read(value) {
    return (value - this.chart.zero) / this.chart.size;
  }

  #point(place) {
    const { chart, drawing, times } = this;
    times.point(place && this.frame.valueAt(place[0]));
    if (!place) return;
    const [line, low, high] = [chart.line, chart.low, chart.high].map((values) =>
      this.#read(values[times.row]),
    );
    const value = Number.isNaN(line)
      ? ""
      : `\n${figures(line, 3)} (${figures(low, 3)} to ${figures(high, 3)})`;
    this.surface.tip(timeText(drawing.path.time[times.row], drawing.calendar) + value, ...place);
  }

  #showCursor() {
    const { frame, times, drawing } = this;
    this.surface.tip(null);
    this.cursor.hidden = times.row === null;
    if (times.row !== null)
      this.cursor.style.left = `${frame.margin.left + frame.x(drawing.path.time[times.row])}px`;
  }
}

// Dots for what was observed, on the line and band that a right model would give.
function drawCheck(element, { at, ...columns }) {
  const isPositive = [...columns.observed, ...columns.low].every((value) => value > 0);
  const logarithmic = element.dataset.check === "steps" && isPositive;
  const scaled = (name) => (logarithmic ? columns[name].map(Math.log10) : columns[name]);
  const [observed, expected, low, high] = ["observed", "expected", "low", "high"].map(scaled);
  const surface = new Surface(element, (context) => {
    const [across, up] = [rangeOf(at), rangeOf(observed, low, high)];
    const frame = frameFor(surface, across, up, { left: 50, right: 4, top: 7, bottom: 22 });
    const yTicks = (logarithmic ? logTicks : numberTicks)(...up, 6);
    drawAxes(surface, context, frame, numberTicks(...across, frame.width / 36), yTicks);
    drawLayer(context, bandOf({ x: at, low, high }), frame);
    drawLayer(context, { mark: "line", colour: colour("forest"), size: 1.4, x: at, y: expected }, frame);
    drawLayer(context, { mark: "dot", colour: colour("ink"), size: 6, x: at, y: observed }, frame);
    drawLayer(context, { mark: "dot", colour: colour("gold"), size: 5, x: at, y: observed }, frame);
  });
  surface.paint();
  return surface;
}
