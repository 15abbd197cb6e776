// The exact values of the tick, for the entity that is picked.

class Values {
  /** @param {Player} player */
  constructor(player) {
    const {run, element} = player;
    this.player = player;
    this.body = find(element, 'tbody', HTMLElement);
    this.filter = find(element, '.filter', HTMLInputElement);
    this.entity = find(element, '.entity', HTMLSelectElement);
    /** @type {{column: Column, tracks: (Track | undefined)[], line: HTMLElement, cells: HTMLElement[]}[]} */
    this.rows = [];

    const labels = run.sides.map(({label, shortLabel}, side) => (
      Object.assign(make('th', `side-${side}`, shortLabel), {title: label})));
    find(element, 'thead', HTMLElement).append(make('tr', '', make('th', '', 'Column'), ...labels));
    for (const entity of run.entities) {
      const finding = run.findingOn(entity);
      const option = new Option(finding ? `\u2260 ${run.nameOf(entity)}: ${finding}` : run.nameOf(entity), entity);
      option.classList.toggle('differs', finding !== '');
      this.entity.add(option);
    }
    this.entity.hidden = run.entities.length === 0;
    this.entity.onchange = () => player.pick(this.entity.value);
    this.filter.oninput = () => this.rebuild();
    this.rebuild();
    const scroller = find(element, '.scroller', HTMLElement);
    const charted = this.rows.find((row) => player.charts.columns.has(row.column));
    scroller.scrollTop = (charted?.line.offsetTop ?? 0) - scroller.clientHeight * 0.75;
  }

  rebuild() {
    const {run, cursor, charts} = this.player;
    const wanted = this.filter.value.toLowerCase();
    this.entity.value = cursor.entity;
    this.rows = run.columns.flatMap((column) => {
      const tracks = run.sides.map((_, side) => run.trackFor(side, cursor.entity, column));
      if (!tracks.some(Boolean) || !column.name.toLowerCase().includes(wanted)) {
        return [];
      }
      const box = Object.assign(make('input', ''), {
        type: 'checkbox',
        checked: charts.columns.has(column),
        disabled: !column.numbers.some(Number.isFinite),
      });
      box.onchange = () => charts.show(column, box.checked);
      const cells = tracks.map(() => make('td', ''));
      const line = make('tr', '', make('th', '', make('label', '', box, column.name)), ...cells);
      return {column, tracks, line, cells};
    });
    this.body.replaceChildren(...this.rows.map((row) => row.line));
    this.player.redraw();
  }

  /**
   * Why that run has no cells for the entity; empty if it has them, or there is nothing to say.
   * @param {number} side
   * @param {string} entity
   * @param {number} frame
   * @param {boolean} hasColumn
   */
  absence(side, entity, frame, hasColumn) {
    const {run} = this.player;
    const hasFrame = run.sides[side].latest[frame] === frame;
    if (run.lacks(side, entity, frame) || (run.header.needsAllRows && !(hasFrame && hasColumn))) {
      return 'missing';
    }
    return hasFrame || run.sides.length < 2 ? '' : 'no row';
  }

  /** @param {Cursor} cursor */
  draw(cursor) {
    const {run} = this.player;
    for (const {column, tracks, line, cells} of this.rows) {
      cells.forEach((cell, side) => {
        const entity = tracks.find(Boolean)?.entity ?? '';
        const hasColumn = tracks[side] !== undefined || !run.cellText(tracks[1 - side], column, cursor.frame);
        const absence = this.absence(side, entity, cursor.frame, hasColumn);
        cell.textContent = run.cellText(tracks[side], column, cursor.frame) || absence;
        cell.className = absence && (absence === 'missing' ? 'missing' : 'unsaved');
      });
      const differs = tracks.some((track) => track && column.differs[run.rowAt(track, cursor.frame)] === 1);
      line.classList.toggle('differs', differs);
    }
  }
}
