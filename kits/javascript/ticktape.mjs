// ticktape's kit for JavaScript. MIT licence.
//
// Under Node, it replays ticktape's input, traces what the game does with it, and stays alive for many runs. Outside
// ticktape, and so in any browser, each function hands back its live value and does nothing else, unless the variable
// TICKTAPE_RECORD names a tape to record to.
//
//     while (ticktape.nextRun(60)) {
//       const game = new Game();
//       while (isOpen() && ticktape.nextTick()) {
//         game.step(ticktape.held('action.jump', isDown('Space')));
//         ticktape.trace('pos', game.position);
//       }
//     }

const environment = globalThis.process?.versions?.node ? process.env : {};
const jobs = environment.TICKTAPE_JOBS ?? '';
const inputPath = environment.TICKTAPE_INPUT ?? '';
const tracePath = environment.TICKTAPE_TRACE ?? '';
const tapePath = inputPath ? '' : environment.TICKTAPE_RECORD ?? '';

// With the name in a variable, a bundler for the browser leaves the import alone.
const filesModule = 'node:fs';
/** @type {typeof import('node:fs')} */
const fs = inputPath || tapePath ? await import(/* webpackIgnore: true */ /* @vite-ignore */ filesModule) : null;

const PARAMETER_PREFIX = 'TICKTAPE_PARAM_';
const STDOUT = 1;
const NO_FILE = -1;
const MOST_UNWRITTEN = 1 << 16;

/** What lasts from one run to the next. */
const kit = {
  runs: 0,
  /** Lines of the greeting. */
  offers: '',
  save: () => {},
  load: () => {},
  /** By the word in their variables. */
  parameters: new Map(Object.entries(environment)
      .filter(([name]) => name.startsWith(PARAMETER_PREFIX))
      .map(([name, text]) => [name.slice(PARAMETER_PREFIX.length), text ?? ''])),
  /** @type {Set<string>} Since they got their values. */
  readParameters: new Set(),
  /** Lines for the tape. */
  unrecorded: '',
};

class Run {
  rate = 0;
  tick = 0;
  hasInput = false;
  /** @type {string[]} */
  header = [];
  /** @type {string[]} The lines of input that are left, the last first. */
  lines = [];
  trace = NO_FILE;
  unwritten = '';
  tape = NO_FILE;
  tapeBytes = 0;
  /** In a tick that will be rolled back. */
  isAhead = false;
  /** The game has said so. */
  isLastTick = false;
  /** @type {Map<string, number>} Of the controls, in this tick. */
  values = new Map();
  /** @type {Set<string>} */
  played = new Set();
  /** @type {Set<string>} */
  read = new Set();

  // Members of JSON objects, each after a comma.
  wholeTick = '';
  entity = '';
  phase = '';
  phaseHasRow = false;
  finishedRows = '';

  get isTracing() {
    return (this.trace !== NO_FILE || this.tape !== NO_FILE) && !this.isAhead;
  }
}

let run = new Run();

if (inputPath || tapePath) {
  // A game may exit right after it has ended its run.
  process.on('exit', () => {
    if (run.isLastTick) {
      endTick();
      closeRun();
    }
  });
}

/**
 * Ends a run and waits for the next, for which the game resets all of its state. In live play it is true once.
 * @param {number} rate The game's ticks a second.
 * @returns {boolean}
 */
export function nextRun(rate) {
  // A player who quits leaves a tick that the game never stepped, unlike its replay.
  if (run.hasInput || run.wholeTick || run.entity || run.finishedRows) {
    endTick();
  }
  closeRun();
  run = new Run();
  run.rate = Number(environment.TICKTAPE_RATE || rate);
  const isFirst = ++kit.runs === 1;
  if (jobs) {
    return nextJob(rate);
  }
  if (isFirst && inputPath) {
    startReplay(inputPath, tracePath);
  } else if (isFirst && tapePath) {
    startRecording();
  }
  return isFirst;
}

/**
 * Ends a tick and starts the next. False when the run is over; never in live play.
 * @returns {boolean}
 */
export function nextTick() {
  endTick();
  if (!run.hasInput) {
    if (run.isLastTick) {
      closeRun();
    }
    ++run.tick;
    record('');
    return !inputPath;
  }
  let line = run.isAhead || !run.isLastTick ? run.lines.pop() : undefined;
  while (run.isLastTick && line?.endsWith(',ahead')) {
    line = run.lines.pop();
  }
  run.isLastTick = false;
  if (line === undefined) {
    closeRun();  // The game may exit without asking for another run.
    return false;
  }
  line.split(',').forEach((cell, index) => playCell(run.header[index], cell));
  return true;
}

/** Makes this tick the run's last, as at game over. In live play it only ends the recording. */
export function endRun() {
  run.isLastTick = true;
  if (jobs && run.hasInput && !run.isAhead) {
    fs.writeFileSync(`${jobs}/${kit.runs}.over`, `${run.tick}\n`);
  }
}

/**
 * Whether the input is ticktape's, so that the game need not wait for the screen.
 * @returns {boolean}
 */
export function isReplaying() {
  return inputPath !== '';
}

/**
 * @param {string} control An action, key or button, such as 'action.jump', 'w', 'mouse_left' or 'p2.action.fire'.
 * @param {boolean} live
 * @returns {boolean}
 */
export function held(control, live = false) {
  return value(control, live ? 1 : 0) !== 0;
}

/**
 * While it records, a control is rounded to binary32 and keeps its first value for the tick, as it will in the replay.
 * @param {string} control 'axis.NAME', 'mouse_dx', 'mouse_dy' or 'wheel', also after 'p2.'; or 'dt', in seconds.
 * @param {number} live
 * @returns {number}
 */
export function value(control, live = 0) {
  if (!run.hasInput && run.tape === NO_FILE) {
    return live;
  }
  const name = control.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/^p1\./, '');
  run.read.add(name);
  let known = run.values.get(name);
  if (known === undefined) {
    known = name === 'dt' ? Math.fround(1 / Math.fround(run.rate)) : 0;
    if (run.tape !== NO_FILE && run.tick > 0 && Math.fround(live) !== known) {
      known = Math.fround(live);
      record(`${run.tick} ${tapeAction(name, known)}\n`);
    }
    run.values.set(name, known);
  }
  return known;
}

/**
 * What `--set NAME=X` or the replay's [params] gives: text if `otherwise` is, or a number. Read it anew in each run.
 * A recording keeps it, and for a name with "seed" in it also `otherwise`.
 * @template {string | number} T
 * @param {string} name
 * @param {T} otherwise
 * @returns {T extends string ? string : number}
 */
export function parameter(name, otherwise) {
  const word = String.fromCharCode(...new TextEncoder().encode(name)).replace(/[^A-Za-z0-9]/g, '_').toUpperCase();
  const text = kit.parameters.get(word) ?? (tapePath && word.includes('SEED') ? String(otherwise) : undefined);
  if (tapePath && text !== undefined && !kit.readParameters.has(word)) {
    kit.parameters.set(word, text);
    record(`0 param ${asWord(name)} ${asWord(text)}\n`);
  }
  kit.readParameters.add(word);
  const given = text === undefined || typeof otherwise === 'string' ? text : readNumber(text, name);
  return /** @type {T extends string ? string : number} */ (given ?? otherwise);
}

/**
 * Gives this tick's value of a column, once. Before the first tick it is tick 0's. A vector, array or other object
 * makes several columns, and null leaves the cell empty.
 * @param {string} column
 * @param {unknown} what
 */
export function trace(column, what) {
  if (run.isTracing) {
    run[run.entity ? 'entity' : 'wholeTick'] += members(column, what);
  }
}

/**
 * The columns that follow are of that entity. With null, they are of the whole tick again.
 * @param {string | number | null} id
 */
export function entity(id) {
  if (run.entity) {
    endRow(run.entity);
  }
  run.entity = id !== null && id !== '' && run.isTracing ? members('entity', String(id)) : '';
}

/**
 * Starts a phase of the tick, such as a system or one random draw, and ends any entity. The columns and entities that
 * follow are of that phase. With null, they are of the whole tick again.
 * @param {string | null} name
 */
export function phase(name) {
  if (!run.isTracing) {
    return;
  }
  entity(null);
  if (run.wholeTick || (run.phase && !run.phaseHasRow)) {
    endRow(run.wholeTick);
  }
  run.wholeTick = '';
  run.phase = members('tick_phase', name || null);
  run.phaseHasRow = false;
}

/**
 * Fails the present run. In live play it does nothing.
 * @param {string} message
 */
export function fail(message) {
  if (inputPath) {
    say(`error: ${message}`);
  }
}

/**
 * Lists a control for `fuzz` to play, and its range if it has one. Call it before any run.
 * @param {string} control
 * @param {number} [least]
 * @param {number} [most]
 */
export function offerControl(control, least, most) {
  kit.offers += `control ${asWord(control)} ${least ?? ''} ${most ?? ''}\n`;
}

/**
 * Lets `synctest` roll the game back, to the state that it saved last. Call it before any run.
 * @param {() => void} save
 * @param {() => void} load
 */
export function offerRollback(save, load) {
  kit.save = save;
  kit.load = load;
  kit.offers += 'rollback\n';
}

// Runs.

/** @param {number} rate */
function nextJob(rate) {
  if (kit.runs === 1) {
    // A parameter that was read before the first run cannot change.
    const changes = kit.readParameters.size === 0 ? 'parameters\n' : '';
    fs.writeFileSync(`${jobs}/hello`, `ticktape 1\nrate ${rate}\n${changes}${kit.offers}`);
  } else {
    fs.writeFileSync(`${jobs}/${kit.runs - 1}.done`, '');
  }
  const job = `${jobs}/${kit.runs}`;
  const nothing = new Int32Array(new SharedArrayBuffer(4));
  while (!fs.existsSync(`${job}.csv`)) {
    if (fs.existsSync(`${jobs}/stop`)) {
      return false;
    }
    Atomics.wait(nothing, 0, 0, 0.5);
  }
  for (const line of fs.existsSync(`${job}.params`) ? linesOf(`${job}.params`) : []) {
    const [word, text] = line.split(' ').map(decodeURIComponent);
    if (kit.parameters.get(word) !== text) {
      kit.parameters.set(word, text);
      kit.readParameters.delete(word);
    }
  }
  startReplay(`${job}.csv`, `${job}.trace`);
  return true;
}

/** @param {string} path */
function linesOf(path) {
  return fs.readFileSync(path, 'utf8').split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'));
}

/**
 * @param {string} input
 * @param {string} output
 */
function startReplay(input, output) {
  run.hasInput = true;
  run.lines = linesOf(input).reverse();
  const cells = run.lines.pop()?.match(/"(?:[^"]|"")*"|[^,]+/g) ?? [];
  run.header = cells.map((cell) => cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell);
  run.trace = output ? fs.openSync(output, 'w') : STDOUT;
}

function closeRun() {
  if (run.hasInput) {
    for (const word of environment.TICKTAPE_PARAMS?.match(/\S+/g) ?? []) {
      if (!kit.readParameters.has(word)) {
        say(`warning: the parameter ${word} is set, but the game never read it`);
      }
    }
    for (const name of run.played) {
      if (!run.read.has(name)) {
        say(`warning: the input has '${name}', which the game never read`);
      }
    }
  }
  flushTrace();
  for (const file of [run.trace, run.tape]) {
    if (file !== NO_FILE && file !== STDOUT) {
      fs.closeSync(file);
    }
  }
  run.hasInput = false;
  run.trace = run.tape = NO_FILE;
}

/** @param {string} message */
function say(message) {
  process.stderr.write(`ticktape: ${message}\n`);
}

// Input.

/**
 * @param {string} text
 * @param {string} name
 */
function readNumber(text, name) {
  const number = text === 'true' || text === 'false' ? Number(text === 'true') : Number(text || NaN);
  if (Number.isNaN(number)) {
    throw new TypeError(`the parameter ${name} is '${text}', which is no number`);
  }
  return number;
}

/**
 * Such as 'p2.' and the rest.
 * @param {string} name
 */
function splitPlayer(name) {
  const player = /^p\d+\./.exec(name)?.[0] ?? '';
  return [player, name.slice(player.length)];
}

/**
 * @param {string} name
 * @param {number} number
 */
function play(name, number) {
  run.values.set(name, number);
  if (number !== 0) {
    run.played.add(name);
  }
}

/**
 * @param {string} column
 * @param {string} cell
 */
function playCell(column, cell) {
  const [player, own] = splitPlayer(column);
  if (own === 'keys' || own === 'buttons') {
    for (const word of cell.match(/\S+/g) ?? []) {
      play(player + (own === 'buttons' ? 'mouse_' : '') + word, 1);
    }
  } else if (column === 'sync') {
    run.isAhead = cell !== 'load';
    if (cell !== 'ahead') {
      (run.isAhead ? kit.save : kit.load)();
    }
  } else if (column === 'tick') {
    run.tick = Number(cell);
  } else if (column !== 'edits' && !/^axis\.p\d+\./.test(column)) {
    play(column, Math.fround(Number(cell)));
  }
}

// Recording.

/** No session replaces another: the next after NAME.tape is NAME.2.tape. */
function startRecording() {
  let path = tapePath;
  for (let number = 2; fs.existsSync(path); ++number) {
    path = tapePath.replace(/(\.tape)?$/, `.${number}$1`);
  }
  run.tape = fs.openSync(path, 'wx');
  kit.unrecorded = `# rate=${run.rate}\n${kit.unrecorded}`;
  record('');
  run.trace = tracePath ? fs.openSync(tracePath, 'w') : NO_FILE;
}

/** @param {string} name */
function asWord(name) {
  return name.replace(/[^!-\uffff]|[#%,]/g, encodeURIComponent);
}

/**
 * @param {string} name
 * @param {number} number
 */
function tapeAction(name, number) {
  const [player, own] = splitPlayer(asWord(name));
  const who = player.replace('.', ' ');
  const digits = Number(number.toPrecision(9));
  switch (own) {
    case 'mouse_dx': return `move ${who}${digits} 0`;
    case 'mouse_dy': return `move ${who}0 ${digits}`;
    case 'wheel': return `wheel ${who}${digits}`;
    case 'dt': return `dt ${digits}`;
    default: return own.startsWith('axis.') ? `axis ${player}${own.slice(5)} ${digits}` : `hold ${player}${own}`;
  }
}

/**
 * The tape is whole after each line, since a crash is what one wants to replay most.
 * @param {string} lines
 */
function record(lines) {
  kit.unrecorded += lines;
  if (run.tape !== NO_FILE) {
    const end = run.tick > 0 ? `${run.tick} end\n` : '';
    run.tapeBytes += fs.writeSync(run.tape, kit.unrecorded + end, run.tapeBytes) - end.length;
    kit.unrecorded = '';
  }
}

// Tracing.

/**
 * @param {string} column
 * @param {unknown} what
 * @returns {string}
 */
function members(column, what) {
  if (what === null || what === undefined) {
    return '';
  }
  if (typeof what === 'object') {
    const parts = what instanceof Map ? [...what] : Object.entries(what instanceof Set ? [...what] : what);
    if (parts.length === 0 && !(Symbol.iterator in what) && Object.getPrototypeOf(what) !== Object.prototype) {
      throw new TypeError(`the column '${column}' is an object that shows no fields; trace its parts`);
    }
    return parts.map(([key, part]) => members(`${column}.${key}`, part)).join('');
  }
  const start = `,${JSON.stringify(column)}:`;
  switch (typeof what) {
    case 'string': return start + JSON.stringify(what);
    case 'boolean': return start + Number(what);
    case 'bigint': return start + what;
    case 'number': return start + (Object.is(what, -0) ? '-0' : what);
    default: throw new TypeError(`the column '${column}' is a ${typeof what}`);
  }
}

/** @param {string} row */
function endRow(row) {
  run.finishedRows += `{"tick":${run.tick}${run.phase}${row}}\n`;
  run.phaseHasRow = true;
}

function flushTrace() {
  if (run.trace !== NO_FILE) {
    fs.writeFileSync(run.trace, run.unwritten);
  }
  run.unwritten = '';
}

function endTick() {
  run.values.clear();
  if (!run.isTracing) {
    return;
  }
  entity(null);
  if (run.phase) {
    phase(null);
  }
  endRow(run.wholeTick);
  const rows = run.finishedRows;
  run.wholeTick = run.finishedRows = '';
  run.unwritten += rows;
  if (run.tape !== NO_FILE || run.unwritten.length > MOST_UNWRITTEN) {
    flushTrace();
  }
  if (run.tape !== NO_FILE) {
    // FNV-1a.
    const digest = new TextEncoder().encode(rows).reduce((sum, byte) => Math.imul(sum ^ byte, 16777619), 2166136261);
    record(`${run.tick} traced ${(digest >>> 0).toString(16).padStart(8, '0')}\n`);
  }
}
