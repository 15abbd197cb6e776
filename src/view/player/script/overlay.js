// Paths, cameras and names. They are drawn over the level, so that no wall hides them.

/**
 * From the stage to the screen: x, y, and the pixels of one unit there. Null behind the eye.
 * @typedef {(point: Vector) => number[] | null} Project
 */

/** Rows before and after the cursor that a trail covers. */
const trailRows = 240;
const crowdTrailRows = 12;

class Overlay {
  /**
   * @param {Run} run
   * @param {Cursor} cursor
   * @param {Sheet} sheet
   * @param {Project} project
   */
  constructor(run, cursor, sheet, project) {
    this.run = run;
    this.cursor = cursor;
    this.sheet = sheet;
    this.project = project;
  }

  /** @param {Track} track */
  isPicked(track) {
    return !track.entity || track.entity === this.cursor.entity;
  }

  /** The whole paths of what is picked. */
  drawPaths() {
    const {actors} = this.run.stage;
    const actor = actors.find((other) => !other.isCamera) ?? actors[0];
    const {run} = this;
    const picked = run.tracks.filter((other) => this.isPicked(other));
    for (const track of picked.sort((a, b) => Number(run.isGhost(b)) - Number(run.isGhost(a)))) {
      this.strokeRows(track, actor, track.first, track.end, {width: 1.25, alpha: 0.45});
    }
  }

  /** @param {Pose} pose */
  drawTrail({track, actor}) {
    const row = this.run.rowUpTo(track, this.cursor.frame);
    if (!this.isPicked(track)) {
      this.strokeRows(track, actor, row - crowdTrailRows, row + 1, {width: 1, alpha: 0.3});
      return;
    }
    const width = actor.isCamera ? 1 : 2.5;
    this.strokeRows(track, actor, row - trailRows, row + 1, {width, alpha: 0.9});
    this.strokeRows(track, actor, row, row + trailRows, {width, alpha: 0.3});
  }

  /**
   * @param {Track} track
   * @param {Actor} actor
   * @param {number} first
   * @param {number} end
   * @param {{width: number, alpha: number}} style
   */
  strokeRows(track, actor, first, end, {width, alpha}) {
    const {pen, colours} = this.sheet;
    const parts = actor.position.map((column) => this.run.columns[column].numbers);
    /** @type {number[] | null} */
    let last = null;
    const isDotted = this.run.isDotted(track);
    pen.beginPath();
    for (let row = Math.max(first, track.first); row < Math.min(end, track.end); ++row) {
      const point = this.project(onStage(this.run.stage, parts.map((numbers) => numbers[row])));
      if (!point || !Number.isFinite(point[0] + point[1])) {
        last = null;
      } else if (isDotted) {
        pen.moveTo(point[0], point[1]);
        pen.lineTo(point[0] + dotLength, point[1]);
      } else if (!last || !this.run.goesOn(track, row - 1)) {
        pen.moveTo(point[0], point[1]);
        last = point;
      } else if (Math.abs(point[0] - last[0]) + Math.abs(point[1] - last[1]) >= 1) {
        pen.lineTo(point[0], point[1]);
        last = point;
      }
    }
    Object.assign(pen, {strokeStyle: colours.sides[track.side], lineWidth: isDotted ? width + dotWidth / 2 : width,
      globalAlpha: alpha});
    pen.stroke();
    pen.globalAlpha = 1;
  }

  /**
   * @param {Vector[]} points
   * @param {number} side
   */
  strokeLine(points, side) {
    const {pen, colours} = this.sheet;
    const projected = points.flatMap((point) => [this.project(point) ?? []]);
    if (projected.every((point) => point.length > 0)) {
      pen.beginPath();
      projected.forEach(([x, y]) => pen.lineTo(x, y));
      Object.assign(pen, {strokeStyle: colours.sides[side], lineWidth: 1.5});
      pen.stroke();
    }
  }

  /**
   * A camera's pyramid of view, or the way that a body faces.
   * @param {Pose} pose
   */
  drawDirection({track, actor, position, forward, up, fov}) {
    const right = forward && unit(cross(forward, up));
    if (!forward || !right) {
      return;
    }
    const length = 2.5 * this.run.stage.radius;
    const middle = plus(position, forward, length);
    if (!actor.isCamera) {
      this.strokeLine([position, middle], track.side);
      return;
    }
    const half = length * Math.tan(fov * Math.PI / 360);
    const aspect = 1.5;
    const [a, b, c, d] = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(
        ([x, y]) => plus(plus(middle, right, x * half * aspect), cross(right, forward), y * half));
    this.strokeLine([position, a, b, position, c, d, position, b, c, d, a], track.side);
  }

  /**
   * A ghost's is a ring around the other's.
   * @param {Pose} pose
   */
  drawDot({track, actor, position}) {
    const {pen, colours} = this.sheet;
    const point = this.project(position);
    if (!point) {
      return;
    }
    const isGhost = this.run.isGhost(track);
    const size = this.isPicked(track) && !actor.isCamera ? 5 : 3;
    pen.beginPath();
    pen.arc(point[0], point[1], isGhost ? size + 2 : size, 0, 2 * Math.PI);
    pen.fillStyle = pen.strokeStyle = colours.sides[track.side];
    pen.lineWidth = 1.5;
    if (isGhost) {
      pen.stroke();
    } else {
      pen.fill();
    }
  }

  /**
   * Points out the entities that only one run has at the cursor.
   * @param {Pose[]} poses
   */
  ringLoneEntities(poses) {
    const {run, cursor} = this;
    const {pen, colours} = this.sheet;
    const radius = 13;
    Object.assign(pen, {font: '600 12px system-ui, sans-serif', fillStyle: colours.bad, strokeStyle: colours.bad,
      lineWidth: 2});
    for (const {track, position} of poses) {
      const other = 1 - track.side;
      const point = run.lacks(other, track.entity, cursor.frame) && this.project(position);
      if (point) {
        pen.beginPath();
        pen.arc(point[0], point[1], radius, 0, 2 * Math.PI);
        pen.stroke();
        pen.fillText(this.isPicked(track) ? `missing in ${run.sides[other].shortLabel}` : '', point[0] + radius + 4,
            point[1] + 12);
      }
    }
  }

  /** @param {Pose | undefined} pose */
  drawName(pose) {
    const point = pose?.track.entity && this.project(pose.position);
    if (point) {
      const {pen, colours} = this.sheet;
      Object.assign(pen, {font: '600 12px system-ui, sans-serif', fillStyle: colours.text,
        strokeStyle: colours.sky, lineWidth: 3});
      pen.strokeText(this.run.nameOf(pose.track.entity), point[0] + 10, point[1] - 10);
      pen.fillText(this.run.nameOf(pose.track.entity), point[0] + 10, point[1] - 10);
    }
  }

  /**
   * The entity that is drawn nearest to that pixel, if one is near.
   * @param {Pose[]} poses
   * @param {number} x
   * @param {number} y
   */
  entityAt(poses, x, y) {
    let reach = 16;
    let entity = '';
    for (const {track, position} of poses) {
      const point = track.entity ? this.project(position) : null;
      const distance = point ? Math.hypot(point[0] - x, point[1] - y) : Infinity;
      if (distance < reach) {
        [reach, entity] = [distance, track.entity];
      }
    }
    return entity;
  }
}
