// The player of a report shows what `diff` found, under every option of `diff`.

import assert from 'node:assert/strict';
import test from 'node:test';

import {goTo, open, settled, tickOf, valuesOf} from './browser.mjs';
import {lines, ticktape, write} from './support.mjs';

/** Ticks 0 to 19 of a body that walks and turns. `change` may alter a row, or return several. */
function trace(change = () => {}, names = ['tick', 'x', 'z', 'yaw', 'q.x', 'q.y', 'q.z', 'q.w', 'hp']) {
  return `${names}\n` + lines(20, (tick) => {
    const row = {tick, x: tick * tick / 4, z: 0.1, yaw: 10 + tick, qx: 0.6, qy: 0, qz: 0, qw: 0.8, hp: 100 - tick};
    return [change(row, tick) ?? row].flat().map((one) => Object.values(one).join(',')).join('\n');
  });
}

/** The second trace has `nuisance` in every row, and really differs only in `hp`, from tick 12 to 14. */
const other = (nuisance, names) => trace((row, tick) => {
  row.hp -= tick >= 12 && tick <= 14 ? 5 : 0;
  return nuisance(row, tick);
}, names);

const set = (cells) => (row, tick) => void Object.assign(row, cells(row, tick));
const withoutHeader = (text) => text.slice(text.indexOf('\n') + 1);
const names = (first, second) => [first, second, 'z', 'yaw', 'q.x', 'q.y', 'q.z', 'q.w', 'hp'];
const withIds = (row) => [1, 2].map((id) => ({...row, id, hp: id === 2 ? row.hp : 0}));
const twice = (row) => [{...row, hp: 0}, row];
const idNames = [...names('tick', 'x'), 'id'];

// Each has the flags, the two traces, and the ticks in which `hp` differs if those are not 12 to 14.
const comparisons = [
  ['', trace(), other(() => {})],
  ['--shift 3', trace(), other(set((row) => ({tick: row.tick + 3})))],
  ['--overlap', trace(), other((row, tick) => (tick < 4 ? [] : row))],
  ['--ignore x', trace(), other(set((row) => ({x: row.x + 1})))],
  ['--columns hp,z', trace(), other(set((row) => ({x: row.x + 1})))],
  ['--abs 0.5', trace(), other(set((row) => ({x: row.x + 0.25})))],
  ['--rel 0.01', trace(), other(set((row) => ({x: row.x * 1.001})))],
  ['--ulp 1', trace(), other(set(() => ({z: '0.10000001'})))],
  ['--tolerance x=0.5', trace(), other(set((row) => ({x: row.x + 0.25})))],
  ['--tolerance tick=0.2', trace(), other(set((row) => ({tick: row.tick + 0.1})))],
  ['--float32', trace(), other(set(() => ({z: '0.10000000000000002'})))],
  ['--wrap yaw=360', trace(), other(set((row) => ({yaw: row.yaw - 360})))],
  ['--quaternion q', trace(), other(set(() => ({qx: -0.6, qw: -0.8})))],
  ['--rename x=px', trace(), other(() => {}, names('tick', 'px'))],
  ['--key frame', trace(() => {}, names('frame', 'x')), other(() => {}, names('frame', 'x'))],
  ['--by-row', trace(), other(() => {}), [13, 14, 15]],
  ['--no-header --key 1', withoutHeader(trace()), withoutHeader(other(() => {}))],
  ['--entity id', trace(withIds, idNames), other((row) => withIds(row).reverse(), idNames)],
  ['--repeats last', trace(), other((row) => [{...row, x: -1}, row])],
  ['--repeats in-order', trace(twice), other(twice)],
  ['--repeats in-order --all', trace((row) => twice(row).reverse()), other((row) => twice(row).reverse())],
];

/** The key of the first difference, and the cells that the text lists for it. */
function firstDifferenceIn(text) {
  const [, where, table] = text.match(/^First difference at (.*):\n.*\n((?: {2}.*\n)+)/m);
  const rows = table.trimEnd().split('\n').map((line) => line.trim().split(/ {2,}/));
  return {where, cells: Object.fromEntries(rows.map(([name, a, b]) => [name, [a, b]]))};
}

async function markedColumns(page) {
  await settled(page);
  return page.locator('tr.differs th').allTextContents();
}

/** Opens the report, and holds the player at its start to the first difference of the text. */
async function openAtFirstDifference(t, words) {
  const text = ticktape(`diff ${words} --report report.html`.split(/ +/), 1);
  const page = await open(t, 'report.html');
  assert.equal(await page.locator('pre').textContent(), text);
  const {where, cells} = firstDifferenceIn(text);
  assert.equal(await page.locator('.marks button').first().textContent(), `First difference: ${where}`);
  assert.equal(await tickOf(page), Number(where.match(/[\d.]+/)));
  assert.deepEqual(await markedColumns(page), Object.keys(cells));
  const shown = await valuesOf(page);
  for (const [name, values] of Object.entries(cells)) {
    assert.deepEqual(shown[name].map((cell) => cell || '(empty)'), values);
  }
  return page;
}

for (const [flags, a, b, differingTicks = [12, 13, 14]] of comparisons) {
  test(`The player and the text agree: diff ${flags}`, async (t) => {
    write('a.csv', a);
    write('b.csv', b);
    const page = await openAtFirstDifference(t, `a.csv b.csv ${flags}`);
    const differing = await markedColumns(page);
    assert.equal(differing.length, 1);
    for (const tick of [5, 11, 12, 13, 14, 15, 19]) {
      assert.equal(await goTo(page, tick), tick);
      assert.deepEqual(await markedColumns(page), differingTicks.includes(tick) ? differing : [], `tick ${tick}`);
    }
  });
}

test('It marks what only `diff` can tell apart, and nothing that `diff` finds the same', async (t) => {
  const atSeven = (z) => trace(set((_, tick) => (tick === 7 ? {z} : {})));
  const wide = (text) => text.replace(/\n19,([^,]*),0.1,/, '\n19,$1,0.30000000000000004,');
  write('a.csv', trace());
  for (const [z, flags] of [['0.100000001', '--float64'], ['', '']]) {
    write('b.csv', atSeven(z));
    await openAtFirstDifference(t, `a.csv b.csv ${flags}`);
  }
  // Only the last row shows that the column is binary64.
  write('a.csv', wide(trace()));
  write('b.csv', wide(atSeven('0.100000001')));
  await openAtFirstDifference(t, 'a.csv b.csv');

  write('a.csv', trace(set(() => ({yaw: 'nan'}))));
  write('b.csv', other(set(() => ({yaw: '-NaN', z: '0.100000001'}))));
  await openAtFirstDifference(t, 'a.csv b.csv');
});

test('With three traces, it plays the two that the text is about', async (t) => {
  write('a.csv', trace());
  write('b.csv', trace(set((row) => ({tick: row.tick + 1}))));
  write('c.csv', other(set((row) => ({tick: row.tick + 2}))));
  const page = await openAtFirstDifference(t, 'a.csv b.csv c.csv --shift 1,2');
  assert.deepEqual(await page.locator('thead th').allTextContents(), ['Column', 'a.csv', 'c.csv']);
});

test('The report of a check keeps to the tolerances of its replay', async (t) => {
  write('walk.replay.toml', 'model = "fps"\ntape = "1-20 hold w"\ntolerance = {"body.pos" = 9}\n' +
      'trace.columns = ["body.pos", "body.vel"]\n');
  ticktape('check --update walk.replay.toml');
  ticktape('check walk.replay.toml --set walk_speed=3 --report check.html', 1);
  const page = await open(t, 'check.html');
  const {cells} = firstDifferenceIn(await page.locator('pre').textContent());
  assert.deepEqual(await markedColumns(page), Object.keys(cells));
  await goTo(page, 20);
  assert.notEqual(...(await valuesOf(page))['body.pos.z']);
  assert.ok((await markedColumns(page)).every((name) => name.startsWith('body.vel')));
});
