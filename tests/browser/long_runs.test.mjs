// Pages and reports keep their size, and still show a spike of one tick.

import assert from 'node:assert/strict';
import test from 'node:test';

import {goTo, open, patchOf, tickOf, valuesOf} from './browser.mjs';
import {busyTape, lines, read, ticktape, write} from './support.mjs';

const hour = 216_000;

test('An hour of two runs stays under 10 MB, and keeps a small spike', async (t) => {
  const spikeTick = 123_457;
  write('hour.tape', busyTape(hour));
  const rows = ticktape('run hour.tape --model fps').split('\n');
  const column = rows[0].split(',').indexOf('cam.fovy');
  rows[spikeTick + 1] = rows[spikeTick + 1].split(',').map((cell, i) => (i === column ? '90' : cell)).join(',');
  write('a.csv', rows.join('\n'));
  // They differ from the start, so no mark is near the spike.
  write('b.csv', ticktape('run hour.tape --model fps --set sensitivity=0.005'));
  ticktape('plot a.csv b.csv -o hour.html');
  assert.ok(read('hour.html').length < 10_000_000);

  const page = await open(t, 'hour.html');
  assert.match(await page.locator('.notes').textContent(), /room for \d+ of the 216001 ticks/);
  assert.equal(await goTo(page, spikeTick), spikeTick);
  assert.equal((await valuesOf(page))['cam.fovy'][0], '90');
  await page.getByLabel('cam.fovy').check();
  await page.getByRole('button', {name: 'All'}).click();
  const {top, bottom} = await patchOf(page, 'figure:last-child .plot', 'blue');
  assert.ok(bottom - top > 0.7);
});

test('The report of a million rows stays under 2 MB, and reads without scripts', async (t) => {
  const spikeTick = 700_003;
  const trace = (spike) => 'tick,pos.x,pos.z,odd\n' +
      lines(1_000_000, (tick) => `${tick},${tick * tick % 1009 / 8},${tick / 4096},${tick === spikeTick ? spike : 0}`);
  write('a.csv', trace(0));
  write('b.csv', trace(0.5));
  ticktape('diff a.csv b.csv --report report.html', 1);
  assert.ok(read('report.html').length < 2_000_000);

  const page = await open(t, 'report.html');
  assert.equal(await tickOf(page), spikeTick);
  assert.deepEqual((await valuesOf(page)).odd, ['0', '0.5']);
  assert.equal(await goTo(page, spikeTick - 100), spikeTick - 100);

  // Firefox's driver cannot turn scripts off.
  write('plain.html', read('report.html').toString().replace(/<script>[^]*<\/script>/, ''));
  const plain = await open(t, 'plain.html', {javaScriptEnabled: false});
  assert.match(await plain.title(), /^The traces differ/);
  assert.match(await plain.locator('pre').innerText(), /First difference at tick 700003/);
  assert.ok(await plain.locator('svg').isVisible());
  assert.ok(!await plain.locator('.player').isVisible());
  // The last chart is of the column with the spike, which only the second trace has.
  const heights = await page.locator('svg path[stroke]')
      .evaluateAll((paths) => paths.map((path) => path.getBBox().height));
  assert.ok(heights.at(-1) > 50 && heights.at(-2) < 1, `${heights}`);
});
