// Vectors of three parts.

/** @typedef {number[]} Vector */

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
const plus = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @type {(a: Vector, b: Vector) => Vector} */
const minus = (a, b) => plus(a, b, -1);

/** @type {(v: Vector, factor: number) => Vector} */
const scaled = (v, factor) => [v[0] * factor, v[1] * factor, v[2] * factor];

/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(v: Vector) => number} */
const lengthOf = (v) => Math.sqrt(dot(v, v));

/**
 * Null for a vector that has no direction.
 * @type {(v: Vector | null) => Vector | null}
 */
const unit = (v) => (v && lengthOf(v) > 0 ? scaled(v, 1 / lengthOf(v)) : null);

/**
 * Turns `v` by the quaternion with that vector part and w, which need not have length 1.
 * @param {Vector} v
 * @param {Vector} axis
 * @param {number} w
 */
function turned(v, axis, w) {
  const once = cross(axis, v);
  return plus(v, plus(cross(axis, once), once, w), 2 / (dot(axis, axis) + w * w));
}
