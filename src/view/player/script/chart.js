// One column against time. Every row counts towards its pixel, so that a spike of one tick shows.

class Chart {
  /**
   * @param {Player} player
   * @param {Column} column
   * @param {(share: number) => void} seek
   */
  constructor(player, column, seek) {
    const {run, cursor} = player;
    this.run = run;
    this.column = column;
    this.tracks = run.sides.map((_, side) => run.trackFor(side, cursor.entity, column));
    const entity = this.tracks.find(Boolean)?.entity;
    this.values = run.sides.map((_, side) => make('span', `side-${side}`));
    this.canvas = make('canvas', '');
    this.line = make('i', '');
    const plot = make('div', 'plot', this.canvas, this.line);
    const title = make('b', '', entity ? `${column.name} of ${entity}` : column.name);
    this.element = make('figure', column.isSignal ? 'signal' : '', make('figcaption', '', title, ...this.values), plot);
    onScrub(plot, seek);
  }

  /**
   * A cell's waveform is high while it is a head.
   * @param {number} row
   */
  valueAt(row) {
    const value = this.column.numbers[row];
    return this.column.isSignal ? Number(value === 1) : value;
  }

  /** @param {Span} span */
  paint(span) {
    const {run} = this;
    const labelHeight = 14;
    const whole = freshSheet(this.canvas);
    const sheet = {...whole, height: whole.height - labelHeight};
    const stretches = this.tracks.flatMap((track) => (track ? {
      track,
      first: Math.max(track.first, run.rowUpTo(track, lastAtMost(run.keys, span.least))),
      end: Math.min(track.end, run.rowUpTo(track, lastAtMost(run.keys, span.most)) + 2),
    } : []));
    const values = this.column.isSignal ? {least: 0, most: 1} : {least: Infinity, most: -Infinity};
    for (const {first, end} of stretches) {
      for (let row = first; row < end; ++row) {
        const value = this.valueAt(row);
        if (!Number.isNaN(value)) {
          values.least = Math.min(values.least, value);
          values.most = Math.max(values.most, value);
        }
      }
    }
    drawKeyRuling(whole, span, whole.height - 3);
    stretches.sort((a, b) => Number(run.isGhost(b.track)) - Number(run.isGhost(a.track)))
        .forEach((stretch) => this.paintLine(sheet, span, values, stretch));
    drawMarks(run, sheet, span);
    if (!this.column.isSignal && values.least <= values.most) {
      const {pen, height, colours} = sheet;
      const digits = clamp(Math.ceil(Math.log10(Math.abs(values.most) / (values.most - values.least))) + 3, 4, 9) || 4;
      for (const [value, y] of [[values.most, 12], [values.least, height - 4]]) {
        const label = roughText(value, digits);
        pen.fillStyle = colours.panel;
        pen.fillRect(0, y - 10, pen.measureText(label).width + 8, 13);
        pen.fillStyle = colours.faint;
        pen.fillText(label, 4, y);
      }
    }
  }

  /**
   * @param {Sheet} sheet
   * @param {Span} span
   * @param {Span} values
   * @param {{track: Track, first: number, end: number}} stretch
   */
  paintLine({pen, width, height, colours}, span, values, {track, first, end}) {
    const margin = 6;
    const isDotted = this.run.isDotted(track);
    const isLevel = values.least === values.most;
    const yOf = (/** @type {number} */ value) => (
      isLevel ? height / 2 : height - margin - shareOf(values, value) * (height - 2 * margin));
    /** @type {{x: number, top: number, bottom: number, last: number} | null} */
    let pixel = null;
    const finishPixel = () => {
      for (const y of pixel ? [pixel.top, pixel.bottom, pixel.last] : []) {
        pen.lineTo(pixel?.x ?? 0, y);
      }
    };
    pen.beginPath();
    pen.fillStyle = colours.bad;
    for (let row = first; row < end; ++row) {
      const x = shareOf(span, this.run.keyOfRow(row)) * width;
      const y = yOf(this.valueAt(row));
      if (Number.isNaN(this.valueAt(row))) {
        // A word, such as NaN, where a number should be.
        pen.fillRect(x - 1, 0, this.column.word(row) ? 2 : 0, 4);
        finishPixel();
        pixel = null;
      } else if (pixel && x - pixel.x < 1) {
        pixel = {x: pixel.x, top: Math.min(pixel.top, y), bottom: Math.max(pixel.bottom, y), last: y};
      } else {
        finishPixel();
        if (!pixel || isDotted || !this.run.goesOn(track, row - 1)) {
          pen.moveTo(x, y);
        } else if (this.column.isSignal) {
          pen.lineTo(x, pixel.last);
        }
        pen.lineTo(x + (isDotted ? dotLength : 0), y);
        pixel = {x, top: y, bottom: y, last: y};
      }
    }
    finishPixel();
    const lineWidth = this.run.isGhost(track) ? 4 : 1.5;
    Object.assign(pen, {strokeStyle: colours.sides[track.side], lineWidth: isDotted ? dotWidth : lineWidth});
    pen.stroke();
  }

  /**
   * @param {Cursor} cursor
   * @param {Span} span
   */
  draw(cursor, span) {
    this.line.style.left = `${100 * shareOf(span, cursor.key)}%`;
    this.values.forEach((value, side) => {
      value.textContent = this.run.cellText(this.tracks[side], this.column, cursor.frame);
    });
  }
}
