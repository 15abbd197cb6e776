// A browser, and ways to look at a page in it. It is headless Chromium, unless BROWSER is `firefox`.
// CHROMIUM names another than that on the PATH.

import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {after} from 'node:test';
import {pathToFileURL} from 'node:url';

import playwright from 'playwright-core';

import {pathOf} from './support.mjs';

const onPath = (program) => execFileSync('which', [program], {encoding: 'utf8'}).trim();

const launchChromium = () => playwright.chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath('chromium'),
  // The resolver rule keeps the browser off the network. WebGL is drawn in software.
  args: ['--host-resolver-rules=MAP * ~NOTFOUND', '--disable-quic', '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader'],
});

// Playwright's usual driver needs a patched Firefox. This one speaks WebDriver BiDi to a stock one.
const launchFirefox = () => playwright._bidiFirefox.launch({
  executablePath: onPath('firefox-esr'),
  headless: false,  // Without a display it has no WebGL.
  firefoxUserPrefs: {'network.dns.disabled': true, 'webgl.force-enabled': true},
});

const browser = await (process.env.BROWSER === 'firefox' ? launchFirefox() : launchChromium());
after(() => browser.close());

/** Waits until the player has drawn all that it was asked to. */
export const settled = (page) => page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** The test fails if the page has an error, opens a dialog, or asks for any other file. */
export async function open(test, name, {hasWebGl = true, ...options} = {}) {
  const page = await browser.newPage({viewport: {width: 1200, height: 900}, ...options});
  const url = pathToFileURL(pathOf(name)).href;
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('request', (request) => request.url() !== url && faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  if (!hasWebGl) {
    await page.addInitScript(() => {
      const {getContext} = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function(kind) {
        return kind === '2d' ? getContext.call(this, kind) : null;
      };
    });
  }
  await page.goto(url);
  if (options.javaScriptEnabled !== false) {
    await page.waitForSelector('.timeline[aria-valuenow]');
  }
  return page;
}

export async function tickOf(page) {
  await settled(page);
  return Number(await page.locator('.timeline').first().getAttribute('aria-valuenow'));
}

export async function goTo(page, tick) {
  await page.locator('input.key').fill(String(tick));
  await page.keyboard.press('Enter');
  return tickOf(page);
}

/** The cells that are shown for each column. */
export async function valuesOf(page) {
  await settled(page);
  return page.locator('tbody').first().evaluate((body) => Object.fromEntries(
      [...body.rows].map(({cells: [name, ...cells]}) => [name.textContent, cells.map((cell) => cell.textContent)])));
}

/**
 * The pixels on the screen that lean to the first run's blue or to the second's orange: how many, and
 * the box around them in shares of the element's size.
 */
export async function patchOf(page, selector, colour) {
  await settled(page);
  const style = '.modes, .lens, .caption { visibility: hidden }';
  const png = await page.locator(selector).first().screenshot({style});
  return page.evaluate(async ([bytes, sign]) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
    pen.drawImage(image, 0, 0);
    const {data, width, height} = pen.getImageData(0, 0, image.width, image.height);
    const patch = {count: 0, left: 1, right: 0, top: 1, bottom: 0};
    for (let i = 0; i < width * height; ++i) {
      const [red, green, blue] = data.subarray(4 * i, 4 * i + 3).map((part) => part >> 1);
      if (sign * (blue - red) > 25 && sign * (blue - green) > 10) {
        const [x, y] = [i % width / width, Math.floor(i / width) / height];
        Object.assign(patch, {count: patch.count + 1, left: Math.min(patch.left, x), right: Math.max(patch.right, x),
          top: Math.min(patch.top, y), bottom: Math.max(patch.bottom, y)});
      }
    }
    return patch;
  }, [[...png], colour === 'blue' ? 1 : -1]);
}
