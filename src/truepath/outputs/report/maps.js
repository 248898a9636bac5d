// The maps. Everything on them was projected beforehand, so here they are plain plots with equal scales.

async function newMap(figure, { sheet: number, view, unit }) {
  const holder = figure.querySelector(".map");
  const sheet = number === null ? null : await load(`sheet-${number}`);
  const [left, bottom] = sheet ? [0, 0] : [72, 26];
  const [width, height] = [holder.clientWidth - left, holder.clientHeight - bottom];
  const pixel = Math.max((view[1] - view[0]) / width, (view[3] - view[2]) / height);
  const home = { x: (view[0] + view[1]) / 2, y: (view[2] + view[3]) / 2, pixel };
  const plot = newPlot({
    frame_width: width,
    frame_height: height,
    min_border: 0,
    min_border_left: left,
    x_range: range(0, 1),
    y_range: range(0, 1),
    background_fill_color: sheet ? colour("sea") : null,
    lod_threshold: 6000,
    ...(sheet && { x_axis_type: null, y_axis_type: null }),
  });
  const wheel = new Bokeh.WheelZoomTool({ zoom_on_axis: false });
  plot.add_tools(new Bokeh.PanTool(), wheel);
  plot.toolbar.active_scroll = wheel;
  if (sheet && OPTIONS.tiles) {
    const tile_source = new Bokeh.WMTSTileSource({ url: OPTIONS.tiles });
    plot.renderers = [new Bokeh.TileRenderer({ tile_source })];
  }
  const now = () => ({
    x: (plot.x_range.start + plot.x_range.end) / 2,
    y: (plot.y_range.start + plot.y_range.end) / 2,
    pixel: (plot.x_range.end - plot.x_range.start) / width,
  });
  const look = ({ x, y, pixel }) => {
    plot.x_range.setv({ start: x - (pixel * width) / 2, end: x + (pixel * width) / 2 });
    plot.y_range.setv({ start: y - (pixel * height) / 2, end: y + (pixel * height) / 2 });
  };
  const zoom = (factor) => () => look({ ...now(), pixel: now().pixel * factor });

  async function show() {
    const relabel = sheet ? degreeLabels(plot, sheet) : () => {};
    look(home);
    holder.replaceChildren();
    const shown = await Bokeh.Plotting.show(plot, holder);
    const scale = add(holder, "div", { className: "scale" });
    scale.style.marginLeft = `${left}px`;
    const update = () => (relabel(), drawScale(scale, sheet, now(), unit));
    for (const side of [plot.x_range, plot.y_range]) side.change.connect(update);
    update();
    const buttons = add(holder, "div", { className: "buttons" });
    add(buttons, "button", { textContent: "+", ariaLabel: "Zoom in", onclick: zoom(1 / 2) });
    add(buttons, "button", { textContent: "−", ariaLabel: "Zoom out", onclick: zoom(2) });
    add(buttons, "button", { textContent: "Reset", onclick: () => look(home) });
    return shown;
  }
  if (sheet) {
    const shore = OPTIONS.tiles ? "" : ` Near the path, the shore may be off by ${length(sheet.tolerance, "m")}.`;
    figure.querySelector(".source").textContent = `${sheet.name} map, with the scale of its middle.${shore}`;
  }
  return { plot, sheet, show };
}

const add = (parent, tag, values) => parent.appendChild(Object.assign(document.createElement(tag), values));

function drawScale(bar, sheet, { x, y, pixel }, unit) {
  let stretch = 1;
  if (sheet?.name === "Mercator") stretch = Math.cosh(y / sheet.radius);
  else if (sheet) stretch += (Math.hypot(x, y) / (2 * sheet.radius)) ** 2;
  const longest = (150 * pixel) / stretch;
  const power = 10 ** Math.floor(Math.log10(longest));
  const size = power * ([5, 2].find((digit) => digit * power <= longest) ?? 1);
  bar.style.width = `${(150 * size) / longest}px`;
  bar.textContent = length(size, unit);
}

// Land is see-through and lies over the regions, so that neither hides the other.
function drawEarth(plot, sheet) {
  if (!sheet) return;
  if (!OPTIONS.tiles) mark(plot, "patch", sheet.land, { fill_color: colour("land"), fill_alpha: 0.35, line_color: null });
  mark(plot, "line", sheet.graticule, { line_color: colour("ink"), line_alpha: 0.1 });
}

// Gives a function that labels each meridian where it meets the bottom edge, and each parallel the left.
function degreeLabels(plot, { graticule, labels }) {
  const places = [
    { meridian: true, along: "x", across: "y", looks: { text_align: "center", y_offset: -4 }, room: 0.07 },
    { meridian: false, along: "y", across: "x", looks: { text_baseline: "middle", x_offset: 6 }, room: 0.05 },
  ];
  for (const place of places) {
    const looks = { ...prefixed("text_", TEXT), ...place.looks };
    place.source = mark(plot, "text", { x: [], y: [], text: [] }, looks).data_source;
  }
  return () =>
    places.forEach(({ meridian, along, across, source, room }) => {
      const [edge, { start, end }] = [plot[`${across}_range`].start, plot[`${along}_range`]];
      const [u, v, found] = [graticule[along], graticule[across], { x: [], y: [], text: [] }];
      for (let at = 1, line = 0; at < u.length; at++) {
        if (Number.isNaN(u[at])) line++;
        if (!((v[at - 1] - edge) * (v[at] - edge) < 0) || labels[line][1] !== meridian) continue;
        const place = u[at - 1] + ((u[at] - u[at - 1]) * (edge - v[at - 1])) / (v[at] - v[at - 1]);
        const clear = [start, end, ...found[along]].every((other) => Math.abs(place - other) > room * (end - start));
        if (!clear || place < start || place > end) continue;
        found[along].push(place);
        found[across].push(edge);
        found.text.push(labels[line][0]);
      }
      source.data = found;
    });
}

async function drawOverview(figure, data, names, choose) {
  const { plot, sheet, show } = await newMap(figure, data);
  drawEarth(plot, sheet);
  const tip = data.paths.map((_, number) => number);
  const colours = tip.map((number) => OPTIONS.palette[number % OPTIONS.palette.length]);
  const [xs, ys] = ["x", "y"].map((axis) => data.paths.map((path) => path[axis]));
  const [x, y] = [xs, ys].map((paths) => paths.map((path) => path.at(-2)));
  const renderers = [
    mark(plot, "multi_line", { xs, ys, line_color: colours, tip }, { line_width: 1.5, line_join: "round" }),
    mark(plot, "scatter", { x, y, fill_color: colours, tip }, { size: 9, line_color: "white" }),
  ];
  addTips(plot, renderers, (number) => names[number]);
  const callback = { execute: (_, { source }) => choose(source.inspected.indices[0]) };
  plot.add_tools(new Bokeh.TapTool({ renderers, behavior: "inspect", callback }));
  return show();
}

// Also gives a function that picks out a stretch of time.
async function drawTrack(figure, data) {
  const { plot, sheet, show } = await newMap(figure, data);
  const { path, fixes, breaks } = data;
  const [width, height] = [path.major, path.minor].map((axes) => axes.map((axis) => 2 * axis));
  const region = { fill_color: colour("region"), fill_alpha: OPTIONS.tiles ? 0.25 : 1, line_color: null };
  mark(plot, "ellipse", { x: path.x, y: path.y, width, height, angle: path.angle }, region);
  drawEarth(plot, sheet);
  const dots = drawFixes(plot, fixes.x, fixes.y, fixes.weight, fixes.x.map((_, at) => at));
  const whole = drawPath(plot, path.x, path.y, breaks);
  const picked = drawPath(plot, [], [], [], 2.6);
  const ends = { x: [path.x[0], path.x.at(-1)], y: [path.y[0], path.y.at(-1)] };
  const looks = { marker: ["circle", "square"], fill_color: ["white", colour("ink")] };
  mark(plot, "scatter", { ...ends, ...looks }, { size: 9, line_color: colour("ink"), line_width: 2 });
  const when = (time) =>
    data.calendar ? `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC` : `Time ${time}`;
  addTips(plot, dots, (at) => `${when(fixes.time[at])}, weight ${figures(fixes.weight[at])}`);

  function pick(first, last) {
    const all = first <= path.time[0] && last >= path.time.at(-1);
    const own = (values) => values.map((value, at) => (path.time[at] >= first && path.time[at] <= last ? value : NaN));
    picked.data_source.data = all ? { x: [], y: [] } : { x: broken(own(path.x), breaks), y: broken(own(path.y), breaks) };
    whole.glyph.line_alpha = all ? 1 : 0.25;
  }
  return { shown: await show(), pick };
}
