// Blender imports what `plot` writes, and has the camera where the trace does.

import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import path from 'node:path';
import test from 'node:test';

import {assertNear, cameraIn, cameraReplays, pathOf, read, rowsOf, source, ticktape} from './support.mjs';

/** Blender has z up. */
const inBlender = ([x, y, z]) => [x, -z, y];

for (const replay of cameraReplays) {
  test(`Blender finds the camera: ${replay}`, () => {
    const rows = rowsOf(ticktape(['run', replay, '--every', '1', '--columns', 'cam.*']));
    ticktape(['plot', replay, '-o', 'run.glb']);
    execFileSync('blender', ['--background', '--factory-startup', '--python-exit-code', '1', '--python',
      path.join(source, 'tests/browser/blender_camera.py'), '--', pathOf('run.glb'), String(rows.length),
      pathOf('poses.json')]);
    const poses = JSON.parse(read('poses.json'));
    assert.equal(poses.length, rows.length);
    rows.forEach((row, tick) => {
      const {position, forward} = cameraIn(replay, row);
      assertNear(poses[tick].position, inBlender(position), 1e-3);
      assertNear(poses[tick].forward, inBlender(forward), 1e-3);
    });
  });
}
