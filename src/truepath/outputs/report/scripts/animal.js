// One animal's figures, tied together by the times that the reader points at and selects.

// The most 95% regions that are outlined over a selection. More would merge.
const MOST_REGIONS = 12;

// It sends "point" when `row` changes, and "select" when `selection` does.
class Times extends EventTarget {
  row = null; // of the path, that is pointed at
  selection = null; // the first and last time

  constructor(time) {
    super();
    this.time = time;
  }

  nearestRow(wanted) {
    const after = clamp(rowOf(this.time, wanted), 1, this.time.length - 1);
    return after - (wanted - this.time[after - 1] < this.time[after] - wanted);
  }

  point(time) {
    this.row = time === null ? null : this.nearestRow(time);
    this.dispatchEvent(new Event("point"));
  }

  // A selection grows to the path's nearest points, so that it is never empty.
  select(ends) {
    const { time } = this;
    const first = ends && clamp(rowOf(time, ends[0]) - 1, 0, time.length - 2);
    const last = ends && clamp(rowOf(time, ends[1]), first + 1, time.length - 1);
    if (ends && time[first] === time[last]) return;
    this.selection = ends && [time[first], time[last]];
    this.point(null);
    this.dispatchEvent(new Event("select"));
  }
}

// Gives the surfaces, to be removed when another animal is shown.
function drawAnimal(article, drawing, sheet) {
  const times = new Times(drawing.path.time);
  const all = (selector) => [...article.querySelectorAll(selector)];
  const key = article.querySelector(".series .key");
  key.replaceChildren();
  addKeyEntry(key, { label: "Estimate", mark: "line", colour: colour("forest") });
  addKeyEntry(key, { label: "95% interval", mark: "area", colour: colour("region") });
  for (const layer of drawing.layers.filter(hasTips)) addKeyEntry(key, layer);

  function showSelection() {
    const ends = times.selection?.map((time) => timeText(time, drawing.calendar));
    for (const note of all(".selected")) {
      note.hidden = !ends;
      note.querySelector("span").textContent = ends ? `Showing only ${ends.join(" to ")}.` : "";
      note.querySelector("button").onclick = () => times.select(null);
    }
  }
  times.addEventListener("select", showSelection);
  showSelection();
  offerSpells(all("[data-times]"), times, article.querySelector(".track, .series"));

  const last = drawing.charts.length - 1;
  return [
    ...all(".track").map((figure) => drawTrackMap(figure, drawing, sheet, times).surface),
    ...all(".chart").map(
      (element, at) => new TimeChart(element, drawing.charts[at], drawing, times, at === last).surface,
    ),
    ...all("[data-check]").map((element) => drawCheck(element, drawing.checks[element.dataset.check])),
  ];
}

// Each button selects the times of a trip or a stay, and brings the figure into view. Pressed again, it lets go.
function offerSpells(buttons, times, figure) {
  const release = () => buttons.forEach((button) => button.setAttribute("aria-pressed", false));
  times.addEventListener("select", release);
  release();
  for (const button of buttons)
    button.onclick = () => {
      const choose = button.getAttribute("aria-pressed") === "false";
      times.select(choose ? button.dataset.times.split(" ").map(Number) : null);
      button.setAttribute("aria-pressed", choose);
      if (choose) figure.scrollIntoView({ block: "nearest" });
    };
}

function drawTrackMap(figure, drawing, sheet, times) {
  const { path } = drawing;
  const map = new MapView(figure, drawing, sheet);
  const region = add(map.surface.element, "div", { className: "region", hidden: true });
  const regionLooks = { label: "95% region", mark: "dashes", colour: colour("ink"), size: 1 };
  map.entries.set(regionLooks.label, addKeyEntry(figure.querySelector(".key"), regionLooks));

  function showRegion() {
    const { row } = times;
    map.surface.tip(null);
    region.hidden = row === null;
    if (row === null) return;
    const [left, top] = [map.frame.x(path.x[row]), map.frame.y(path.y[row])];
    const [width, height] = [path.major, path.minor].map((axes) => (2 * axes[row]) / map.view.pixel);
    Object.assign(region.style, inPixels({ left, top, width, height }), { rotate: `${-path.angle[row]}rad` });
  }

  function point(place, reach) {
    const near = (layers) => place && nearest(layers, map.frame, place, reach, times.selection);
    const marker = near(map.shown.filter(hasTips));
    const found = marker ?? near([{ ...path, mark: "line", size: 0, label: "Estimated path", tips: {} }]);
    times.point(found ? found.layer.time[found.row] : null);
    if (!found) return;
    const { layer, row } = found;
    const tips = Object.entries(layer.tips).map(([name, values]) => `, ${name} ${figures(values[row])}`);
    const radius = path.major[times.row] / map.stretch(path.x[times.row], path.y[times.row]);
    const within = `95% region: within ${lengthText(radius, drawing.unit)} of the path`;
    map.surface.tip(
      [layer.label + tips.join(""), timeText(layer.time[row], drawing.calendar), within].join("\n"),
      ...place,
    );
  }

  times.addEventListener("select", () => {
    const { selection } = times;
    const regions = selection && { ...regionLooks, ...regionsOver(path, times) };
    Object.assign(map, { selection, extra: selection ? [regions] : [] });
    const span = (axis) => rangeOf(path[axis].subarray(...rowsOf(path, selection)), regions[axis]);
    map.show(selection ? [...span("x"), ...span("y")] : drawing.view);
  });
  times.addEventListener("point", showRegion);
  map.addEventListener("paint", showRegion);
  map.addEventListener("reset", () => times.selection && times.select(null));
  map.follow({ point });
  map.surface.paint();
  return map;
}

// The outlines of the 95% regions, at even times through the selection.
function regionsOver(path, times) {
  const [first, last] = times.selection;
  const even = Array.from(
    { length: MOST_REGIONS },
    (_, at) => first + ((last - first) * at) / (MOST_REGIONS - 1),
  );
  const outlines = { x: [], y: [], breaks: [] };
  for (const row of new Set(even.map((time) => times.nearestRow(time)))) {
    const [cos, sin] = [Math.cos(path.angle[row]), Math.sin(path.angle[row])];
    outlines.breaks.push(outlines.x.length);
    for (let turn = 0; turn <= 1; turn += 1 / 64) {
      const along = path.major[row] * Math.cos(2 * Math.PI * turn);
      const across = path.minor[row] * Math.sin(2 * Math.PI * turn);
      outlines.x.push(path.x[row] + along * cos - across * sin);
      outlines.y.push(path.y[row] + along * sin + across * cos);
    }
  }
  return outlines;
}
