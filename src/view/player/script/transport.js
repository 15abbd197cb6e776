// Playing and stepping, by button and by key, and the input of the tick.

class Transport {
  /** @param {Player} player */
  constructor(player) {
    const {run, element} = player;
    this.player = player;
    this.button = find(element, '.play', HTMLElement);
    this.speed = find(element, '.speed', HTMLSelectElement);
    this.key = find(element, '.key', HTMLInputElement);
    this.clock = find(element, '.clock', HTMLElement);
    this.input = find(element, '.input', HTMLElement);
    /** @type {{seconds: number, stamp: number} | null} The run's time and the browser's. */
    this.playing = null;

    find(element, '.key-name', HTMLElement).textContent = run.header.keyName;
    this.button.onclick = () => this.toggle();
    find(element, '.back', HTMLElement).onclick = () => player.seek(player.cursor.frame - 1);
    find(element, '.ahead', HTMLElement).onclick = () => player.seek(player.cursor.frame + 1);
    this.key.onchange = () => {
      const key = Number(this.key.value);
      this.key.blur();
      element.focus();
      player.seekKey(Number.isNaN(key) ? player.cursor.key : key);
    };
  }

  toggle() {
    const {player} = this;
    if (this.playing) {
      player.seek(player.cursor.frame);
      return;
    }
    player.seek(player.cursor.frame === player.run.lastFrame ? 0 : player.cursor.frame);
    this.playing = {seconds: player.run.seconds[player.cursor.frame], stamp: performance.now()};
  }

  /** Moves the cursor on by the time that has passed, if the run is playing. */
  advance() {
    const {player, playing} = this;
    if (!playing) {
      return;
    }
    const {keys, seconds, lastFrame} = player.run;
    const now = performance.now();
    playing.seconds += (now - playing.stamp) / 1000 * Number(this.speed.value);
    playing.stamp = now;
    const frame = lastAtMost(seconds, playing.seconds);
    if (frame === lastFrame) {
      player.seek(frame);
      return;
    }
    const share = (playing.seconds - seconds[frame]) / (seconds[frame + 1] - seconds[frame]);
    Object.assign(player.cursor, {frame, key: keys[frame] + share * (keys[frame + 1] - keys[frame])});
    player.redraw();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const {player} = this;
    const {cursor, run, stage, charts} = player;
    const stride = event.shiftKey ? 10 : 1;
    const page = Math.ceil(run.lastFrame / 10);
    const frameOf = (/** @type {Mark} */ mark) => run.nearestFrame(mark.key);
    /** @type {Record<string, () => void>} */
    const actions = {
      ' ': () => this.toggle(),
      'ArrowLeft': () => player.seek(cursor.frame - stride),
      'ArrowRight': () => player.seek(cursor.frame + stride),
      'PageUp': () => player.seek(cursor.frame - page),
      'PageDown': () => player.seek(cursor.frame + page),
      'Home': () => player.seek(0),
      'End': () => player.seek(run.lastFrame),
      '[': () => player.showMark(run.header.marks.findLast((mark) => frameOf(mark) < cursor.frame)),
      ']': () => player.showMark(run.header.marks.find((mark) => frameOf(mark) > cursor.frame)),
      '+': () => charts.zoom(2),
      '=': () => charts.zoom(2),
      '-': () => charts.zoom(1 / 2),
      'v': () => stage?.setMode(stage.view.mode + 1),
    };
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const takesKey = event.key === ' ' ? 'input, select, button:focus-visible' : 'input:not([type=checkbox]), select';
    const isTaken = event.target instanceof Element && event.target.matches(takesKey);
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;  // Both at once are AltGr.
    if (action && !isTaken && !isShortcut) {
      event.preventDefault();
      action();
    }
  }

  /** @param {Cursor} cursor */
  draw({frame}) {
    const {run} = this.player;
    this.button.textContent = this.playing ? 'Pause' : 'Play';
    if (document.activeElement !== this.key) {
      this.key.value = String(run.keys[frame]);
    }
    this.clock.textContent = `${run.seconds[frame].toFixed(2)} s`;
    const inputs = run.sides.map((side) => side.input(frame));
    const bothHaveInput = run.header.sides.every((side) => side.inputs.list.some(Boolean));
    const shown = bothHaveInput && inputs[0] !== inputs[1] ? inputs : [inputs.find(Boolean) ?? ''];
    this.input.replaceChildren(...shown.flatMap((text, side) => text.split('\n').filter(Boolean)
        .map((action) => make('b', shown.length > 1 ? `side-${side}` : '', action))));
  }
}
