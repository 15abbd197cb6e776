// Where the bodies and cameras are, in a right-handed space with y up.

/**
 * @typedef {object} Pose
 * @property {Track} track
 * @property {Actor} actor
 * @property {Vector} position
 * @property {Vector | null} forward Null if the run does not say.
 * @property {Vector} up
 * @property {number} fov Degrees.
 */

/**
 * @param {Stage} stage
 * @param {number[]} parts Two or three, in the trace's space.
 */
function onStage({axes}, parts) {
  return plus(plus(scaled(axes[0], parts[0]), axes[1], parts[1]), axes[2], parts[2] ?? 0);
}

/**
 * @param {Run} run
 * @param {Track} track
 * @param {Actor} actor
 * @param {Cursor} cursor
 * @returns {Pose | null}
 */
function poseOf(run, track, actor, cursor) {
  const {stage} = run;
  const vector = (/** @type {number[]} */ columns) => {
    const parts = run.sample(track, columns, cursor);
    return parts && onStage(stage, parts);
  };
  const position = vector(actor.position);
  if (!position) {
    return null;
  }
  const body = stage.actors.find((other) => !other.isCamera);
  const followsBody = actor.isCamera && actor.target.length + actor.forward.length === 0 && body;
  const target = vector(followsBody ? body.position : actor.target);
  let forward = vector(actor.forward) ?? (target && minus(target, position));
  let up = vector(actor.up) ?? [0, 1, 0];
  const rotation = run.sample(track, actor.rotation, {...cursor, key: run.keys[cursor.frame]});
  if (rotation) {
    // In a mirror, a turn goes the other way round.
    const axis = scaled(onStage(stage, rotation), stage.isLeftHanded ? -1 : 1);
    forward = turned([0, 0, -1], axis, rotation[3]);
    up = turned([0, 1, 0], axis, rotation[3]);
  }
  const fov = run.sample(track, actor.fov, cursor)?.[0] ?? stage.fov;
  return {track, actor, position, forward: unit(forward), up, fov};
}

/**
 * All that are there at the cursor. The ghosts come first, so that the others are on top.
 * @param {Run} run
 * @param {Cursor} cursor
 * @returns {Pose[]}
 */
function posesAt(run, cursor) {
  return run.tracks
      .flatMap((track) => run.stage.actors.flatMap((actor) => poseOf(run, track, actor, cursor) ?? []))
      .sort((a, b) => Number(run.isGhost(b.track)) - Number(run.isGhost(a.track)));
}

/**
 * What a view follows: the picked entity's body, as a rule not its ghost.
 * @param {Run} run
 * @param {Pose[]} poses
 * @param {Cursor} cursor
 */
function poseToFollow(run, poses, cursor) {
  const rank = (/** @type {Pose} */ pose) => Number(pose.actor.isCamera) * 2 + Number(run.isGhost(pose.track));
  return poses.filter((pose) => pose.track.entity === cursor.entity || !pose.track.entity)
      .sort((a, b) => rank(a) - rank(b)).at(0);
}
