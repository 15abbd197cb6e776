// What the keyboard does to a player.

/** These scroll a report, so a player gets them only once it has the focus. */
const scrollingKeys = ['PageUp', 'PageDown', 'Home', 'End'];

/**
 * Whether the element that has the focus needs the key itself.
 * @param {KeyboardEvent} event
 */
function isTakenByControl({target, key}) {
  if (!(target instanceof Element)) {
    return false;
  }
  if (target.matches('input:not([type=checkbox])')) {
    return true;
  }
  // Whoever has come to a control with the Tab key works it with Space.
  return key === ' ' && target.matches('summary, button, input, select') && !target.matches('.clicked');
}

class Keys {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const {element} = player;
    element.addEventListener('pointerdown', ({target}) => {
      const control = target instanceof Element ? target.closest('button, input, select, label') : null;
      (control?.querySelector('input') ?? control)?.classList.add('clicked');
    });
    element.addEventListener('keyup', ({key}) => {
      if (key === 'Tab') {
        element.querySelectorAll('.clicked').forEach((control) => control.classList.remove('clicked'));
      }
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @param {boolean} mayScroll Whether the keys that would scroll the page are the player's too.
   */
  press(event, mayScroll) {
    const actions = this.actions(event.shiftKey);
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;  // Both at once are AltGr.
    if (action && !isShortcut && !isTakenByControl(event) && (mayScroll || !scrollingKeys.includes(event.key))) {
      event.preventDefault();
      // A list or a check box would act on the key too, at its release.
      if (event.target instanceof HTMLElement && event.target.matches('.clicked, select')) {
        this.player.element.focus({preventScroll: true});
      }
      action();
    }
  }

  /**
   * @param {boolean} hasShift
   * @returns {Record<string, () => void>}
   */
  actions(hasShift) {
    const {player} = this;
    const {cursor, run, stage, charts, transport} = player;
    const stride = hasShift ? 10 : 1;
    const page = Math.ceil(run.lastFrame / 10);
    const dragPixels = 25;
    return {
      ' ': () => transport.toggle(),
      'ArrowLeft': () => player.seek(cursor.frame - stride),
      'ArrowRight': () => player.seek(cursor.frame + stride),
      'PageUp': () => player.seek(cursor.frame - page),
      'PageDown': () => player.seek(cursor.frame + page),
      'Home': () => player.seek(0),
      'End': () => player.seek(run.lastFrame),
      '[': () => player.showNextFailure(-1),
      ']': () => player.showNextFailure(1),
      '+': () => charts.zoom(2),
      '=': () => charts.zoom(2),
      '-': () => charts.zoom(1 / 2),
      'v': () => stage?.setMode(stage.view.mode + 1),
      'a': () => stage?.drag(dragPixels, 0, hasShift),
      'd': () => stage?.drag(-dragPixels, 0, hasShift),
      'w': () => stage?.drag(0, dragPixels, hasShift),
      's': () => stage?.drag(0, -dragPixels, hasShift),
      'z': () => stage?.zoom(zoomStep),
      'x': () => stage?.zoom(1 / zoomStep),
    };
  }
}
