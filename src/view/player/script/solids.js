// The level and the bodies, in WebGL.

/**
 * @typedef {object} Eye
 * @property {Vector} position
 * @property {Vector} right
 * @property {Vector} up
 * @property {Vector} forward
 * @property {number} focal 1 / tan of half the vertical view.
 * @property {number} range Units at which things are of interest.
 */

const vertexShader = `#version 300 es
  in vec3 corner;
  uniform vec3 offset, eye;
  uniform mat3 axes;
  uniform vec3 lens;  // The factors on x and y, and the nearest depth.
  out vec3 world;
  void main() {
    world = corner + offset;
    vec3 seen = (world - eye) * axes;
    gl_Position = vec4(seen.xy * lens.xy, seen.z - 2.0 * lens.z, seen.z);
  }`;

const fragmentShader = `#version 300 es
  precision highp float;
  in vec3 world;
  uniform vec3 eye, sky;
  uniform vec4 colour;
  uniform float ceiling, square, haze, level;
  out vec4 pixel;
  void main() {
    vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
    vec2 place = world.xz / square;
    vec2 blur = fwidth(place);
    if (world.y > ceiling) discard;
    float light = 0.72 + 0.3 * normal.y + 0.13 * dot(normal.xz, vec2(0.85, 0.5));
    light += clamp(25.0 * (world.y - level) / haze, -0.14, 0.14);  // Or all floors would look alike.
    vec2 gap = abs(fract(place + 0.5) - 0.5) / max(blur, 1e-9);
    float line = (1.0 - min(min(gap.x, gap.y), 1.0)) * (1.0 - smoothstep(0.05, 0.3, max(blur.x, blur.y)));
    light -= square > 0.0 && normal.y > 0.3 ? 0.13 * line : 0.0;
    vec3 lit = mix(sky, colour.rgb * light, exp(-distance(world, eye) / haze));
    pixel = vec4(lit, colour.a);
  }`;

/**
 * From `#rrggbb`.
 * @param {string} colour
 */
function redGreenBlue(colour) {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255);
}

/**
 * x, y and z of each corner.
 * @param {Run} run
 * @param {NumbersPlace[]} places
 */
function cornersOf(run, places) {
  const parts = places.map((place) => run.arrays.numbers(place));
  return new Float32Array(3 * parts[0].length).map((_, i) => parts[i % 3][Math.floor(i / 3)]);
}

/**
 * Something to judge distances by, for a run without a level.
 * @param {Stage} stage
 */
function floorUnder({least, most, radius}) {
  const margin = 40 * radius + lengthOf(minus(most, least));
  const [left, right] = [least[0] - margin, most[0] + margin];
  const [near, far] = [least[2] - margin, most[2] + margin];
  const corners = [[left, near], [left, far], [right, far], [left, near], [right, far], [right, near]];
  return new Float32Array(corners.flatMap(([x, z]) => [x, Math.min(0, least[1]), z]));
}

/** @typedef {{gl: WebGL2RenderingContext, program: WebGLProgram}} Painter */

/** @returns {Painter | null} Null without WebGL 2. */
function startPainter() {
  const gl = make('canvas', '').getContext('webgl2');
  if (!gl) {
    return null;
  }
  const program = gl.createProgram();
  for (const [type, source] of /** @type {[number, string][]} */ (
    [[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.BLEND);
  gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
  gl.enableVertexAttribArray(0);
  return {gl, program};
}

class Solids {
  /**
   * A browser allows a page only a few contexts, so all players share one and copy its picture.
   * @type {Painter | null}
   */
  static painter = null;

  /**
   * Null without WebGL 2.
   * @param {HTMLCanvasElement} canvas
   * @param {Run} run
   */
  static of(canvas, run) {
    Solids.painter ??= startPainter();
    return Solids.painter && new Solids(Solids.painter, canvas, run);
  }

  /**
   * @param {Painter} painter
   * @param {HTMLCanvasElement} canvas
   * @param {Run} run
   */
  constructor({gl, program}, canvas, run) {
    this.gl = gl;
    this.program = program;
    this.canvas = canvas;
    this.run = run;
    this.levelCorners = cornersOf(run, run.header.level);
    this.level = this.upload(this.levelCorners.length > 0 ? this.levelCorners : floorUnder(run.stage));
    this.body = this.upload(cornersOf(run, run.header.body));
  }

  /** @param {Float32Array} corners */
  upload(corners) {
    const {gl} = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW);
    return {buffer, count: corners.length / 3};
  }

  /**
   * Whether the level is between two points.
   * @param {Vector} from
   * @param {Vector} to
   */
  hides(from, to) {
    const way = minus(to, from);
    const corner = (/** @type {number} */ at) => minus([...this.levelCorners.subarray(at, at + 3)], from);
    for (let at = 0; at < this.levelCorners.length; at += 9) {
      const [a, b, c] = [corner(at), corner(at + 3), corner(at + 6)];
      const sides = [cross(a, b), cross(b, c), cross(c, a)].map((normal) => dot(normal, way));
      const share = dot(cross(a, b), c) / (sides[0] + sides[1] + sides[2]);
      if (Math.min(...sides) * Math.max(...sides) >= 0 && share > 0 && share < 1) {
        return true;
      }
    }
    return false;
  }

  /** @param {string} name */
  uniform(name) {
    return this.gl.getUniformLocation(this.program, name);
  }

  /**
   * @param {Eye} eye
   * @param {Pose[]} bodies
   * @param {Colours} colours
   * @param {object} sight
   * @param {number} sight.level The height of what is followed.
   * @param {number} sight.ceiling The level is cut away above that.
   * @param {boolean} sight.seesThrough
   */
  draw(eye, bodies, colours, {level, ceiling, seesThrough}) {
    const {gl} = this;
    const nearestShare = 1 / 300;
    const hazeRanges = 9;
    const ghostAlpha = 0.45;
    const hiddenAlpha = 0.3;
    fitToScreen(this.canvas);
    const {width, height} = this.canvas;
    if (width * height === 0) {
      return;
    }
    if (gl.canvas.width !== width || gl.canvas.height !== height) {
      Object.assign(gl.canvas, {width, height});
    }
    const sky = redGreenBlue(colours.sky);
    gl.viewport(0, 0, width, height);
    gl.clearColor(sky[0], sky[1], sky[2], 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniform3fv(this.uniform('sky'), sky);
    gl.uniform3fv(this.uniform('eye'), eye.position);
    gl.uniformMatrix3fv(this.uniform('axes'), false, [...eye.right, ...eye.up, ...eye.forward]);
    gl.uniform3f(this.uniform('lens'), eye.focal * height / width, eye.focal, eye.range * nearestShare);
    gl.uniform1f(this.uniform('haze'), eye.range * hazeRanges);

    gl.uniform1f(this.uniform('level'), level);
    gl.uniform1f(this.uniform('ceiling'), ceiling);
    gl.uniform1f(this.uniform('square'), 10 ** Math.round(Math.log10(eye.range / 15)));
    this.drawMesh(this.level, [0, 0, 0], colours.solid, 1);

    gl.uniform1f(this.uniform('ceiling'), Infinity);
    gl.uniform1f(this.uniform('square'), -1);
    gl.enable(gl.CULL_FACE);
    // What the level hides of the bodies shows through it faintly.
    gl.depthFunc(gl.GREATER);
    gl.depthMask(false);
    for (const {track, position} of seesThrough ? bodies : []) {
      this.drawMesh(this.body, position, colours.sides[track.side], hiddenAlpha);
    }
    gl.depthMask(true);
    gl.depthFunc(gl.LESS);
    // The ghosts come last, since what is behind them has to show through.
    for (const {track, position} of [...bodies].reverse()) {
      this.drawMesh(this.body, position, colours.sides[track.side], this.run.isGhost(track) ? ghostAlpha : 1);
    }
    gl.disable(gl.CULL_FACE);
    this.canvas.getContext('2d')?.drawImage(gl.canvas, 0, 0);
  }

  /**
   * @param {{buffer: WebGLBuffer, count: number}} mesh
   * @param {Vector} offset
   * @param {string} colour
   * @param {number} alpha
   */
  drawMesh({buffer, count}, offset, colour, alpha) {
    const {gl} = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.uniform3fv(this.uniform('offset'), offset);
    gl.uniform4fv(this.uniform('colour'), [...redGreenBlue(colour), alpha]);
    gl.drawArrays(gl.TRIANGLES, 0, count);
  }
}
