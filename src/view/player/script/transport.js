// Playing and stepping, and the input of the tick.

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
    this.isTyping = false;

    find(element, '.key-name', HTMLElement).textContent = run.header.keyName;
    this.button.onclick = () => this.toggle();
    find(element, '.back', HTMLElement).onclick = () => player.seek(player.cursor.frame - 1);
    find(element, '.ahead', HTMLElement).onclick = () => player.seek(player.cursor.frame + 1);
    this.key.oninput = () => {
      this.isTyping = true;
    };
    this.key.onblur = () => {
      this.isTyping = false;
      player.redraw();
    };
    this.key.onchange = () => {
      const key = Number.parseFloat(this.key.value);
      this.key.blur();
      element.focus({preventScroll: true});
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

  /** @param {Cursor} cursor */
  draw({frame}) {
    const {run} = this.player;
    this.button.textContent = this.playing ? 'Pause' : 'Play';
    if (!this.isTyping && this.key.value !== String(run.keys[frame])) {
      this.key.value = String(run.keys[frame]);
    }
    this.clock.textContent = `${run.seconds[frame].toFixed(2)} s`;
    const span = run.header.marks.find(({input, key}) => input && key === run.keys[frame]);
    if (span) {
      const changes = span.input.split('\n').map((line) => line.trim().replace(/ +/, ' '))
          .filter((line) => line && !line.endsWith(' nothing'));
      this.input.replaceChildren(`Input in ticks ${span.from} to ${span.key}:`,
          ...changes.length > 0 ? changes.map((line) => make('b', '', line)) : [' none']);
      return;
    }
    const inputs = run.sides.map((side) => side.input(frame));
    const bothHaveInput = run.header.sides.every((side) => side.inputs.list.some(Boolean));
    const shown = bothHaveInput && inputs[0] !== inputs[1] ? inputs : [inputs.find(Boolean) ?? ''];
    this.input.replaceChildren(...shown.flatMap((text, side) => text.split('\n').filter(Boolean)
        .map((action) => make('b', shown.length > 1 ? `side-${side}` : '', action))));
  }
}
