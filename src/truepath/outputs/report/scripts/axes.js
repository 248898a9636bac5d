// Numbers and times as text, and the axes of charts.

const figures = (value, digits = 2) =>
  (value + 0).toLocaleString("en-GB", { maximumSignificantDigits: digits }).replace("-", "−");
const lengthText = (value, unit) =>
  unit !== "m" ? figures(value) : value >= 1000 ? `${figures(value / 1000)} km` : `${figures(value)} m`;

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
function dateParts(time) {
  const date = new Date(time);
  const [year, month] = [String(date.getUTCFullYear()), MONTHS[date.getUTCMonth()]];
  const [day, second] = [`${date.getUTCDate()} ${month}`, date.toISOString().slice(11, 19)];
  return { year, month, day, date: `${day} ${year}`, minute: second.slice(0, 5), second };
}

function timeText(time, calendar) {
  if (!calendar) return `time ${figures(time, 10)}`;
  const { date, second } = dateParts(time);
  return `${date} ${second} UTC`;
}

// A tick has a `value`, a `text`, and perhaps a `context` to go under it.
function multiples(least, most, step) {
  const first = Math.ceil(least / step);
  return Array.from({ length: Math.floor(most / step) - first + 1 }, (_, at) => (first + at) * step);
}

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((digit) => digit * power >= least * 0.999);
}

const numberTicks = (least, most, count) =>
  multiples(least, most, roundStep((most - least) / count)).map((value) => ({
    value,
    text: figures(value, 12),
  }));

// For values that are logarithms to base 10.
function logTicks(least, most, count) {
  const powers = multiples(least, most, Math.ceil((most - least) / count));
  if (powers.length > 1) return powers.map((value) => ({ value, text: figures(10 ** value) }));
  return numberTicks(10 ** least, 10 ** most, count).map((tick) => ({
    ...tick,
    value: Math.log10(tick.value),
  }));
}

// Each unit of time in milliseconds, its round steps, and the part of the date that goes under it.
const TIME_UNITS = [
  ["second", 1e3, [1, 2, 5, 10, 15, 30], "date"],
  ["minute", 6e4, [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720], "date"],
  ["day", 864e5, [1, 2, 4, 7, 14], "year"],
];
const MONTH = 30.44 * 864e5;

function dateTicks(first, last, count) {
  const least = (last - first) / count;
  const label = (values, unit, context) =>
    values.map(dateParts).map((parts, at, all) => ({
      value: values[at],
      text: parts[unit],
      context: parts[context] !== all[at - 1]?.[context] && parts[context],
    }));
  for (const [unit, size, steps, context] of TIME_UNITS) {
    const step = steps.find((step) => step * size >= least);
    if (step) return label(multiples(first, last, step * size), unit, context);
  }
  const months =
    [1, 2, 3, 4, 6].find((step) => step * MONTH >= least) ?? 12 * roundStep(Math.max(least / MONTH / 12, 1));
  const starts = multiples(first / MONTH - 1, last / MONTH + 1, months).map((month) => Date.UTC(1970, month));
  const values = starts.filter((value) => value >= first && value <= last);
  return months < 12 ? label(values, "month", "year") : label(values, "year");
}

// The frame that shows these ranges of values, inside the margins of a surface.
function frameFor(surface, [left, right], [bottom, top], margin) {
  const [width, height] = [
    surface.width - margin.left - margin.right,
    surface.height - margin.top - margin.bottom,
  ];
  const [perX, perY] = [width / (right - left), height / (top - bottom)];
  return {
    width,
    height,
    margin,
    x: (value) => (value - left) * perX,
    y: (value) => (top - value) * perY,
    valueAt: (x) => left + clamp(x - margin.left, 0, width) / perX,
  };
}

// Draws grid lines and labels, and leaves the context at the frame's corner, clipped to it.
function drawAxes(surface, context, frame, xTicks, yTicks) {
  const { width, height, margin } = frame;
  context.translate(margin.left, margin.top);
  context.fillStyle = colour("grid");
  // From the right, so that of two dates that collide, the one at midnight stays.
  for (const { value, text, context: under } of [...xTicks].reverse()) {
    const x = frame.x(value);
    context.fillRect(Math.round(x), 0, 1, height);
    if (margin.bottom > 16) surface.label(text, margin.left + x, margin.top + height + 12);
    if (margin.bottom > 16 && under) surface.label(under, margin.left + x, margin.top + height + 27);
  }
  for (const { value, text } of yTicks) {
    context.fillRect(0, Math.round(frame.y(value)), width, 1);
    surface.label(text, margin.left - 6, margin.top + frame.y(value), 1);
  }
  context.beginPath();
  context.rect(0, 0, width, height);
  context.clip();
}

// The least and greatest of the finite values, with a little room beyond.
function rangeOf(...arrays) {
  let [least, most] = [Infinity, -Infinity];
  for (const values of arrays) {
    for (const value of values.filter(Number.isFinite)) {
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
  }
  const room = 0.07 * (most - least) || 1;
  return least <= most ? [least - room, most + room] : [0, 1];
}
