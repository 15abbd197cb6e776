// The report of a suite: its list, its many players, and what a user does with them.

import assert from 'node:assert/strict';
import test from 'node:test';

import {goTo, open, patchOf, settled, tickOf, valuesOf} from './browser.mjs';
import {lines, read, ticktape, write} from './support.mjs';

// More walks than a browser has WebGL contexts.
const walks = 18;
write('suite/jump.replay.toml', 'model = "fps"\ntape = """\n5 hold space\n60 end\n"""\n' +
    'trace = {every = 10, columns = ["body.pos"]}\n');
for (let i = 1; i <= walks; ++i) {
  write(`suite/walk${i}.replay.toml`, `model = "fps"\ntape = "${i}-60 hold ${'wasd'[i % 4]}"\n`);
}
ticktape('check --update suite');
ticktape('check suite --set jump_speed=11 --set max_acceleration=140 --report suite.html', 1);

const tickIn = async (page, section) => {
  await settled(page);
  return Number(await page.locator(`${section} .timeline`).getAttribute('aria-valuenow'));
};

async function openSuite(t, options) {
  const page = await open(t, 'suite.html', options);
  await page.waitForSelector(`#r${walks + 1} .timeline[aria-valuenow]`);
  return page;
}

test('A report leads with the groups, and each link goes to a reason above a player', async (t) => {
  const page = await openSuite(t);
  assert.deepEqual(await page.locator('nav h2').allTextContents(),
      ['body.pos.y changed first, in 1 replay', `body.vel.x, body.vel.z changed first, in ${walks} replays`]);
  await page.locator('nav summary').click();
  await page.locator('nav a').last().click();
  const last = `#r${walks + 1}`;
  assert.equal(await page.locator(`${last} h2`).textContent(), 'suite/walk9.replay.toml');
  assert.match(await page.locator(`${last} .reason`).textContent(), /differs from tick 9/);
  const [reason, player] = await Promise.all(
      ['.reason', '.player'].map((part) => page.locator(`${last} ${part}`).boundingBox()));
  assert.ok(reason.y >= 0 && reason.y < player.y && player.y < 450);

  // No click on the player is needed, and the others stay where they are.
  await page.keyboard.press('ArrowRight');
  assert.deepEqual([await tickIn(page, last), await tickIn(page, '#r1')], [10, 10]);
  await page.keyboard.press('ArrowRight');
  assert.deepEqual([await tickIn(page, last), await tickIn(page, '#r1')], [11, 10]);
  for (const section of [last, '#r1']) {
    await page.locator(`${section} .stage`).scrollIntoViewIfNeeded();
    await settled(page);
    assert.ok((await patchOf(page, `${section} .stage`, 'orange')).count > 500, section);
  }
});

test('A golden with few rows is dots, and its span is named with the input in it', async (t) => {
  const page = await openSuite(t);
  assert.match(await page.locator('#r1 .marks').textContent(), /in ticks 1 to 10/);
  assert.equal(await page.locator('#r1 .input').textContent(), 'Input in ticks 1 to 10:5 hold space');
  assert.deepEqual(await page.locator('#r1 .modes button').allTextContents(), ['Follow', 'Whole run', 'Camera']);
  await page.locator('#r1 .ahead').click();
  const values = await valuesOf(page);
  assert.equal(values['body.pos.y'][0], 'no row');
  assert.ok(!('skipped_hash' in values));
  // Seven dots of 6 pixels take far fewer than a line across the chart would.
  const {count} = await patchOf(page, '#r1 figure .plot', 'blue');
  assert.ok(count > 20 && count < 400, `${count}`);
  assert.ok(await page.locator('#r1 svg .dots').count() > 0);
});

test('Old is first and blue in the table and in the charts, also in the dark', async (t) => {
  for (const colorScheme of ['light', 'dark']) {
    const page = await openSuite(t, {colorScheme});
    const styles = (selector, name) => page.locator(selector).evaluateAll(
        (elements, property) => elements.map((element) => getComputedStyle(element)[property]), name);
    assert.deepEqual(await page.locator('#r2 thead th').allTextContents(), ['Column', 'golden', 'this run']);
    const texts = await page.locator('#r2 svg text').allTextContents();
    assert.deepEqual(texts.filter((text) => /^(golden|this run)$/.test(text)).slice(0, 2), ['golden', 'this run']);
    const [, ...sideColours] = await styles('#r2 thead th', 'color');
    assert.deepEqual((await styles('#r2 svg .line', 'stroke')).slice(-2), sideColours);
    assert.deepEqual(await styles('#r2 svg .paper', 'fill'), await styles('body', 'backgroundColor'));
  }
});

test('The address links to a tick, and a reload keeps it', async (t) => {
  const page = await openSuite(t);
  await page.locator('#r3 input.key').fill('42');
  await page.keyboard.press('Enter');
  await page.waitForFunction(() => location.hash === '#r3&tick=42');
  await page.reload();
  await page.waitForSelector('#r3 .timeline[aria-valuenow="42"]');
  assert.ok(Math.abs((await page.locator('#r3').boundingBox()).y) < 5);
  assert.equal(await tickIn(page, '#r1'), 10);
});

test('An update plays the old golden against the new run, and so does a diff of folders', async (t) => {
  const replay = (speed) => `model = "fps"\ntape = "2 hold space"\nticks = 9\nparams.jump_speed = ${speed}\n`;
  write('new/hop.replay.toml', replay(12));
  ticktape('check --update new');
  write('old/hop.trace.csv', read('new/hop.trace.csv'));
  write('new/hop.replay.toml', replay(9));
  ticktape('check --update new --report update.html');
  ticktape('diff old new --report folders.html', 1);
  for (const name of ['update.html', 'folders.html']) {
    const page = await open(t, name);
    assert.equal(await tickOf(page), 2);
    assert.deepEqual((await valuesOf(page))['body.vel.y'], ['12', '9']);
    assert.equal(await page.locator('.input').textContent(), 'hold space');
  }
});

const walkers = (hasBat, nudge) => lines(40, (tick) => JSON.stringify({tick, units: [
  {id: 'ant', x: 3, y: 1}, {id: 'hero', x: tick / 3 + (tick >= 20 ? nudge : 0), y: -1.2345678901234567e-100},
  ...(hasBat || tick < 10 ? [{id: 'bat', x: 10, y: 5}] : []),
]}));

async function openWalkers(t) {
  const names = ['old', 'new'].map((age) => `nightly-session-of-the-arena-level.${age}.server.jsonl`);
  write(names[0], walkers(true, 0));
  write(names[1], walkers(false, 0.5));
  ticktape(['plot', ...names, '-o', 'walkers.html']);
  return open(t, 'walkers.html');
}

test('Entities that differ or are missing are marked, and names and numbers stay readable', async (t) => {
  const page = await openWalkers(t);
  assert.deepEqual(await page.locator('.entity option').allTextContents(),
      ['ant', '≠ bat: missing in …-arena-level.new… at 10', '≠ hero: differs at 20']);
  assert.deepEqual((await valuesOf(page))['units.x'], ['10', 'missing']);
  assert.deepEqual(await page.locator('thead th').allTextContents(),
      ['Column', '…-arena-level.old…', '…-arena-level.new…']);
  const heightOfRow = async () => (await page.locator('tbody tr').last().boundingBox()).height;
  const withShortNumbers = await heightOfRow();
  await page.locator('.entity').selectOption('hero');
  assert.equal((await valuesOf(page))['units.y'][0], '-1.2345678901234567e-100');
  assert.equal(await heightOfRow(), withShortNumbers);
});

test('Lists and check boxes leave the keys to the player, and the tick box follows it', async (t) => {
  const page = await openWalkers(t);
  await page.locator('.entity').focus();
  await page.keyboard.press('ArrowRight');
  assert.deepEqual([await tickOf(page), await page.locator('.entity').inputValue()], [11, 'bat']);
  await page.getByLabel('units.y').click();
  const isCharted = await page.getByLabel('units.y').isChecked();
  await page.locator('.speed').selectOption('0.25');
  await page.keyboard.press('Space');
  await page.locator('input.key').focus();
  await page.waitForSelector('.timeline[aria-valuenow="39"]');
  await settled(page);
  assert.equal(await page.locator('input.key').inputValue(), '39');
  assert.equal(await page.getByLabel('units.y').isChecked(), isCharted);
});

test('Keys turn the view, and zoomed charts have labels of their own', async (t) => {
  write('line.csv', `tick,x,y,z\n${lines(1000, (tick) => `${tick},${tick / 10},0,0`)}`);
  ticktape('plot line.csv -o line.html');
  const page = await open(t, 'line.html');
  await page.getByRole('button', {name: 'Whole run'}).click();
  const width = async () => {
    const {left, right} = await patchOf(page, '.stage', 'blue');
    return right - left;
  };
  const before = await width();
  for (let i = 0; i < 5; ++i) {
    await page.keyboard.press('d');
  }
  assert.ok(await width() < before / 2);

  await goTo(page, 503);
  await page.locator('figure canvas').first().evaluate((canvas) => {
    globalThis.labels = [];
    canvas.getContext('2d').fillText = (text) => globalThis.labels.push(text);
  });
  for (let i = 0; i < 7; ++i) {
    await page.keyboard.press('+');
  }
  await settled(page);
  assert.ok((await page.evaluate(() => globalThis.labels)).includes('503'));
});

test('A diff of goldens that skip ticks has the input of the whole span too', async (t) => {
  write('later/jump.replay.toml', `params.jump_speed = 11\n${read('suite/jump.replay.toml')}`);
  ticktape('check --update later');
  ticktape('diff suite/jump.trace.csv later/jump.trace.csv --input later/jump.replay.toml --report thin.html', 1);
  const page = await open(t, 'thin.html');
  assert.equal(await page.locator('.input').textContent(), 'Input in ticks 1 to 10:5 hold space');
});

test('Ticks that only one trace has are missing, and no line crosses them', async (t) => {
  const trace = (hasTick) => `tick,x,probe.out\n${lines(100, (tick) => (hasTick(tick) ? `${tick},${tick},3` : ''))}`;
  write('whole.csv', trace(() => true));
  write('holed.csv', trace((tick) => tick < 10 || (tick >= 60 && tick !== 80)));
  ticktape('diff whole.csv holed.csv --report holed.html', 1);
  const page = await open(t, 'holed.html');
  assert.deepEqual(await valuesOf(page), {'x': ['10', 'missing'], 'probe.out': ['3 conductor', 'missing']});
  assert.equal(await page.locator('tr.differs').count(), 2);
  await page.getByLabel('x', {exact: true}).check();
  const [blue, orange] = [await patchOf(page, 'figure:last-child .plot', 'blue'),
    await patchOf(page, 'figure:last-child .plot', 'orange')];
  assert.ok(orange.count < blue.count, `${orange.count} and ${blue.count}`);
  await page.keyboard.press(']');
  assert.equal(await tickOf(page), 80);
});

test('A report keeps the entities and columns that differ before those that agree', async (t) => {
  const names = Array.from({length: 300}, (_, i) => `c${i}`);
  const trace = (off) => `tick,entity,${names}\n${lines(1200, (i) => {
    const [tick, entity] = [Math.floor(i / 600), i % 600];
    const isOff = (column) => entity >= 550 && column === (tick === 0 ? 0 : 280);
    return `${tick},${entity},${names.map((_, column) => (isOff(column) ? off : 0))}`;
  })}`;
  write('a.csv', trace(0));
  write('b.csv', trace(1));
  ticktape('diff a.csv b.csv --report crowd.html', 1);
  const page = await open(t, 'crowd.html');
  assert.equal(await page.locator('.entity option.differs').count(), 50);
  await goTo(page, 1);
  assert.deepEqual(await page.locator('tr.differs th').allTextContents(), ['c280']);
});
