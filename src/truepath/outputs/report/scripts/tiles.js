// Web map tiles. A map never waits for them: they cover its own ground as they come.

const TILE = 256;
const DEEPEST_ZOOM = 18;
const PATIENCE = 4000; // milliseconds

class Tiles {
  #tiles = new Map();

  // `changed` is called when a tile arrives, fails or is overdue.
  constructor(address, radius, changed) {
    Object.assign(this, { address, world: 2 * Math.PI * radius, changed });
  }

  // Draws the tiles of a view that have come, and tells whether "all" have, or some are "awaited" or "missing".
  draw(context, frame, { x, y, pixel }) {
    const zoom = clamp(Math.round(Math.log2(this.world / TILE / pixel)), 0, DEEPEST_ZOOM);
    const [count, side] = [2 ** zoom, this.world / 2 ** zoom];
    const covering = (middle, pixels) => {
      const [centre, half] = [(middle + this.world / 2) / side, (pixels * pixel) / 2 / side];
      return multiples(Math.floor(centre - half), centre + half, 1);
    };
    const states = new Set();
    for (const row of covering(-y, frame.height).filter((row) => row >= 0 && row < count)) {
      for (const column of covering(x, frame.width)) {
        const { image, state } = this.#tile({ z: zoom, x: ((column % count) + count) % count, y: row });
        const corner = [frame.x(column * side - this.world / 2), frame.y(this.world / 2 - row * side)];
        if (state === "all") context.drawImage(image, ...corner, side / pixel + 0.5, side / pixel + 0.5);
        states.add(state);
      }
    }
    return ["missing", "awaited"].find((state) => states.has(state)) ?? "all";
  }

  #tile(place) {
    const src = this.address.replace(/\{([xyz])\}/gi, (_, name) => place[name.toLowerCase()]);
    if (!this.#tiles.has(src)) {
      const tile = { image: new Image(), state: "awaited" };
      const settle = (state) => () => {
        clearTimeout(overdue);
        tile.state = state;
        this.changed();
      };
      const overdue = setTimeout(settle("missing"), PATIENCE);
      Object.assign(tile.image, { onload: settle("all"), onerror: settle("missing"), src });
      this.#tiles.set(src, tile);
    }
    return this.#tiles.get(src);
  }
}
