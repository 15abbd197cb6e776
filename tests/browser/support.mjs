// A scratch folder in which the built program is run. TICKTAPE names the program.

import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

export const source = fileURLToPath(new URL('../..', import.meta.url));
const program = path.resolve(process.env.TICKTAPE ?? path.join(source, 'build/test/ticktape'));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ticktape-'));
process.on('exit', () => fs.rmSync(folder, {recursive: true}));

export const pathOf = (name) => path.join(folder, name);
export const read = (name) => fs.readFileSync(pathOf(name));

export function write(name, text) {
  fs.mkdirSync(path.dirname(pathOf(name)), {recursive: true});
  fs.writeFileSync(pathOf(name), text);
}

/** `words` is an array, or a line with blanks between them. Returns stdout. */
export function ticktape(words, code = 0) {
  const result = spawnSync(program, Array.isArray(words) ? words : words.split(' '),
      {cwd: folder, encoding: 'utf8', maxBuffer: 1 << 28});
  assert.equal(result.status, code, result.stderr);
  return result.stdout;
}

/** An object for each row, with the cells as text. */
export function rowsOf(csv) {
  const [header, ...rows] = csv.trim().split('\n').map((line) => line.split(','));
  return rows.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i]])));
}

export const lines = (count, line) => Array.from({length: count}, (_, i) => `${line(i)}\n`).join('');

/** Keys change a few times a second and the mouse never rests, so that little compresses. */
export function busyTape(ticks) {
  let state = 1;
  const random = (count) => (state = state * 48271 % 2147483647) % count;
  const keys = ['w', 'w a', 'w d', 's', 'w space', 'a'];
  return lines(ticks, (i) => `${i + 1} move ${random(25) - 12} ${random(13) - 6}` +
      (i % 20 === 0 ? `\n${i + 1}-${i + 20} hold ${keys[random(keys.length)]}` : ''));
}

/** A replay of each model that has a camera. */
export const cameraReplays = ['fps/platform', 'act/wall_safe', 'rpg/hills', 'editor/inspect']
    .map((name) => path.join(source, 'replays', `${name}.replay.toml`));

/** Where a row of such a replay has the camera and its line of sight, in glTF's space. */
export function cameraIn(replay, row) {
  const mirror = /[/\\](act|rpg)[/\\]/.test(replay) ? [1, 1, -1] : [1, 1, 1];
  const vector = (name) => [...'xyz'].map((part, i) => Number(row[`${name}.${part}`]) * mirror[i]);
  const position = vector('cam.pos');
  const sight = 'cam.forward.x' in row ? vector('cam.forward') : vector('cam.target').map((x, i) => x - position[i]);
  return {position, forward: sight.map((x) => x / Math.hypot(...sight))};
}

export function assertNear(actual, wanted, tolerance) {
  assert.ok(wanted.every((x, i) => Math.abs(actual[i] - x) <= tolerance), `${actual} is not ${wanted}`);
}
