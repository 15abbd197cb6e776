// Makes the page of an hour of busy play, alone and with a ghost, and times how long it takes to open.
// TICKTAPE names the program. The peer is a page of the same size with nothing to show.

import test from 'node:test';

import {open} from '../tests/browser/browser.mjs';
import {busyTape, read, ticktape, write} from '../tests/browser/support.mjs';

async function secondsOf(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

write('hour.tape', busyTape(216_000));
write('ghost.csv', ticktape('run hour.tape --model fps --set sensitivity=0.005'));
for (const files of ['hour.tape', 'hour.tape ghost.csv']) {
  test(files, async (t) => {
    const making = await secondsOf(() => ticktape(`plot ${files} --model fps -o hour.html`));
    const bytes = read('hour.html').length;
    write('blank.html', `<div data-run="${'A'.repeat(bytes)}"><p class="timeline" aria-valuenow="0">0`);
    await open(t, 'blank.html');
    const blank = await secondsOf(() => open(t, 'blank.html'));
    let page;
    const opening = await secondsOf(async () => page = await open(t, 'hour.html'));
    t.diagnostic(`${(bytes / 1e6).toFixed(1)} MB, made in ${making.toFixed(1)} s, opens in ${opening.toFixed(2)} s: ` +
        `${(opening / blank).toFixed(1)} times a blank page. ${await page.locator('.notes').textContent()}`);
  });
}
