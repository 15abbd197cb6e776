// What conformance.py asks of each kit's mirror, in JavaScript.
import * as ticktape from '../../kits/javascript/ticktape.mjs';

let jumps = 0;
let savedJumps = 0;

function traceNumbers() {
  (process.env.MIRROR_BITS?.split(' ') ?? []).forEach((word, index) => {
    const {buffer} = BigInt64Array.of(BigInt(word));
    ticktape.entity(index);
    ticktape.trace('double', new Float64Array(buffer)[0]);
    ticktape.trace('single', {x: new Float32Array(buffer)[0]});
    ticktape.trace('bits', BigInt(word));
  });
  ticktape.entity(null);
}

function step(tick) {
  const jump = ticktape.held('action.Jump', tick === 2 || tick === 3);
  jumps += jump;
  ticktape.trace('jump', jump);
  ticktape.trace('jumps', jumps);
  ticktape.trace('fire', ticktape.held('p2.action.fire'));
  ticktape.trace('odd', ticktape.held('action.a #b,"c', tick === 1));
  ticktape.trace('stick', ticktape.value('p1.axis.stick', tick === 4 ? 0.625 : 0));
  ticktape.trace('dx', ticktape.value('mouse_dx', tick === 4 ? -1.5 : 0));
  ticktape.trace('dt', ticktape.value('dt', 1 / 60));
  ticktape.trace('key', ticktape.held('w') + 2 * ticktape.held('p2.mouse_left'));
  ticktape.trace('drift', 'MIRROR_DRIFTS' in process.env && ticktape.isReplaying() && tick >= 4);
  if (jumps === ticktape.parameter('last_jump', -1)) {
    ticktape.endRun();
    if (process.env.MIRROR_EXITS) {
      process.exit(0);
    }
  }
  if (ticktape.parameter('phases', 0)) {
    ticktape.phase('wind');
    ticktape.trace('v', 1);
    ticktape.phase('draw');
    ticktape.phase('draw');
    ticktape.phase('collide');
    ticktape.entity('a');
    ticktape.trace('v', 2);
  }
}

console.log(`A half is ${(0.5).toLocaleString()}`);
ticktape.offerRollback(() => savedJumps = jumps, () => jumps = savedJumps);
ticktape.offerControl('action.Jump');
ticktape.offerControl('axis.stick', 0, 0.75);
let gain = 0;
while (ticktape.nextRun(60)) {
  jumps = 0;
  if (gain === 0 || !process.env.MIRROR_KEEPS) {
    gain = ticktape.parameter('look.gain', 1);
  }
  ticktape.trace('dice', ticktape.parameter('seed', ticktape.isReplaying() ? 1 : Date.now()));
  ticktape.trace('level', ticktape.parameter('level', 'first'));
  traceNumbers();
  ticktape.trace('text', '"\\\té');
  ticktape.trace('gain', gain);
  ticktape.trace('nothing', null);
  for (let tick = 1; (ticktape.isReplaying() || tick <= 6) && ticktape.nextTick(); ++tick) {
    step(tick);
  }
}
