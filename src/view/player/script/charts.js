// The charts, and the span of ticks that they share.

/**
 * A circuit's waveforms; else what a failure is about; else the first numbers.
 * @param {Run} run
 * @param {string} entity
 * @param {Mark | undefined} mark
 */
function firstColumnsToChart(run, entity, mark) {
  const [mostSignals, mostCharts] = [12, 3];
  const isAbout = (/** @type {Column} */ {name}) => (
    mark?.columns.some((other) => name === other || name.startsWith(`${other}.`)));
  const numeric = run.columns.filter((column) => column.numbers.some(Number.isFinite) &&
      run.sides.some((_, side) => run.trackFor(side, entity, column)));
  const signals = numeric.filter((column) => column.isSignal).slice(0, mostSignals);
  const marked = numeric.filter(isAbout).slice(0, mostCharts);
  const chosen = new Set([...signals, ...marked]);
  return chosen.size > 0 ? chosen : new Set(numeric.slice(0, mostCharts));
}

class Charts {
  /** @param {Player} player */
  constructor(player) {
    const {run, element, cursor} = player;
    this.player = player;
    this.list = find(element, '.charts', HTMLElement);
    this.range = find(element, '.range', HTMLElement);
    this.columns = firstColumnsToChart(run, cursor.entity, run.header.marks.at(0));
    /** @type {Chart[]} */
    this.charts = [];
    this.whole = player.timeline.span;
    this.span = this.whole;
    this.isStale = true;
    const framesAroundFailure = 600;
    const isCircuit = run.columns.some((column) => column.isSignal);
    if (run.header.marks.length > 0 || isCircuit) {
      this.zoom(run.allTicks / framesAroundFailure);
    }
    find(element, '.narrower', HTMLElement).onclick = () => this.zoom(2);
    find(element, '.wider', HTMLElement).onclick = () => this.zoom(1 / 2);
    find(element, '.whole', HTMLElement).onclick = () => this.zoom(0);
    this.rebuild();
  }

  rebuild() {
    const seek = (/** @type {number} */ share) => {
      const {run} = this.player;
      const key = run.keys[run.nearestFrame(this.span.least + share * (this.span.most - this.span.least))];
      // A frame outside the span would move the chart from under the pointer.
      if (key >= this.span.least && key <= this.span.most) {
        this.player.seekKey(key);
      }
    };
    this.charts = [...this.columns].map((column) => new Chart(this.player, column, seek));
    this.list.replaceChildren(...this.charts.map((chart) => chart.element));
    this.isStale = true;
    this.player.redraw();
  }

  /**
   * @param {Column} column
   * @param {boolean} isShown
   */
  show(column, isShown) {
    if (isShown) {
      this.columns.add(column);
    } else {
      this.columns.delete(column);
    }
    this.rebuild();
  }

  /** @param {number} factor */
  zoom(factor) {
    const fewestTicks = 8;
    const all = this.whole.most - this.whole.least;
    const length = (this.span.most - this.span.least) / factor || 0;
    this.centre(clamp(length, all * fewestTicks / this.player.run.allTicks, all));
    this.player.redraw();
  }

  /**
   * Puts the cursor as near to the middle as the ends of the run allow.
   * @param {number} length
   */
  centre(length) {
    const least = clamp(this.player.cursor.key - length / 2, this.whole.least, this.whole.most - length);
    this.span = {least, most: least + length};
    this.isStale = true;
  }

  /** @param {Cursor} cursor */
  draw(cursor) {
    if (cursor.key < this.span.least || cursor.key > this.span.most) {
      this.centre(this.span.most - this.span.least);
    }
    if (this.isStale) {
      const {run, timeline} = this.player;
      const [first, last] = [this.span.least, this.span.most].map((key) => run.keys[run.nearestFrame(key)]);
      this.range.textContent = `Charts of ${run.header.keyName} ${roughText(first)} to ${roughText(last)}`;
      this.charts.forEach((chart) => chart.paint(this.span));
      timeline.paint(this.span);
      this.isStale = false;
    }
    this.charts.forEach((chart) => chart.draw(cursor, this.span));
  }
}
