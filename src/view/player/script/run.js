// One run or two, as player_data.cpp writes them. A frame is a tick that was kept. A track is the rows
// of one entity in one run, or those of its whole ticks.

/** @typedef {{side: number, entity: string, first: number, end: number}} Track */
/** @typedef {{key: number, from: number, label: string, input: string, entity: string, columns: string[]}} Mark */
/** @typedef {{entries: WordsPlace, bytes: BytesPlace}} GridsPlace */
/**
 * @typedef {{name: string, isSignal: boolean, isCell: boolean, numbers: NumbersPlace, words: TextsPlace,
 *   differs: WordsPlace}} ColumnPlace
 */

/**
 * Each array has the columns of a vector's parts.
 * @typedef {object} Actor
 * @property {string} name
 * @property {boolean} isCamera
 * @property {number[]} position
 * @property {number[]} rotation
 * @property {number[]} target
 * @property {number[]} forward
 * @property {number[]} up
 * @property {number[]} fov
 */

/**
 * @typedef {object} Stage
 * @property {Actor[]} actors
 * @property {boolean} isFlat
 * @property {boolean} isLeftHanded
 * @property {Vector[]} axes Where the trace's axes point in a right-handed space with y up.
 * @property {Vector} least
 * @property {Vector} most
 * @property {number} radius Of a body.
 * @property {number} top Of a body, above its position.
 * @property {number} fov Degrees.
 */

/**
 * @typedef {object} RunHeader
 * @property {string} keyName
 * @property {string[]} notes
 * @property {boolean} isOfReport
 * @property {boolean} needsAllRows Whether it is a difference if only one run has a frame.
 * @property {Mark[]} marks
 * @property {{name: string, x: number, y: number}[]} gridLabels
 * @property {Track[]} tracks
 * @property {WordsPlace} frameOfRow
 * @property {ColumnPlace[]} columns
 * @property {Stage} stage
 * @property {NumbersPlace[]} level
 * @property {NumbersPlace[]} body
 * @property {NumbersPlace} keys
 * @property {NumbersPlace} errors
 * @property {NumbersPlace} seconds
 * @property {WordsPlace} numbers
 * @property {{label: string, isGhost: boolean, skipsTicks: boolean, inputs: TextsPlace, grids: GridsPlace}[]} sides
 */

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {boolean} isSignal
 * @property {boolean} isCell Whether its numbers are the states of a cell of a circuit.
 * @property {Numbers} numbers
 * @property {(row: number) => string} word
 * @property {Uint32Array} differs 1 for each row in which `diff` found the cell to differ. It may be empty.
 */

/**
 * @typedef {object} Cursor
 * @property {number} frame
 * @property {number} key That of the frame, or while playing, on the way to the next.
 * @property {string} entity The one that is picked.
 */

/**
 * The last place from `first` up to `end` whose value is at most `value`; `first - 1` if none is.
 * @param {ArrayLike<number>} sorted
 * @param {number} value
 */
function lastAtMost(sorted, value, first = 0, end = sorted.length) {
  let low = first;
  for (let high = end; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low - 1;
}

const cellStates = ['empty', 'head', 'tail', 'conductor'];

/**
 * Long names without the start and the end that they share, so that a narrow place shows what differs.
 * @param {string[]} names
 * @param {number} longestWhole
 * @returns {Map<string, string>} Only those that are cut.
 */
function shortNames(names, longestWhole) {
  const long = [...new Set(names)].filter((name) => name.length > longestWhole);
  const all = long.map((name) => name.split(/(?=[/\\._ -])/));
  const shortest = all.length < 2 ? 0 : Math.min(...all.map((parts) => parts.length));
  const isShared = (/** @type {number} */ at) => all.every((parts) => parts.at(at) === all[0].at(at));
  let [start, end] = [0, 0];
  while (start + 1 < shortest && isShared(start)) {
    ++start;
  }
  while (start + end + 1 < shortest && isShared(-1 - end)) {
    ++end;
  }
  // What fits of the shared start stays, for its meaning.
  const fits = (/** @type {string[]} */ parts) => (
    parts.slice(start - 1, parts.length - end).join('').length <= longestWhole);
  while (start > 0 && all.every(fits)) {
    --start;
  }
  const dots = (/** @type {number} */ count) => (count > 0 ? '\u2026' : '');
  return new Map(all.map(
      (parts, i) => [long[i], dots(start) + parts.slice(start, parts.length - end).join('') + dots(end)]));
}

class Run {
  /**
   * @param {RunHeader} header
   * @param {PackedArrays} arrays
   */
  constructor(header, arrays) {
    this.header = header;
    this.arrays = arrays;
    this.stage = header.stage;
    this.tracks = header.tracks;
    this.keys = arrays.numbers(header.keys);
    this.seconds = arrays.numbers(header.seconds);
    this.errors = arrays.numbers(header.errors);
    this.frameOfRow = arrays.words(header.frameOfRow);
    this.lastFrame = this.keys.length - 1;
    this.allTicks = arrays.words(header.numbers)[this.lastFrame] + 1;
    /** @type {Column[]} */
    this.columns = header.columns.map(({numbers, words, differs, ...rest}) => (
      {...rest, numbers: arrays.numbers(numbers), word: arrays.texts(words), differs: arrays.words(differs)}));
    const labels = shortNames(header.sides.map(({label}) => label), 16);
    this.sides = header.sides.map(({label, isGhost, skipsTicks, inputs}, side) => {
      const own = this.tracks.filter((track) => track.side === side);
      return {
        label,
        shortLabel: labels.get(label) ?? label,
        isGhost,
        skipsTicks,
        input: arrays.texts(inputs),
        tracks: new Map(own.map((track) => [track.entity, track])),
        latest: this.latestFrames(own),
      };
    });
    this.entities = [...new Set(this.tracks.map((track) => track.entity))].filter(Boolean)
        .sort(new Intl.Collator('en', {numeric: true}).compare);
    this.shortEntities = shortNames(this.entities, 24);
  }

  /** @param {string} entity */
  nameOf(entity) {
    return this.shortEntities.get(entity) ?? entity;
  }

  /**
   * For each frame, the last one up to it that has rows of these tracks. It is -1 outside their run,
   * and where it is a difference that they have none.
   * @param {Track[]} tracks
   */
  latestFrames(tracks) {
    const latest = new Int32Array(this.keys.length).fill(-1);
    let end = 0;
    for (const track of tracks) {
      for (const frame of this.frameOfRow.subarray(track.first, track.end)) {
        latest[frame] = frame;
        end = Math.max(end, frame);
      }
    }
    for (let frame = 1; frame < end && !this.header.needsAllRows; ++frame) {
      latest[frame] = Math.max(latest[frame], latest[frame - 1]);
    }
    return latest;
  }

  /** The entity to show if no failure names one. */
  firstEntity() {
    return this.entities.find((entity) => /player|hero/i.test(entity)) ?? this.entities.at(0) ?? '';
  }

  /** @param {Track} track */
  isGhost(track) {
    return this.sides[track.side].isGhost;
  }

  /**
   * Whether nothing is known of the ticks between the track's rows.
   * @param {Track} track
   */
  isDotted(track) {
    return this.sides[track.side].skipsTicks;
  }

  /**
   * Whether that run has the frame, but not the entity that the other has in it.
   * @param {number} side
   * @param {string} entity
   * @param {number} frame
   */
  lacks(side, entity, frame) {
    const hasRow = (/** @type {number} */ index) => {
      const track = this.sides[index]?.tracks.get(entity);
      return track !== undefined && this.rowAt(track, frame) >= 0;
    };
    return entity !== '' && this.sides[side]?.latest[frame] === frame && !hasRow(side) && hasRow(1 - side);
  }

  /**
   * What `diff` found of the entity, in a few words; empty if it is the same in both runs.
   * @param {string} entity
   */
  findingOn(entity) {
    let first = {frame: Infinity, words: ''};
    for (const track of this.sides.flatMap(({tracks}) => tracks.get(entity) ?? [])) {
      for (let row = track.first; row < track.end && this.frameOfRow[row] < first.frame; ++row) {
        const frame = this.frameOfRow[row];
        if (this.columns.some((column) => column.differs[row] === 1)) {
          const other = this.sides[1 - track.side];
          const isMissing = this.lacks(1 - track.side, entity, frame);
          first = {frame, words: isMissing ? `missing in ${other.shortLabel}` : 'differs'};
        }
      }
    }
    return first.words && `${first.words} at ${this.keys[first.frame]}`;
  }

  /**
   * The nearest frame in that direction where the runs start to differ again; -1 if there is none.
   * @param {number} frame
   * @param {number} direction 1 or -1.
   */
  nextDifference(frame, direction) {
    for (let next = frame + direction; next >= 0 && next <= this.lastFrame; next += direction) {
      if (this.errors[next] > 0 && !(this.errors[next - 1] > 0)) {
        return next;
      }
    }
    return -1;
  }

  /** @param {number} key */
  nearestFrame(key) {
    const before = Math.max(0, lastAtMost(this.keys, key));
    const after = Math.min(before + 1, this.lastFrame);
    return this.keys[after] - key < key - this.keys[before] ? after : before;
  }

  /** @param {number} row */
  keyOfRow(row) {
    return this.keys[this.frameOfRow[row]];
  }

  /**
   * The track's last row up to that frame, or `track.first - 1`.
   * @param {Track} track
   * @param {number} frame
   */
  rowUpTo(track, frame) {
    return lastAtMost(this.frameOfRow, frame, track.first, track.end);
  }

  /**
   * -1 if the track has none in that very frame.
   * @param {Track} track
   * @param {number} frame
   */
  rowAt(track, frame) {
    const row = this.rowUpTo(track, frame);
    return row >= track.first && this.frameOfRow[row] === frame ? row : -1;
  }

  /**
   * Whether the row after this one is the track's too, with no time between in which it was gone.
   * @param {Track} track
   * @param {number} row
   */
  goesOn(track, row) {
    const {latest} = this.sides[track.side];
    return row + 1 < track.end && latest[this.frameOfRow[row + 1] - 1] === this.frameOfRow[row];
  }

  /**
   * Those columns at the cursor, between two rows if need be. Null unless all have numbers.
   * @param {Track} track
   * @param {number[]} columns
   * @param {Cursor} cursor
   */
  sample(track, columns, cursor) {
    const isDotted = this.isDotted(track);
    const row = this.rowAt(track, isDotted ? cursor.frame : this.sides[track.side].latest[cursor.frame]);
    if (row < 0 || columns.length === 0) {
      return null;
    }
    const passed = cursor.key - this.keyOfRow(row);
    const share = !isDotted && this.goesOn(track, row) ? passed / (this.keyOfRow(row + 1) - this.keyOfRow(row)) : 0;
    const values = columns.map((column) => {
      const {numbers} = this.columns[column];
      return numbers[row] + ((numbers[row + 1] - numbers[row]) * share || 0);
    });
    return values.every(Number.isFinite) ? values : null;
  }

  /**
   * The entity's track if that has cells in the column, or else that of the whole tick if it has.
   * @param {number} side
   * @param {string} entity
   * @param {Column} column
   */
  trackFor(side, entity, column) {
    const hasCells = (/** @type {Track | undefined} */ track) => {
      for (let row = track?.first ?? 0; track && row < track.end; ++row) {
        if (!Number.isNaN(column.numbers[row]) || column.word(row)) {
          return true;
        }
      }
      return false;
    };
    const {tracks} = this.sides[side];
    return [tracks.get(entity), tracks.get('')].find(hasCells);
  }

  /**
   * With every digit that it takes to tell the value from all others. Empty if there is no cell.
   * @param {Track | undefined} track
   * @param {Column} column
   * @param {number} frame
   */
  cellText(track, column, frame) {
    const row = track ? this.rowAt(track, frame) : -1;
    if (row < 0) {
      return '';
    }
    const text = column.word(row) || exactText(column.numbers[row], column.numbers instanceof Float32Array);
    const state = column.isCell && cellStates[column.numbers[row]];
    return state ? `${text} ${state}` : text;
  }
}
