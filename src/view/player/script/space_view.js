// A run in three dimensions: from an orbit, or through its own camera.

const orbitFov = 45;

// How far the orbit is from what it shows: in a body's radii, and in diagonals of the whole run.
const followingRadii = 36;
const wholeRunDiagonals = 1.4;

// Places among the modes.
const wholeRunMode = 1;
const firstCameraMode = 2;

/**
 * @param {Vector} position
 * @param {Vector} forward
 * @param {Vector} roughlyUp
 * @param {number} fov Degrees.
 * @param {number} range
 * @returns {Eye}
 */
function eyeAt(position, forward, roughlyUp, fov, range) {
  const right = unit(cross(forward, roughlyUp)) ?? [1, 0, 0];
  const focal = 1 / Math.tan(clamp(fov, 1, 179) * Math.PI / 360);
  return {position, right, up: cross(right, forward), forward, focal, range};
}

/**
 * @param {Eye} eye
 * @param {Sheet} sheet
 * @returns {Project}
 */
function perspective(eye, {width, height}) {
  const nearest = eye.range / 100;
  return (point) => {
    const seen = minus(point, eye.position);
    const depth = dot(seen, eye.forward);
    const pixels = eye.focal * height / 2 / depth;
    if (depth < nearest) {
      return null;
    }
    return [width / 2 + dot(seen, eye.right) * pixels, height / 2 - dot(seen, eye.up) * pixels, pixels];
  };
}

/**
 * Whether that run says, in some tick, where a camera is and where it looks.
 * @param {Run} run
 * @param {number} side
 */
function hasCamera(run, side) {
  const looks = (/** @type {Track} */ track, /** @type {Actor} */ actor) => {
    const rows = run.frameOfRow.subarray(track.first, track.end);
    const {numbers} = run.columns[actor.position[0]];
    return rows.some((frame, i) => Number.isFinite(numbers[track.first + i]) &&
        poseOf(run, track, actor, {frame, key: run.keys[frame], entity: ''})?.forward);
  };
  return run.stage.actors.some(
      (actor) => actor.isCamera && [...run.sides[side].tracks.values()].some((track) => looks(track, actor)));
}

/** @implements {View} */
class SpaceView {
  /**
   * @param {Run} run
   * @param {HTMLElement} element
   * @param {Cursor} cursor
   */
  constructor(run, element, cursor) {
    this.run = run;
    this.solids = Solids.of(find(element, '.solids', HTMLCanvasElement), run);
    // The sides whose cameras can be looked through, in the order of their modes.
    this.cameras = run.sides.map((_, side) => side).filter((side) => hasCamera(run, side))
        .sort((a, b) => Number(run.sides[a].isGhost) - Number(run.sides[b].isGhost));
    this.modes = ['Follow', 'Whole run',
      ...this.cameras.map((side) => (run.sides[side].isGhost ? 'Ghost\u2019s camera' : 'Camera'))];
    this.mode = 0;
    this.yaw = 0.6;
    this.pitch = 0.5;
    this.nearness = 1;
    this.shift = [0, 0, 0];
    this.centre = scaled(plus(run.stage.least, run.stage.most), 0.5);
    this.followed = poseToFollow(run, posesAt(run, cursor), cursor)?.position ?? this.centre;
    this.pixelsPerUnit = 1;

    this.cut = find(element, '.cut input', HTMLInputElement);
    const middle = plus(this.followed, [0, run.stage.top / 2, 0]);
    this.cut.checked = this.solids?.hides(this.orbit().position, middle) ?? false;
    find(element, '.cut', HTMLElement).hidden = !this.solids?.levelCorners.length;
  }

  /** @param {number} mode */
  setMode(mode) {
    this.mode = mode;
    this.nearness = 1;
    this.shift = [0, 0, 0];
  }

  /**
   * @param {number} dx
   * @param {number} dy
   * @param {boolean} isMove
   */
  drag(dx, dy, isMove) {
    const radiansPerPixel = 0.007;
    const steepest = 1.55;
    if (isMove) {
      const {right, up} = this.orbit();
      this.shift = plus(plus(this.shift, right, -dx / this.pixelsPerUnit), up, dy / this.pixelsPerUnit);
    } else {
      this.yaw -= dx * radiansPerPixel;
      this.pitch = clamp(this.pitch + dy * radiansPerPixel, -steepest, steepest);
    }
  }

  /** @param {number} factor */
  zoom(factor) {
    this.nearness *= factor;
  }

  /** @returns {Eye} */
  orbit() {
    const {least, most, radius, top} = this.run.stage;
    const followsAt = followingRadii * radius;
    const isWhole = this.mode === wholeRunMode;
    const showsAllAt = wholeRunDiagonals * lengthOf(minus(most, least));
    const range = Math.max(followsAt, isWhole ? showsAllAt : 0) / this.nearness;
    const focus = plus(isWhole ? this.centre : plus(this.followed, [0, top / 2, 0]), this.shift);
    const level = Math.cos(this.pitch);
    const back = [level * Math.sin(this.yaw), Math.sin(this.pitch), level * Math.cos(this.yaw)];
    return eyeAt(plus(focus, back, range), scaled(back, -1), [0, 1, 0], orbitFov, range);
  }

  /**
   * @param {Cursor} cursor
   * @param {Sheet} sheet
   * @returns {Drawn}
   */
  draw(cursor, sheet) {
    const {run} = this;
    const all = posesAt(run, cursor);
    const followed = poseToFollow(run, all, cursor);
    this.followed = followed?.position ?? this.followed;
    const camera = all.find(({track, actor, forward}) => actor.isCamera && forward &&
        track.side === this.cameras[this.mode - firstCameraMode] && (!track.entity || track.entity === cursor.entity));
    const eye = camera?.forward ?
        eyeAt(camera.position, camera.forward, camera.up, camera.fov, followingRadii * run.stage.radius) :
        this.orbit();
    this.pixelsPerUnit = eye.focal * sheet.height / 2 / eye.range;

    // What the eye is inside would fill the view.
    const reach = run.stage.top + run.stage.radius;
    const poses = all.filter((pose) => !camera || lengthOf(minus(pose.position, eye.position)) > reach);
    const ceiling = this.cut.checked && !camera ? this.followed[1] + reach : Infinity;
    const bodies = poses.filter((pose) => !pose.actor.isCamera);
    this.solids?.draw(eye, bodies, sheet.colours, {level: this.followed[1], ceiling, seesThrough: !camera});

    const overlay = new Overlay(run, cursor, sheet, perspective(eye, sheet));
    if (this.mode === wholeRunMode) {
      overlay.drawPaths();
    }
    for (const pose of camera ? [] : poses) {
      overlay.drawTrail(pose);
      if (overlay.isPicked(pose.track)) {
        overlay.drawDirection(pose);
      }
      if (!this.solids || pose.actor.isCamera || (this.mode === wholeRunMode && overlay.isPicked(pose.track))) {
        overlay.drawDot(pose);
      }
    }
    overlay.ringLoneEntities(poses);
    overlay.drawName(followed);
    return {caption: this.caption(camera), entityAt: (x, y) => overlay.entityAt(poses, x, y)};
  }

  /** @param {Pose | undefined} camera */
  caption(camera) {
    if (!this.solids) {
      return 'The level needs WebGL 2.';
    }
    if (this.mode < firstCameraMode) {
      return '';
    }
    return camera ? `${roughText(camera.fov, 4)}\u00b0 from top to bottom` : 'There is no camera at this tick.';
  }
}
