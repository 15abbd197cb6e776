// What `plot` writes as glTF: checked by Khronos's validator, and against the trace.

import assert from 'node:assert/strict';
import test from 'node:test';

import validator from 'gltf-validator';

import {assertNear, cameraIn, cameraReplays, read, rowsOf, ticktape, write} from './support.mjs';

/** Plots, validates, and returns the file's JSON with a reader of its animation. */
async function exported(words) {
  ticktape(['plot', ...words, '-o', 'run.glb']);
  const bytes = read('run.glb');
  const {issues} = await validator.validateBytes(new Uint8Array(bytes));
  assert.equal(issues.numErrors + issues.numWarnings, 0, JSON.stringify(issues.messages));
  const end = 20 + bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.subarray(20, end));
  const elements = (index) => {
    const {bufferView, count, min} = json.accessors[index];
    const first = end + 8 + json.bufferViews[bufferView].byteOffset;
    return Array.from({length: count}, (_, i) => (
      min.map((__, j) => bytes.readFloatLE(first + 4 * (i * min.length + j)))));
  };
  const keyframes = (name, property) => {
    const {channels, samplers} = json.animations[0];
    const channel = channels.find(({target}) => json.nodes[target.node]?.name === name && target.path === property);
    const {input, output} = samplers[channel.sampler];
    return {times: elements(input).flat(), values: elements(output)};
  };
  return {json, keyframes};
}

/** Where a quaternion takes -z. */
const lookingWay = ([x, y, z, w]) => [-2 * (x * z + w * y), -2 * (y * z - w * x), 2 * (x * x + y * y) - 1];

for (const replay of cameraReplays) {
  test(`The camera is where the trace has it: ${replay}`, async () => {
    const rows = rowsOf(ticktape(['run', replay, '--every', '1', '--columns', 'cam.*']));
    const {keyframes} = await exported([replay]);
    const {times, values} = keyframes('cam.pos', 'translation');
    const rotations = keyframes('cam.pos', 'rotation').values;
    assert.equal(times.length, rows.length);
    rows.forEach((row, tick) => {
      const {position, forward} = cameraIn(replay, row);
      assertNear([times[tick]], [tick / 60], 1e-6);
      assertNear(values[tick], position.map(Math.fround), 0);
      assertNear(lookingWay(rotations[tick]), forward, 1e-5);
    });
  });
}

test('A left-handed level is mirrored with its body, which faces the way it walks', async () => {
  write('level.txt', 'box 1 0 10 2 3 14\n');
  write('walk.tape', '1-60 hold w d\n');
  const {json, keyframes} = await exported(['walk.tape', '--model', 'act', '--scene', 'level.txt']);
  const level = json.meshes[json.nodes.find((node) => node.name === 'level').mesh];
  const {min, max} = json.accessors[level.primitives[0].attributes.POSITION];
  assert.deepEqual([min, max], [[1, 0, -14], [2, 3, -10]]);
  const [before, after] = keyframes('body.pos', 'translation').values.slice(-2);
  const moved = after.map((x, i) => (x - before[i]) * 20);
  // The camera is at +z, so w and d lead to -z and -x.
  assert.ok(moved[0] < -0.5 && moved[2] > 0.5);
  assertNear(lookingWay(keyframes('body.pos', 'rotation').values.at(-1)), moved, 0.01);
});

test('Any trace with positions will do, with any axis up', async () => {
  write('a.csv', 'tick,time,Location.X,Location.Y,Location.Z\n0,5,1,2,3\n1,5,4,5,6\n2,5.5,nan,0,0\n3,7,7,8,9\n');
  const positions = async (...flags) => (await exported(['a.csv', ...flags])).keyframes('Location', 'translation');
  assert.deepEqual(await positions(), {times: [0, 2], values: [[4, 5, 6], [7, 8, 9]]});
  assert.deepEqual((await positions('--up', 'z')).values[0], [4, 6, -5]);
  assert.deepEqual((await positions('--up', 'z', '--left-handed')).values[0], [4, 6, 5]);
  write('b.csv', 'tick,a,b\n0,1,2\n');
  ticktape('plot b.csv -o run.glb', 2);
  const flat = await exported(['b.csv', '--path', 'b,a', '--up', '-y']);
  assertNear(flat.keyframes('path', 'translation').values[0], [2, -1, 0], 0);
});

test('Entities appear and vanish, and keep their names', async () => {
  write('a.csv', 'tick,entity,x,y\n0,wall,0,0\n1,wall,0,0\n1,"""<b>",1,1\n2,wall,0,0\n');
  const {keyframes} = await exported(['a.csv', '--rate', '2']);
  assert.deepEqual(keyframes('position of "<b>', 'scale'),
      {times: [0, 0.5, 1], values: [[0, 0, 0], [1, 1, 1], [0, 0, 0]]});
});
