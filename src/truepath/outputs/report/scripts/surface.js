// A canvas that follows the size of its element, with labels and a tooltip. Text is only ever set as text.

const STYLE = getComputedStyle(document.body);
const colour = (name) => STYLE.getPropertyValue(`--${name}`).trim();
const add = (parent, tag, values) => parent.appendChild(Object.assign(document.createElement(tag), values));
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const inPixels = (sizes) =>
  Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, `${size}px`]));

class Surface {
  static all = new Set();
  #frame = 0;
  #taken = [];
  #resizes = new ResizeObserver(() => this.#isResized() && this.paint());
  #listening = new AbortController();

  // `draw` is given the canvas's context, in CSS pixels.
  constructor(element, draw) {
    Object.assign(this, { element, draw });
    this.canvas = add(element, "canvas");
    this.labels = add(element, "div", { className: "labels" });
    this.tooltip = add(element, "div", { className: "tip", hidden: true });
    this.#resizes.observe(element);
    Surface.all.add(this);
  }

  #isResized() {
    return this.width !== this.element.clientWidth || this.height !== this.element.clientHeight;
  }

  paint(density = devicePixelRatio) {
    cancelAnimationFrame(this.#frame);
    [this.width, this.height] = [this.element.clientWidth, this.element.clientHeight];
    if (!this.width) return;
    Object.assign(this.canvas, { width: this.width * density, height: this.height * density });
    const context = this.canvas.getContext("2d");
    context.scale(density, density);
    context.font = `12px ${STYLE.fontFamily}`;
    this.labels.replaceChildren();
    this.#taken = [];
    this.draw(context);
  }

  // For changes that may come faster than frames.
  paintSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.paint());
  }

  // `align` is the share of the text that lies left of x. A label that would overprint another is left out.
  label(text, x, y, align = 0.5) {
    const { width } = this.canvas.getContext("2d").measureText(text);
    const [left, top] = [clamp(x - align * width, 0, this.width - width), y - 7];
    const overprints = (other) =>
      Math.abs(other.top - top) < 14 && left < other.right && other.left < left + width;
    if (this.#taken.some(overprints)) return;
    this.#taken.push({ top, left: left - 6, right: left + width + 6 });
    Object.assign(add(this.labels, "span", { textContent: text }).style, inPixels({ left, top }));
  }

  // Without text, the tooltip is hidden.
  tip(text, x, y) {
    Object.assign(this.tooltip, { textContent: text ?? "", hidden: !text });
    if (!text) return;
    const { offsetWidth: width, offsetHeight: height } = this.tooltip;
    const left = clamp(x + 16 + width > this.width ? x - 16 - width : x + 16, 0, this.width - width);
    const top = clamp(y > height + 16 ? y - 16 - height : y + 16, 0, this.height - height);
    Object.assign(this.tooltip.style, inPixels({ left, top }));
  }

  on(type, listener) {
    this.element.addEventListener(type, listener, { signal: this.#listening.signal, passive: false });
  }

  // The pixel at which an event or a touch lies.
  place({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  // Tells pointing, clicks and drags apart. `point` is given null as a mouse leaves, and `reach` is in pixels.
  // A swipe that the element's touch-action leaves to the browser cancels the drag, and scrolls the page.
  follow({ point, click = point, drag, drop }) {
    let [start, last, dragging] = [null, null, false];
    const reach = ({ pointerType }) => (pointerType === "mouse" ? 14 : 26);
    this.on("pointerdown", (event) => {
      if (event.button || event.target.closest("button")) return;
      [start, dragging] = [event.isPrimary ? (last = this.place(event)) : null, false];
      this.element.setPointerCapture(event.pointerId);
    });
    this.on("pointermove", (event) => {
      const now = this.place(event);
      if (!start) return event.pointerType !== "touch" && point(now, reach(event));
      dragging ||= Math.hypot(now[0] - start[0], now[1] - start[1]) > reach(event) / 3;
      if (!dragging) return;
      drag({ start, last, now, touch: event.pointerType === "touch" });
      last = now;
    });
    this.on("pointerup", (event) => {
      if (start && dragging) drop?.([start, last]);
      else if (start) click(start, reach(event));
      start = null;
    });
    this.on("pointercancel", () => {
      start = null;
      drop?.(null);
    });
    this.on("pointerleave", (event) => event.pointerType !== "touch" && point(null));
  }

  remove() {
    cancelAnimationFrame(this.#frame);
    this.#resizes.disconnect();
    this.#listening.abort();
    this.element.replaceChildren();
    Surface.all.delete(this);
  }
}
