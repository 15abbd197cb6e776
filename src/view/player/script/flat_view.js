// A flat game.

/** The part of a plane that is in view, which the user moves and magnifies. */
class Window2D {
  constructor() {
    this.nearness = 1;
    this.shift = [0, 0];
    this.pixelsPerUnit = 1;
  }

  reset() {
    this.nearness = 1;
    this.shift = [0, 0];
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  drag(dx, dy) {
    this.shift = [this.shift[0] - dx / this.pixelsPerUnit, this.shift[1] - dy / this.pixelsPerUnit];
  }

  /**
   * Fits in a rectangle of that size, with y down. Returns the point at the sheet's top left.
   * @param {Sheet} sheet
   * @param {number[]} centre
   * @param {number[]} size
   */
  frame({width, height}, centre, size) {
    const margin = 96;
    this.pixelsPerUnit = this.nearness * Math.min((width - margin) / size[0], (height - margin) / size[1]);
    return [width, height].map((side, i) => centre[i] + this.shift[i] - side / 2 / this.pixelsPerUnit);
  }
}

/** @implements {View} */
class FlatView {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.modes = ['Follow', 'Whole run'];
    this.mode = 1;
    this.window = new Window2D();
    this.centre = scaled(plus(run.stage.least, run.stage.most), 0.5);
    this.followed = this.centre;
    this.levelCorners = cornersOf(run, run.header.level);
  }

  /** @param {number} mode */
  setMode(mode) {
    const followingNearness = 4;
    this.mode = mode;
    this.window.reset();
    this.zoom(mode === 0 ? followingNearness : 1);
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
    const {least, most} = this.run.stage;
    const poses = posesAt(this.run, cursor);
    const followed = poseToFollow(this.run, poses, cursor);
    this.followed = followed?.position ?? this.followed;
    const centre = this.mode === 0 ? this.followed : this.centre;
    const size = minus(most, least);
    const smallest = lengthOf(size) / 100 || 1;
    const [left, top] = this.window.frame(
        sheet, [centre[0], -centre[1]], size.map((side) => Math.max(side, smallest)));
    const pixels = this.window.pixelsPerUnit;
    this.drawLevel(sheet, left, top);
    this.drawRuling(sheet, left, top);

    const overlay = new Overlay(this.run, cursor, sheet,
        ([x, y]) => [(x - left) * pixels, (-y - top) * pixels, pixels]);
    overlay.drawPaths();
    poses.forEach((pose) => overlay.drawTrail(pose));
    poses.forEach((pose) => overlay.drawDot(pose));
    overlay.ringLoneEntities(poses);
    overlay.drawName(followed);
    return {caption: '', entityAt: (x, y) => overlay.entityAt(poses, x, y)};
  }

  /**
   * @param {Sheet} sheet
   * @param {number} left
   * @param {number} top
   */
  drawLevel({pen, colours}, left, top) {
    const pixels = this.window.pixelsPerUnit;
    pen.fillStyle = pen.strokeStyle = colours.solid;
    pen.lineWidth = 1;
    pen.lineJoin = 'round';
    for (let at = 0; at < this.levelCorners.length; at += 9) {
      pen.beginPath();
      for (const corner of [at, at + 3, at + 6]) {
        pen.lineTo((this.levelCorners[corner] - left) * pixels, (-this.levelCorners[corner + 1] - top) * pixels);
      }
      pen.closePath();
      pen.fill();
      pen.stroke();  // Or seams would show between the triangles.
    }
  }

  /**
   * @param {Sheet} sheet
   * @param {number} left
   * @param {number} top
   */
  drawRuling({pen, width, height, colours}, left, top) {
    const pixelsApart = 70;
    const pixels = this.window.pixelsPerUnit;
    const downward = -this.run.stage.axes[1][1];
    for (const x of roundValues(left, left + width / pixels, Math.ceil(width / pixelsApart))) {
      pen.fillStyle = colours.line;
      pen.fillRect((x - left) * pixels, 0, 1, height);
      pen.fillStyle = colours.faint;
      pen.fillText(roughText(x), (x - left) * pixels + 4, height - 5);
    }
    for (const y of roundValues(top, top + height / pixels, Math.ceil(height / pixelsApart))) {
      pen.fillStyle = colours.line;
      pen.fillRect(0, (y - top) * pixels, width, 1);
      pen.fillStyle = colours.faint;
      pen.fillText(roughText(y * downward), 4, (y - top) * pixels - 4);
    }
  }
}
