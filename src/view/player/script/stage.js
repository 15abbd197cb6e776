// The view of the run, with its buttons and what the pointer does to it.

/** @typedef {{caption: string, entityAt: (x: number, y: number) => string}} Drawn */

/**
 * @typedef {object} View
 * @property {string[]} modes
 * @property {number} mode
 * @property {(mode: number) => void} setMode
 * @property {(dx: number, dy: number, isMove: boolean) => void} drag
 * @property {(factor: number) => void} zoom
 * @property {(cursor: Cursor, sheet: Sheet) => Drawn} draw
 */

const zoomStep = 1.5;

/**
 * Null for a run with nothing to look at.
 * @param {Run} run
 * @param {HTMLElement} element
 * @param {Cursor} cursor
 * @returns {View | null}
 */
function viewFor(run, element, cursor) {
  if (run.header.sides.some((side) => side.grids.entries.count > 0)) {
    return new GridView(run);
  }
  if (run.stage.actors.length === 0) {
    return null;
  }
  return run.stage.isFlat ? new FlatView(run) : new SpaceView(run, element, cursor);
}

class StagePanel {
  /**
   * @param {Player} player
   * @param {HTMLElement} element
   * @param {View} view
   */
  constructor(player, element, view) {
    this.player = player;
    this.view = view;
    this.canvas = find(element, '.overlay', HTMLCanvasElement);
    this.caption = find(element, '.caption', HTMLElement);
    /** @type {Drawn | null} */
    this.drawn = null;
    this.buttons = view.modes.map((name, mode) => {
      const button = make('button', '', name);
      button.onclick = () => this.setMode(mode);
      return button;
    });
    find(element, '.modes', HTMLElement).append(...this.buttons);
    find(element, '.nearer', HTMLElement).onclick = () => this.zoom(zoomStep);
    find(element, '.further', HTMLElement).onclick = () => this.zoom(1 / zoomStep);
    find(element, '.cut', HTMLElement).onchange = () => player.redraw();
    this.followPointer();
  }

  followPointer() {
    const {canvas, player} = this;
    const clickReach = 4;
    const doublingWheel = 400;
    let dragged = 0;
    onDrag(canvas, (event, dx, dy) => {
      dragged = event.type === 'pointerdown' ? 0 : dragged + Math.hypot(dx, dy);
      this.drag(dx, dy, event.shiftKey || event.buttons > 1);
    });
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onclick = (event) => {
      const entity = dragged < clickReach && this.drawn?.entityAt(event.offsetX, event.offsetY);
      if (entity) {
        player.pick(entity);
      }
    };
    canvas.addEventListener('wheel', (event) => {
      // Until the player has been touched, the wheel is for scrolling past it.
      if (event.ctrlKey || player.element.contains(document.activeElement)) {
        event.preventDefault();
        this.zoom(2 ** (-event.deltaY / doublingWheel));
      }
    }, {passive: false});
  }

  /** @param {number} mode */
  setMode(mode) {
    this.view.setMode(mode % this.view.modes.length);
    this.player.redraw();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   * @param {boolean} isMove
   */
  drag(dx, dy, isMove) {
    this.view.drag(dx, dy, isMove);
    this.player.redraw();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.view.zoom(factor);
    this.player.redraw();
  }

  /** @param {Cursor} cursor */
  draw(cursor) {
    this.buttons.forEach((button, mode) => button.setAttribute('aria-pressed', String(mode === this.view.mode)));
    this.drawn = this.view.draw(cursor, freshSheet(this.canvas));
    this.caption.textContent = this.drawn.caption;
  }
}
