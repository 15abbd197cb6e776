// The game of plant_faults.py, in JavaScript.
import * as ticktape from '../../kits/javascript/ticktape.mjs';

while (ticktape.nextRun(60)) {
  const speed = ticktape.parameter('speed', 1);
  let [x, y, rise] = [0, 0, 0];
  let tracesX = true;
  for (let tick = 1; ticktape.nextTick(); ++tick) {
    // FAULT is a name and a tick, as in "glitch 7".
    const hasFault = (name) => process.env.FAULT === `${name} ${tick}`;
    if (hasFault('quit')) {
      process.exit(0);
    }
    x += speed * ticktape.held('action.run');
    if (ticktape.held('action.jump') && y === 0) {
      rise = 2;
    }
    y += rise;
    rise = y > 0 ? rise - 1 : 0;

    tracesX &&= !hasFault('column');
    if (tracesX) {
      ticktape.trace('x', hasFault('nan') ? NaN : x);
    }
    ticktape.trace('y', y + hasFault('glitch'));
    ticktape.trace('state', hasFault('word') ? 'lost' : 'alive');
    if (!hasFault('entity')) {
      ticktape.entity('crate');
      ticktape.trace('size', 1);
    }
  }
}
