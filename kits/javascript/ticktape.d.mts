/**
 * Ends a run and waits for the next, for which the game resets all of its state. In live play it is true once.
 * @param {number} rate The game's ticks a second.
 * @returns {boolean}
 */
export function nextRun(rate: number): boolean;
/**
 * Ends a tick and starts the next. False when the run is over; never in live play.
 * @returns {boolean}
 */
export function nextTick(): boolean;
/** Makes this tick the run's last, as at game over. In live play it only ends the recording. */
export function endRun(): void;
/**
 * Whether the input is ticktape's, so that the game need not wait for the screen.
 * @returns {boolean}
 */
export function isReplaying(): boolean;
/**
 * @param {string} control An action, key or button, such as 'action.jump', 'w', 'mouse_left' or 'p2.action.fire'.
 * @param {boolean} live
 * @returns {boolean}
 */
export function held(control: string, live?: boolean): boolean;
/**
 * While it records, a control is rounded to binary32 and keeps its first value for the tick, as it will in the replay.
 * @param {string} control 'axis.NAME', 'mouse_dx', 'mouse_dy' or 'wheel', also after 'p2.'; or 'dt', in seconds.
 * @param {number} live
 * @returns {number}
 */
export function value(control: string, live?: number): number;
/**
 * What `--set NAME=X` or the replay's [params] gives: text if `otherwise` is, or a number. Read it anew in each run.
 * A recording keeps it, and for a name with "seed" in it also `otherwise`.
 * @template {string | number} T
 * @param {string} name
 * @param {T} otherwise
 * @returns {T extends string ? string : number}
 */
export function parameter<T extends string | number>(name: string, otherwise: T): T extends string ? string : number;
/**
 * Gives this tick's value of a column, once. Before the first tick it is tick 0's. A vector, array or other object
 * makes several columns, and null leaves the cell empty.
 * @param {string} column
 * @param {unknown} what
 */
export function trace(column: string, what: unknown): void;
/**
 * The columns that follow are of that entity. With null, they are of the whole tick again.
 * @param {string | number | null} id
 */
export function entity(id: string | number | null): void;
/**
 * Starts a phase of the tick, such as a system or one random draw, and ends any entity. The columns and entities that
 * follow are of that phase. With null, they are of the whole tick again.
 * @param {string | null} name
 */
export function phase(name: string | null): void;
/**
 * Fails the present run. In live play it does nothing.
 * @param {string} message
 */
export function fail(message: string): void;
/**
 * Lists a control for `fuzz` to play, and its range if it has one. Call it before any run.
 * @param {string} control
 * @param {number} [least]
 * @param {number} [most]
 */
export function offerControl(control: string, least?: number, most?: number): void;
/**
 * Lets `synctest` roll the game back, to the state that it saved last. Call it before any run.
 * @param {() => void} save
 * @param {() => void} load
 */
export function offerRollback(save: () => void, load: () => void): void;
