// Draws a layer, as layers.py describes it, on a map, a chart or a key.
// A frame has a `width` and a `height`, and its `x` and `y` turn values into pixels.

// A long line that crosses itself is far quicker to stroke in short runs.
const RUN = 128;

// Markers with times and numbers, such as fixes, can be pointed at, and are drawn on the charts too.
const hasTips = (layer) => layer.time && Object.keys(layer.tips).length > 0;

// The first row whose value is at least this, among values in order.
function rowOf(values, wanted) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The first row of a layer within a selection of times, and the row after its last.
function rowsOf({ x, time }, selection) {
  if (!time || !selection) return [0, x.length];
  let end = rowOf(time, selection[1]);
  while (time[end] === selection[1]) end++;
  return [rowOf(time, selection[0]), end];
}

// The same for each of its lines or rings.
function piecesOf(layer, selection) {
  const [first, end] = rowsOf(layer, selection);
  const cuts = [first, ...(layer.breaks ?? []).filter((row) => row > first && row < end), end];
  return cuts.slice(1).map((cut, at) => [cuts[at], cut]);
}

// Cohen and Sutherland's code for the sides of the frame that a pixel lies beyond. It is 0 inside.
const outcode = (frame, x, y) =>
  (x < -8) | ((x > frame.width + 8) << 1) | ((y < -8) << 2) | ((y > frame.height + 8) << 3);

function strokeLines(context, layer, frame, selection) {
  let [seen, count] = [false, 0];
  context.beginPath();
  for (const [first, end] of piecesOf(layer, selection)) {
    let [lastX, lastY, lastCode, penDown] = [NaN, NaN, 0, false];
    for (let at = first; at < end; at++) {
      const x = frame.x(layer.x[at]),
        y = frame.y(layer.y[at]),
        code = outcode(frame, x, y);
      const moved = Math.abs(x - lastX) + Math.abs(y - lastY);
      if (moved < 0.7 && at < end - 1) continue;
      if (Number.isNaN(moved) || code & lastCode) penDown = false;
      else {
        if (!penDown) context.moveTo(lastX, lastY);
        context.lineTo(x, y);
        seen = penDown = true;
        if (++count % RUN === 0) {
          context.stroke();
          context.beginPath();
          penDown = false;
        }
      }
      lastX = x;
      lastY = y;
      lastCode = code;
    }
  }
  context.stroke();
  return seen;
}

// Makes the rings the context's path, and tells whether any of what they hold is in the frame.
function traceRings(context, layer, frame, selection) {
  let seen = false;
  context.beginPath();
  for (const [first, end] of piecesOf(layer, selection)) {
    for (let at = first; at < end; at++) {
      const x = frame.x(layer.x[at]),
        y = frame.y(layer.y[at]);
      if (at === first) context.moveTo(x, y);
      else context.lineTo(x, y);
      seen ||= !outcode(frame, x, y);
    }
  }
  return seen || context.isPointInPath(context.canvas.width / 2, context.canvas.height / 2);
}

const MARKERS = {
  dot(context, x, y, radius) {
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  },
  cross(context, x, y, radius) {
    for (const side of [-radius, radius]) {
      context.moveTo(x - radius, y - side);
      context.lineTo(x + radius, y + side);
    }
    context.stroke();
  },
  ring(context, x, y, radius) {
    Object.assign(context, { fillStyle: "white", lineWidth: 2 });
    MARKERS.dot(context, x, y, radius);
    context.stroke();
  },
  square: (context, x, y, radius) => context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius),
};

function drawMarkers(context, layer, frame, selection) {
  const [[first, end], drawn] = [rowsOf(layer, selection), new Set()];
  context.lineWidth = 1.3;
  for (let at = first; at < end; at++) {
    const x = frame.x(layer.x[at]),
      y = frame.y(layer.y[at]);
    const pixel = Math.round(x) * 8192 + Math.round(y);
    if (outcode(frame, x, y) || drawn.has(pixel)) continue;
    drawn.add(pixel);
    context.beginPath();
    MARKERS[layer.mark](context, x, y, layer.size / 2);
  }
  return drawn.size > 0;
}

// Tells whether any of the layer is in the frame.
function drawLayer(context, layer, frame, selection) {
  const { mark, colour, size = 1, opacity = 1 } = layer;
  if (layer.halo)
    drawLayer(
      context,
      { ...layer, halo: false, colour: "white", size: size + 1.6, opacity: 0.75 },
      frame,
      selection,
    );
  // Faint lines are faint because they are many, so a few of them are drawn more strongly.
  const [first, end] = rowsOf(layer, selection);
  const globalAlpha = Math.max(opacity, Math.min((opacity * layer.x.length) / (end - first), 0.5) || 0);
  context.save();
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, globalAlpha, lineWidth: size });
  context.lineJoin = "bevel";
  context.setLineDash(mark === "dashes" ? [6, 4] : []);
  const draw = mark in MARKERS ? drawMarkers : mark === "area" ? traceRings : strokeLines;
  const seen = draw(context, layer, frame, selection);
  if (mark === "area") context.fill();
  context.restore();
  return seen;
}

// The area between two lines, as a layer. It breaks where they do, and where they are blank.
function bandOf({ x, low, high, breaks }, selection) {
  const band = { mark: "area", colour: colour("region"), x: [], y: [], breaks: [] };
  for (const [first, end] of piecesOf({ x, time: x, breaks }, selection)) {
    const rows = [];
    for (let at = first; at < end; at++) if (Number.isFinite(low[at] + high[at])) rows.push(at);
    // Short runs fill faster, and they overlap by a row so that no seam shows.
    for (let from = 0; from < rows.length - 1; from += RUN) {
      const run = rows.slice(from, from + RUN + 2);
      band.breaks.push(band.x.length);
      const back = [...run].reverse();
      band.x.push(...[...run, ...back].map((at) => x[at]));
      band.y.push(...run.map((at) => low[at]), ...back.map((at) => high[at]));
    }
  }
  return band;
}

// The topmost layer nearest to a pixel, within `reach` of it, with the row of its nearest point.
function nearest(layers, frame, [pointerX, pointerY], reach, selection) {
  let found = null;
  for (const layer of layers) {
    const joined = !(layer.mark in MARKERS);
    for (const [first, end] of piecesOf(layer, selection)) {
      for (let at = first; at < end; at++) {
        const next = joined ? Math.min(at + 1, end - 1) : at;
        const x = frame.x(layer.x[at]),
          y = frame.y(layer.y[at]);
        const dx = frame.x(layer.x[next]) - x,
          dy = frame.y(layer.y[next]) - y;
        const along = clamp(((pointerX - x) * dx + (pointerY - y) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
        const distance = Math.hypot(x + along * dx - pointerX, y + along * dy - pointerY);
        // A layer that lies under the pointer hides those drawn before it.
        const covers = layer !== found?.layer && distance <= layer.size / 2 + 1;
        if (distance <= (found?.distance ?? reach) || covers)
          found = { layer, distance, row: along < 0.5 ? at : next };
      }
    }
  }
  return found;
}

// An entry of a key. Its symbol is drawn, so it prints where backgrounds do not.
function addKeyEntry(key, layer, tag = "span") {
  const entry = add(key, tag);
  const context = add(entry, "canvas", { width: 66, height: 36 }).getContext("2d");
  context.scale(3, 3);
  const frame = { width: 22, height: 12, x: (x) => x, y: (y) => y };
  const box = { x: [0.5, 21.5, 21.5, 0.5, 0.5], y: [0.5, 0.5, 11.5, 11.5, 0.5] };
  const shape =
    layer.mark in MARKERS ? { x: [11], y: [6] } : layer.mark === "area" ? box : { x: [0, 22], y: [6, 6] };
  const symbol = { ...layer, ...shape, breaks: null, time: null };
  drawLayer(
    context,
    layer.mark === "area"
      ? symbol
      : { ...symbol, opacity: 1, size: Math.max(layer.size ?? 1, layer.mark in MARKERS ? 5 : 1.4) },
    frame,
  );
  if (layer.mark === "area")
    drawLayer(context, { ...box, mark: "line", colour: colour("shore"), size: 0.6 }, frame);
  entry.append(layer.label);
  return entry;
}
