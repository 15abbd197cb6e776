// Elements, canvases and the pointer. Users' text only ever becomes a text node.

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @typedef {object} Colours
 * @property {string[]} sides
 * @property {string} text
 * @property {string} faint
 * @property {string} line
 * @property {string} bad
 * @property {string} panel
 * @property {string} sky
 * @property {string} solid
 */

/**
 * @param {Element} element
 * @returns {Colours}
 */
function coloursOf(element) {
  const style = getComputedStyle(element);
  const [first, second, text, faint, line, bad, panel, sky, solid] =
      ['first', 'second', 'text', 'faint', 'line', 'bad', 'panel', 'sky', 'solid']
          .map((name) => style.getPropertyValue(`--${name}`).trim());
  return {sides: [first, second], text, faint, line, bad, panel, sky, solid};
}

/** @param {HTMLCanvasElement} canvas */
function fitToScreen(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, {width, height});
  }
}

// A row of a run that skips ticks is drawn as a very short line with round ends. Both are in pixels.
const dotLength = 0.01;
const dotWidth = 6;

/** @typedef {{pen: CanvasRenderingContext2D, width: number, height: number, colours: Colours}} Sheet */

/**
 * Clears the canvas, to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @returns {Sheet}
 */
function freshSheet(canvas) {
  fitToScreen(canvas);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, {font: '11px system-ui, sans-serif', lineJoin: 'round', lineCap: 'round'});
  return {pen, width: canvas.clientWidth, height: canvas.clientHeight, colours: coloursOf(canvas)};
}

/**
 * Calls `move` when the pointer is pressed on the element, and whenever it then moves.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent, dx: number, dy: number) => void} move
 */
function onDrag(element, move) {
  let last = [0, 0];
  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    last = [event.clientX, event.clientY];
    move(event, 0, 0);
  });
  element.addEventListener('pointermove', (event) => {
    if (element.hasPointerCapture(event.pointerId) && event.isPrimary) {
      move(event, event.clientX - last[0], event.clientY - last[1]);
      last = [event.clientX, event.clientY];
    }
  });
}

/**
 * Calls `seek` with how far across the element it is pressed or dragged, from 0 to 1.
 * @param {HTMLElement} element
 * @param {(share: number) => void} seek
 */
function onScrub(element, seek) {
  onDrag(element, (event) => {
    const {left, width} = element.getBoundingClientRect();
    seek(clamp((event.clientX - left) / width, 0, 1));
  });
}
