// One player. It owns the cursor, and its parts draw whatever that is at.

class Player {
  /**
   * @param {HTMLElement} element
   * @param {Run} run
   */
  constructor(element, run) {
    this.element = element;
    this.run = run;
    this.isWaiting = false;
    const failure = run.header.marks.at(0);
    const frame = failure ? run.nearestFrame(failure.key) : 0;
    /** @type {Cursor} */
    this.cursor = {frame, key: run.keys[frame], entity: failure?.entity || run.firstEntity()};

    element.append(find(document, 'template#player', HTMLTemplateElement).content.cloneNode(true));
    element.hidden = false;
    element.tabIndex = -1;
    element.classList.toggle('only-new', run.header.isOfReport && run.sides.length === 1);
    const stage = find(element, '.stage', HTMLElement);
    const view = viewFor(run, stage, this.cursor);
    stage.hidden = find(element, '.of-view', HTMLElement).hidden = !view;
    /** @type {StagePanel | null} */
    this.stage = view && new StagePanel(this, stage, view);
    /** @type {Timeline} */
    this.timeline = new Timeline(this, find(element, '.timeline', HTMLElement));
    /** @type {Transport} */
    this.transport = new Transport(this);
    /** @type {Charts} */
    this.charts = new Charts(this);
    /** @type {Values} */
    this.values = new Values(this);
    /** @type {Keys} */
    this.keys = new Keys(this);
    this.listMarks();
    this.listNotes();

    const repaint = () => {
      this.charts.isStale = true;
      this.redraw();
    };
    new ResizeObserver(repaint).observe(element);
    // A report may have a hundred players, and a view takes long to draw.
    this.isInView = false;
    new IntersectionObserver((entries) => {
      this.isInView = entries[entries.length - 1].isIntersecting;
      this.redraw();
    }, {rootMargin: '100%'}).observe(element);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', repaint);
  }

  listMarks() {
    for (const mark of this.run.header.marks) {
      const button = make('button', '', mark.label);
      button.onclick = () => this.showMark(mark);
      find(this.element, '.marks', HTMLElement).append(make('li', '', button));
    }
  }

  listNotes() {
    const {header, keys, allTicks} = this.run;
    const notes = [...header.notes];
    if (keys.length < allTicks) {
      notes.unshift(`There is room for ${keys.length} of the ${allTicks} ticks: those near the failures, ` +
                    'those that stand out, and others at even steps.');
    }
    for (const side of this.run.sides.filter(({skipsTicks}) => skipsTicks)) {
      notes.push(`${side.label} has rows for only some ticks, and is drawn as dots.`);
    }
    const hasPosition = (/** @type {number} */ side) => this.run.stage.actors.some(({position}) => position.every(
        (column) => this.run.trackFor(side, this.cursor.entity, this.run.columns[column])));
    if (this.run.sides.length > 1 && hasPosition(0) !== hasPosition(1)) {
      notes.push(`${this.run.sides[Number(hasPosition(0))].label} has no whole position, so it is not in the view.`);
    }
    if (!this.stage) {
      notes.push('There is no view, since no columns are named like a position. --path names them.');
    }
    find(this.element, '.notes', HTMLElement).textContent = notes.join(' ');
  }

  /**
   * Also pauses.
   * @param {number} frame
   */
  seek(frame) {
    this.transport.playing = null;
    this.cursor.frame = clamp(frame, 0, this.run.lastFrame);
    this.cursor.key = this.run.keys[this.cursor.frame];
    noteLink(this);
    this.redraw();
  }

  /** @param {number} key */
  seekKey(key) {
    this.seek(this.run.nearestFrame(key));
  }

  /** @param {Mark} mark */
  showMark(mark) {
    this.seekKey(mark.key);
    firstColumnsToChart(this.run, mark.entity, mark).forEach((column) => this.charts.columns.add(column));
    this.pick(mark.entity || this.cursor.entity);
  }

  /**
   * Goes to the next mark, or to where the runs start to differ again if that is nearer.
   * @param {number} direction 1 or -1.
   */
  showNextFailure(direction) {
    const {run, cursor} = this;
    const distanceTo = (/** @type {number} */ frame) => (frame - cursor.frame) * direction;
    const marks = run.header.marks.filter(({key}) => distanceTo(run.nearestFrame(key)) > 0);
    const mark = marks.at(direction > 0 ? 0 : -1);
    const difference = run.nextDifference(cursor.frame, direction);
    if (mark && (difference < 0 || distanceTo(run.nearestFrame(mark.key)) <= distanceTo(difference))) {
      this.showMark(mark);
    } else if (difference >= 0) {
      this.seek(difference);
    }
  }

  /** @param {string} entity */
  pick(entity) {
    this.cursor.entity = entity;
    noteLink(this);
    this.charts.rebuild();
    this.values.rebuild();
  }

  /** Before the screen is next drawn, and then only once. */
  redraw() {
    if (this.isWaiting) {
      return;
    }
    this.isWaiting = true;
    requestAnimationFrame(() => {
      this.isWaiting = false;
      this.transport.advance();
      for (const part of [this.isInView ? this.stage : null, this.timeline, this.transport, this.charts, this.values]) {
        part?.draw(this.cursor);
      }
    });
  }
}
