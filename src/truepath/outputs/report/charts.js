// One animal through time, and the checks of its model.

const highest = (values) => values.reduce((most, value) => (value > most ? value : most), -Infinity);

function drawSeries(holder, data, pick) {
  const { path, fixes, breaks, view } = data;
  const [first, last] = [path.time[0], path.time.at(-1)];
  const ranges = [];
  function showTimes({ start, end }) {
    for (const times of ranges) times.setv({ start, end });
    pick?.(start, end);
  }
  holder.ondblclick = () => showTimes({ start: first, end: last });

  const panels = data.rulers.map(({ label, zero, size }, axis) => {
    const name = "xy"[axis];
    const read = (value) => (value - zero) / size;
    const edge = (side) => path[name].map((value, at) => read(value + side * path[`${name}_band`][at]));
    return { label, line: edge(0), low: edge(-1), high: edge(1), dots: fixes[name].map(read) };
  });
  for (const { column, label, size, most } of data.paces) {
    const [line, low, high] = ["", "_low", "_high"].map((end) => path[column + end].map((value) => value / size));
    panels.push({ label, line, low, high, floor: 0, limits: most && [0, most] });
  }

  return panels.map((panel, order) => {
    const times = range(first, last);
    ranges.push(times);
    const plot = newPlot({
      width: holder.clientWidth,
      frame_height: data.rulers.length > 1 || order ? 124 : 260,
      min_border_left: 84,
      min_border_right: 24,
      min_border_bottom: 12,
      x_range: times,
      y_range: range(...limitsOf(panel, path.time, first, last)),
      x_axis_type: data.calendar ? "datetime" : "linear",
      y_axis_label: panel.label,
      lod_threshold: null,
    });
    times.change.connect(() => {
      const [start, end] = limitsOf(panel, path.time, times.start, times.end);
      if (start < end) plot.y_range.setv({ start, end });
      showTimes(times);
    });
    plot.yaxes[0].ticker.desired_num_ticks = 4;
    plot.xaxes[0].setv({ visible: order === panels.length - 1, axis_label: data.calendar ? "Time (UTC)" : "Time" });
    if (data.calendar) plot.xaxes[0].formatter = dateLabels();
    drawBand(plot, path.time, panel.low, panel.high, breaks);
    if (panel.dots) drawFixes(plot, fixes.time, panel.dots, fixes.weight);
    drawPath(plot, path.time, panel.line, breaks, panel.dots ? 1.4 : 1);
    plot.add_tools(new Bokeh.BoxZoomTool({ dimensions: "width" }));
    return Bokeh.Plotting.show(plot, add(holder, "div"));
  });
}

// The band's range over these times, so that zooming in on time zooms in on the values too.
function limitsOf({ limits, floor, low, high }, time, first, last) {
  const own = (values) => values.filter((_, at) => time[at] >= first && time[at] <= last);
  const [least, most] = [floor ?? -highest(own(low).map((value) => -value)), highest(own(high))];
  const margin = 0.08 * (most - least) || 1;
  return limits ?? [floor ?? least - margin, most + margin];
}

function dateLabels() {
  const [clock, day] = ["%H:%M", "%d %b %Y"];
  const formats = { seconds: "%T", minsec: "%T", minutes: clock, hourmin: clock, hours: `%d %b ${clock}`, days: day };
  return new Bokeh.DatetimeTickFormatter({ ...formats, months: "%b %Y", boundary_scaling: false });
}

const CHECKS = {
  quantiles: ["Are the residuals normal?", "Normal quantile", "Residual"],
  autocorrelation: ["Are they independent?", "Lag (fixes)", "Autocorrelation"],
  steps: ["Are steps as expected?", "Share of steps that are shorter", "Step length"],
  turns: ["Are turns as expected?", "Turn, left or right (degrees)", "Share of turns"],
};

function drawChecks(holder, checks) {
  const known = Object.entries(checks).filter(([, rows]) => rows.observed.some(Number.isFinite));
  const cells = known.map(([name, rows]) => [name, rows, add(holder, "div")]);
  return cells.map(([name, { at, observed, expected, low, high }, cell]) => {
    const [title, x_axis_label, y_axis_label] = CHECKS[name];
    const logarithmic = name === "steps" && [...observed, ...low].every((value) => value > 0);
    const y_axis_type = logarithmic ? "log" : "linear";
    const plot = newPlot({ width: cell.clientWidth, height: 250, title, x_axis_label, y_axis_label, y_axis_type });
    plot.title.setv(prefixed("text_", { ...TEXT, font_size: "13px", color: colour("ink") }));
    if (logarithmic) plot.yaxes[0].formatter = new Bokeh.NumeralTickFormatter({ format: "0,0.[000000]" });
    drawBand(plot, at, low, high);
    drawPath(plot, at, expected);
    mark(plot, "scatter", { x: at, y: observed }, { size: 5, fill_color: colour("gold"), line_color: colour("ink"), line_width: 0.4 });
    return Bokeh.Plotting.show(plot, cell);
  });
}
