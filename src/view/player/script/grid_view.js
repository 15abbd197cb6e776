// A circuit, in Golly's colours.

/** @typedef {{wires: Uint8Array, heads: Uint8Array, tails: Uint8Array}} Grid */

const gridColours = {empty: '#15181d', wires: '#ff8000', heads: '#0080ff', tails: '#ffffff', ghost: '#5cf08a'};

/**
 * One run's grids, and the frames that they are of.
 * @param {Run} run
 * @param {GridsPlace} place
 */
function gridsOf(run, place) {
  const entries = run.arrays.words(place.entries);
  const bytes = run.arrays.bytes(place.bytes);
  let at = 0;
  const take = (/** @type {number} */ count) => bytes.subarray(at, at += count);
  /** @type {Grid[]} */
  const grids = [];
  const frames = [];
  for (let i = 0; i < entries.length; i += 4) {
    const [frame, wires, heads, tails] = entries.subarray(i, i + 4);
    frames.push(frame);
    grids.push({
      wires: wires > 0 ? take(wires - 1) : grids[grids.length - 1].wires,
      heads: take(heads),
      tails: take(tails),
    });
  }
  return {frames, grids};
}

/** @implements {View} */
class GridView {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.modes = ['Whole circuit'];
    this.mode = 0;
    this.window = new Window2D();
    this.sides = run.header.sides.map((side) => gridsOf(run, side.grids));
    const grids = this.sides.flatMap((side) => side.grids);
    const cells = [grids[0], grids[grids.length - 1]].flatMap((grid) => unpackCells(grid.wires))
        .concat(run.header.gridLabels.flatMap(({x, y}) => [x, y]));
    const spans = [0, 1].map((axis) => cells.filter((_, i) => i % 2 === axis).reduce(
        ([least, most], value) => [Math.min(least, value), Math.max(most, value + 1)],
        [cells[axis] ?? 0, (cells[axis] ?? 0) + 1]));
    this.centre = spans.map(([least, most]) => (least + most) / 2);
    this.size = spans.map(([least, most]) => most - least);
  }

  setMode() {
    this.window.reset();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  drag(dx, dy) {
    this.window.drag(dx, dy);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.window.nearness *= factor;
  }

  /**
   * @param {Cursor} cursor
   * @param {Sheet} sheet
   * @returns {Drawn}
   */
  draw(cursor, sheet) {
    const {pen, width, height} = sheet;
    const [left, top] = this.window.frame(sheet, this.centre, this.size);
    const pixels = this.window.pixelsPerUnit;
    const fill = (/** @type {Uint8Array} */ list, /** @type {string} */ colour, /** @type {number} */ inset) => {
      const cells = unpackCells(list);
      const side = Math.max(pixels - 2 * inset, 0.75);
      pen.fillStyle = colour;
      for (let i = 0; i < cells.length; i += 2) {
        pen.fillRect((cells[i] - left) * pixels + inset, (cells[i + 1] - top) * pixels + inset, side, side);
      }
    };
    pen.fillStyle = gridColours.empty;
    pen.fillRect(0, 0, width, height);

    const [own, ghost] = this.sides.filter((side) => side.grids.length > 0).map(({frames, grids}) => {
      const index = Math.max(0, lastAtMost(frames, cursor.frame));
      return {frame: frames[index], ...grids[index]};
    });
    const gap = pixels > 6 ? 0.5 : 0;
    fill(own.wires, gridColours.wires, gap);
    fill(own.tails, gridColours.tails, gap);
    fill(own.heads, gridColours.heads, gap);
    const captions = [];
    if (ghost) {
      fill(ghost.heads, gridColours.ghost, pixels / 3);
      captions.push('Green: the ghost\u2019s heads.');
    }
    if (own.frame !== cursor.frame) {
      captions.push(`The grid is that of ${this.run.header.keyName} ${this.run.keys[own.frame]}.`);
    }
    for (const {name, x, y} of this.run.header.gridLabels) {
      this.drawLabel(pen, name, (x - left) * pixels, (y - top) * pixels);
    }
    return {caption: captions.join(' '), entityAt: () => ''};
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {string} name
   * @param {number} x
   * @param {number} y
   */
  drawLabel(pen, name, x, y) {
    const side = Math.max(this.window.pixelsPerUnit, 4);
    Object.assign(pen, {font: '600 12px system-ui, sans-serif', textAlign: 'center', lineWidth: 3,
      strokeStyle: gridColours.empty, fillStyle: gridColours.tails});
    pen.strokeText(name, x + side / 2, y - 5);
    pen.fillText(name, x + side / 2, y - 5);
    Object.assign(pen, {strokeStyle: gridColours.tails, lineWidth: 1.5});
    pen.strokeRect(x, y, side, side);
  }
}
