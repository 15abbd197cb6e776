// The whole run as a strip, with its failures and where the two runs differ.

/** @typedef {{least: number, most: number}} Span */

/**
 * How far across the span the key is, from 0 to 1.
 * @param {Span} span
 * @param {number} key
 */
function shareOf({least, most}, key) {
  return (key - least) / (most - least || 1);
}

/**
 * @param {Run} run
 * @param {Sheet} sheet
 * @param {Span} span
 */
function drawMarks(run, {pen, width, height, colours}, span) {
  pen.fillStyle = colours.bad;
  for (const mark of run.header.marks) {
    const x = shareOf(span, mark.key) * width;
    const left = shareOf(span, mark.from) * width;
    pen.globalAlpha = 0.15;
    pen.fillRect(left, 0, x - left, height);
    pen.globalAlpha = 1;
    pen.fillRect(x - 0.5, 0, 1, height);
    pen.fill(new Path2D(`M${x - 5} 0h10l-5 7z`));
  }
}

/**
 * @param {Sheet} sheet
 * @param {Span} span
 * @param {number} labelY
 */
function drawKeyRuling({pen, width, height, colours}, span, labelY) {
  const pixelsApart = 90;
  for (const key of roundValues(span.least, span.most, Math.ceil(width / pixelsApart))) {
    const x = Math.round(shareOf(span, key) * width);
    pen.fillStyle = colours.line;
    pen.fillRect(x, 0, 1, height);
    pen.fillStyle = colours.faint;
    pen.fillText(roughText(key), x + 4, labelY);
  }
}

class Timeline {
  /**
   * @param {Player} player
   * @param {HTMLElement} element
   */
  constructor(player, element) {
    this.run = player.run;
    this.element = element;
    this.line = find(element, 'i', HTMLElement);
    this.span = {least: this.run.keys[0], most: this.run.keys[this.run.lastFrame]};
    element.setAttribute('aria-valuemin', String(this.span.least));
    element.setAttribute('aria-valuemax', String(this.span.most));
    onScrub(element, (share) => player.seekKey(this.span.least + share * (this.span.most - this.span.least)));
  }

  /** @param {Span} charted */
  paint(charted) {
    const sheet = freshSheet(find(this.element, 'canvas', HTMLCanvasElement));
    const {pen, width, height, colours} = sheet;
    const [left, right] = [charted.least, charted.most].map((key) => shareOf(this.span, key) * width);
    if (right - left < width) {
      Object.assign(pen, {fillStyle: colours.text, globalAlpha: 0.1});
      pen.fillRect(left, 0, Math.max(2, right - left), height);
      pen.globalAlpha = 1;
    }
    drawKeyRuling(sheet, this.span, 13);
    this.paintErrors(sheet);
    drawMarks(this.run, sheet, this.span);
  }

  /**
   * The largest error under each pixel, on a logarithmic scale.
   * @param {Sheet} sheet
   */
  paintErrors({pen, width, height, colours}) {
    const decades = 8;
    const narrowest = 3;  // Or a bar would look like a line of the ruling.
    const {errors, keys} = this.run;
    const bars = new Float64Array(width + 1);
    let largest = 0;
    errors.forEach((error, frame) => {
      const first = Math.min(Math.floor(shareOf(this.span, keys[frame]) * width), width - narrowest);
      const end = Math.max(first + narrowest, Math.floor(shareOf(this.span, keys[frame + 1] ?? 0) * width));
      for (let x = first; x < end && error > 0; ++x) {
        bars[x] = Math.max(bars[x], error);
      }
      largest = Math.max(largest, Number.isFinite(error) ? error : 0);
    });
    Object.assign(pen, {fillStyle: colours.faint, globalAlpha: 0.6});
    bars.forEach((error, x) => {
      const bar = error > 0 ? clamp(1 + Math.log10(error / largest) / decades, 0.2, 1) * height * 0.55 : 0;
      pen.fillRect(x, height - bar, 1, bar);
    });
    pen.globalAlpha = 1;
  }

  /** @param {Cursor} cursor */
  draw(cursor) {
    this.line.style.left = `${100 * shareOf(this.span, cursor.key)}%`;
    this.element.setAttribute('aria-valuenow', String(this.run.keys[cursor.frame]));
  }
}
