// What the maps and charts share. Users' text never passes through Bokeh, which would read it as HTML or TeX.

const OPTIONS = JSON.parse(document.getElementById("options").textContent);
const STYLE = getComputedStyle(document.body);
const colour = (name) => STYLE.getPropertyValue(`--${name}`).trim();
const TEXT = { font: STYLE.fontFamily, font_size: "12px", font_style: "normal", color: colour("quiet") };
const prefixed = (prefix, values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + name, value]));

function newPlot(settings) {
  const plot = Bokeh.Plotting.figure({
    tools: [],
    toolbar_location: null,
    background_fill_color: null,
    border_fill_color: null,
    outline_line_color: null,
    ...settings,
  });
  for (const axis of [...plot.xaxes, ...plot.yaxes]) {
    axis.setv({ axis_line_color: null, major_tick_line_color: null, minor_tick_line_color: null, major_tick_out: 0 });
    axis.setv({ ...prefixed("major_label_text_", TEXT), ...prefixed("axis_label_text_", TEXT) });
    if (axis.formatter instanceof Bokeh.BasicTickFormatter) axis.formatter.power_limit_high = 9;
  }
  for (const grid of [...plot.xgrids, ...plot.ygrids]) grid.grid_line_color = colour("grid");
  return plot;
}

const range = (start, end, more) => new Bokeh.Range1d({ start, end, ...more });

// Draws a glyph from columns of data, with the rest of its looks the same for every row.
function mark(plot, glyph, data, looks) {
  const fields = Object.keys(data).filter((name) => name !== "tip").map((name) => [name, { field: name }]);
  return plot[glyph]({ ...Object.fromEntries(fields), source: new Bokeh.ColumnDataSource({ data }), ...looks });
}

// The stretches of an array between these places.
const pieces = (values, breaks) => [0, ...breaks].map((first, at) => values.slice(first, breaks[at]));

// With a NaN at each break, where Bokeh lifts its pen.
const broken = (values, breaks) => pieces(values, breaks).flatMap((piece) => [...piece, NaN]);

function drawBand(plot, x, low, high, breaks = []) {
  const outline = (there, back) => {
    const backs = pieces(back, breaks);
    return pieces(there, breaks).flatMap((piece, at) => [...piece, ...backs[at].reverse(), NaN]);
  };
  mark(plot, "patch", { x: outline(x, x), y: outline(low, high) }, { fill_color: colour("region"), line_color: null });
}

function drawPath(plot, x, y, breaks = [], line_width = 1.4) {
  const looks = { line_color: colour("forest"), line_width, line_join: "round" };
  return mark(plot, "line", { x: broken(x, breaks), y: broken(y, breaks) }, looks);
}

function drawFixes(plot, x, y, weight, tip = weight) {
  const size = x.length > 3000 ? 2.5 : 4;
  const kinds = [
    [false, { size, fill_color: colour("gold"), line_color: null }],
    [true, { size: size + 2, marker: "x", line_color: colour("red"), line_width: 1.3 }],
  ];
  return kinds.map(([doubted, looks]) => {
    const own = (values) => values.filter((_, at) => weight[at] < OPTIONS.lowWeight === doubted);
    return mark(plot, "scatter", { x: own(x), y: own(y), tip: own(tip) }, looks);
  });
}

// A tooltip that holds plain text.
function addTips(plot, renderers, text) {
  const tooltips = (source, { index }) =>
    Object.assign(document.createElement("div"), { textContent: text(source.data.tip[index]) });
  plot.add_tools(new Bokeh.HoverTool({ renderers, tooltips, limit: 3, line_policy: "nearest" }));
}

const figures = (value) => Number(value.toPrecision(2)).toLocaleString("en-GB", { maximumFractionDigits: 12 });
const length = (value, unit) =>
  unit !== "m" ? figures(value) : value >= 1000 ? `${figures(value / 1000)} km` : `${figures(value)} m`;
