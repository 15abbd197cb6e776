// The page that plays a run, driven as its user would.

import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';

import {goTo, open, patchOf, tickOf, valuesOf} from './browser.mjs';
import {assertNear, lines, read, rowsOf, source, ticktape, write} from './support.mjs';

write('walk.replay.toml', `model = 'fps'
tape = """
1-200 hold w
40 hold space
60-90 move 7 -2
"""
[[expect]]
always = 'body.pos.y < 2'
`);
const walk = rowsOf(ticktape('run walk.replay.toml'));
write('low.csv', ticktape('run walk.replay.toml --set jump_speed=9'));
ticktape('plot walk.replay.toml low.csv -o walk.html');
const brokenTick = walk.findIndex((row) => row['body.pos.y'] >= 2);

test('It opens at the first failure, with the exact values and the input of that tick', async (t) => {
  const page = await open(t, 'walk.html');
  assert.equal(await tickOf(page), 40);
  assert.equal(await page.locator('.input').textContent(), 'hold space w');
  assert.deepEqual((await valuesOf(page))['body.vel.y'], ['12', '9']);
  assert.equal(await goTo(page, 77), 77);
  const shown = await valuesOf(page);
  for (const [name, cell] of Object.entries(walk[77]).slice(1)) {
    assert.ok(Object.is(Number(shown[name][0]), Number(cell)), name);
  }
  assert.equal(await page.locator('figcaption span').first().textContent(), shown['body.vel.y'][0]);
});

test('Keys and the mouse play, step and scrub', async (t) => {
  const page = await open(t, 'walk.html');
  for (const [key, tick] of [['ArrowRight', 41], ['Shift+ArrowLeft', 31], [']', 40], [']', brokenTick], ['[', 40],
    ['End', 200], ['ArrowRight', 200], ['Home', 0]]) {
    await page.keyboard.press(key);
    assert.equal(await tickOf(page), tick, key);
  }
  const {x, y, width} = await page.locator('.timeline').boundingBox();
  await page.mouse.move(x + 5, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.75, y + 90);
  await page.mouse.up();
  assert.equal(await tickOf(page), 150);
  await page.keyboard.press('Space');
  await page.waitForSelector('.timeline[aria-valuenow="200"]');
  await page.getByRole('button', {name: /body.pos.y < 2/}).click();
  assert.equal(await tickOf(page), brokenTick);
  await page.getByLabel('look.yaw').check();
  assert.equal(await page.locator('figcaption b').last().textContent(), 'look.yaw');
});

test('The ghost is beside the body, in light and dark, narrow or without WebGL', async (t) => {
  for (const options of [{}, {colorScheme: 'dark', viewport: {width: 360, height: 700}}, {hasWebGl: false}]) {
    const page = await open(t, 'walk.html', options);
    await goTo(page, 65);
    const [body, ghost] = [await patchOf(page, '.stage', 'blue'), await patchOf(page, '.stage', 'orange')];
    assert.ok(body.count > 100 && ghost.count > 100);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
});

test('The recorded camera has its field of view and its handedness', async (t) => {
  // At a depth of 10 and with 90 degrees, 5 up is half way to the top.
  write('seen.csv', 'tick,body.x,body.y,body.z,cam.x,cam.y,cam.z,cam.forward.x,cam.forward.y,cam.forward.z,cam.fov\n' +
      '0,5,5,10,0,0,0,0,0,1,90\n');
  for (const [flags, side] of [['', -1], [' --left-handed', 1]]) {
    ticktape(`plot seen.csv -o seen.html${flags}`);
    const page = await open(t, 'seen.html');
    await page.getByRole('button', {name: 'Camera'}).click();
    const {left, right, top, bottom} = await patchOf(page, '.stage', 'blue');
    const {width, height} = await page.locator('.stage').boundingBox();
    assertNear([left + right, top + bottom], [1 + side * 0.5 * height / width, 0.5], 0.02);
  }
});

test('A wall hides a body from the recorded camera', async (t) => {
  write('still.tape', '5 end\n');
  const pixelsSeen = async (scene) => {
    write('scene.txt', scene);
    ticktape('plot still.tape --model act --scene scene.txt -o act.html');
    const page = await open(t, 'act.html');
    await page.getByRole('button', {name: 'Camera'}).click();
    return (await patchOf(page, '.stage', 'blue')).count;
  };
  assert.ok(await pixelsSeen('box -9 0 2 9 9 3\n') > 1000);
  assert.equal(await pixelsSeen('box -9 0 -3 9 9 -2\n'), 0);
});

test('A flat game is flat, and its entities appear, vanish and can be picked', async (t) => {
  const log = (nudge) => lines(30, (tick) => JSON.stringify({tick, score: tick * 10, units: [
    {id: 'hero', x: 0, y: tick === 20 ? nudge : 0},
    ...(tick >= 5 && tick < 10 ? [{id: 'bat', x: 10, y: 5}] : []),
  ]}));
  write('a.jsonl', log(0));
  write('b.jsonl', log(0.001));
  ticktape('plot a.jsonl b.jsonl -o flat.html');
  const page = await open(t, 'flat.html');
  assert.equal(await tickOf(page), 20);
  assert.deepEqual(await valuesOf(page), {'score': ['200', '200'], 'units.x': ['0', '0'], 'units.y': ['0', '0.001']});
  for (const [tick, hasBat] of [[4, false], [10, false], [5, true]]) {
    await goTo(page, tick);
    const {left, right} = await patchOf(page, '.stage', 'blue');
    assert.equal(right - left > 0.5, hasBat, `tick ${tick}`);
  }
  const {right, top} = await patchOf(page, '.stage', 'blue');
  const {x, y, width, height} = await page.locator('.stage').boundingBox();
  await page.mouse.click(x + right * width, y + top * height);
  assert.deepEqual((await valuesOf(page))['units.y'], ['5', '5']);
});

test('A flat game shows the part of its scene that is flat too', async (t) => {
  write('hop.csv', 'tick,x,y\n0,0,0\n1,8,6\n');
  const pictures = [];
  for (const z of [null, 1, 0]) {
    write('wall.obj', `v 0 0 ${z}\nv 8 0 ${z}\nv 8 5 ${z}\nf 1 2 3\n`);
    ticktape(`plot hop.csv -o hop.html${z === null ? '' : ' --scene wall.obj'}`);
    const page = await open(t, 'hop.html');
    await goTo(page, 1);
    await patchOf(page, '.stage', 'blue');
    pictures.push((await page.locator('.stage').screenshot()).toString('base64'));
  }
  assert.deepEqual(pictures.map((picture) => picture === pictures[0]), [true, true, false]);
});

test('A circuit has its grid and its waveforms', async (t) => {
  ticktape(['plot', path.join(source, 'replays/wireworld/xor.replay.toml'), '-o', 'xor.html']);
  const page = await open(t, 'xor.html');
  assert.deepEqual(await page.locator('figure.signal b').allTextContents(), ['port.a', 'port.b', 'probe.out']);
  assert.equal((await patchOf(page, '.stage', 'blue')).count, 0);
  // The second bit goes in at the bottom left in tick 13, and is out at the right in tick 24.
  await goTo(page, 13);
  const fedIn = await patchOf(page, '.stage', 'blue');
  assert.ok(fedIn.right < 0.3 && fedIn.top > 0.7);
  await goTo(page, 24);
  assert.ok((await patchOf(page, '.stage', 'blue')).right > 0.8);
  assert.deepEqual((await valuesOf(page))['probe.out'], ['1 head']);
});

test('Cells of every kind are shown as they were written', async (t) => {
  const cells = ['0.1', '0.30000000000000004', '18446744073709551615', '-0', 'nan', '00ff00ff', 'true', 'a word'];
  write('kinds.csv', `tick,${cells.map((_, i) => `c${i}`)}\n0,${cells}\n`);
  ticktape('plot kinds.csv -o kinds.html');
  assert.deepEqual(Object.values(await valuesOf(await open(t, 'kinds.html'))).flat(), cells);
});

test('Users\' text stays text', async (t) => {
  const text = '</div></template></script><img src=x onerror=alert(1)>';
  const file = '<img src=x onerror=alert(2)>.csv';
  const log = (x) => `tick,entity,x,y,${text}\n0,${text},${x},0,${text}\n`;
  write(file, log(1));
  write('plain.csv', log(2));
  ticktape(['plot', file, 'plain.csv', '--entity', 'entity', '-o', 'text.html']);
  ticktape(['diff', file, 'plain.csv', '--entity', 'entity', '--report', 'report.html'], 1);
  for (const name of ['text.html', 'report.html']) {
    assert.doesNotMatch(read(name).toString(), /<img/);
    const page = await open(t, name);
    assert.deepEqual((await valuesOf(page))[text], [text, text]);
    assert.equal(await page.locator('.marks button').textContent(), `First difference: tick 0, entity ${text}`);
    assert.equal(await page.locator('img').count(), 0);
  }
});

test('A failing check plays every tick of the run, beside a golden that has few', async (t) => {
  write('few.replay.toml', 'model = "fps"\ntape = "1-100 hold w"\ntrace = {every = 25, columns = ["chain"]}\n');
  ticktape('check --update few.replay.toml');
  ticktape('check few.replay.toml --set walk_speed=3 --report check.html', 1);
  const page = await open(t, 'check.html');
  assert.equal(await tickOf(page), 25);
  assert.notEqual(...(await valuesOf(page)).chain);
  await page.locator('.ahead').click();
  await page.keyboard.press('ArrowRight');
  assert.equal(await tickOf(page), 27);
  assert.ok((await patchOf(page, '.stage', 'orange')).count > 500);
});

test('No kind of difference or failure gets a clean page', async (t) => {
  const trace = (count, row) => `tick,entity,x,z\n${lines(count, row)}`;
  write('crowd.csv', trace(3000, (i) => `${Math.floor(i / 1500)},${i % 1500},0,0`));
  write('moved.csv', trace(3000, (i) => `${Math.floor(i / 1500)},${i % 1500},${Number(i === 2900)},0`));
  write('late.replay.toml',
      'model = "fps"\ntape = "1-9 hold w"\n[[expect]]\ncolumn = "body.pos.z"\ntick = 99\nmax = 0\n');
  write('nine.tape', '1-9 hold w\n');
  const chains = ticktape('run nine.tape --model fps --columns chain');
  write('chain.csv', chains.replace(/\n5,\w+/, '\n5,0000000000000000'));
  write('empty.csv', chains.replace(/\n5,\w+/, '\n5,'));
  write('short.csv', chains.slice(0, chains.indexOf('\n5,') + 1));
  for (const [files, mark] of [['crowd.csv moved.csv', /tick 1, entity 1400/], ['late.replay.toml', /reach tick 99/],
    ['nine.tape chain.csv --model fps', /tick 5/], ['nine.tape empty.csv --model fps', /tick 5/],
    ['nine.tape short.csv --model fps', /short.csv ends at tick 4/], ['chain.csv short.csv', /tick 5/]]) {
    ticktape(`plot ${files} -o marked.html`);
    const page = await open(t, 'marked.html');
    assert.match(await page.locator('.marks').textContent(), mark, files);
  }
});
