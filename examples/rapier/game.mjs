// A ball that is rolled and kicked into a tower of crates, in Rapier. It has no screen, so it has no live input.
import RAPIER from '@dimforge/rapier3d-compat';
import * as ticktape from 'ticktape';

const RATE = 60;
const PUSH = 0.1;
const KICK = 3;
const TICKS_BETWEEN_KICKS = 45;

await RAPIER.init();

/** @param {number} crates */
function newGame(crates) {
  const world = new RAPIER.World({x: 0, y: -9.81, z: 0});
  world.createCollider(RAPIER.ColliderDesc.cuboid(200, 0.5, 200).setTranslation(0, -0.5, 0));
  /**
   * @param {RAPIER.ColliderDesc} shape
   * @param {number} x
   * @param {number} y
   */
  const add = (shape, x, y) => {
    const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y, 0));
    world.createCollider(shape, body);
    return body.handle;
  };
  const crate = RAPIER.ColliderDesc.cuboid(0.4, 0.4, 0.4);
  return {
    world,
    ball: add(RAPIER.ColliderDesc.ball(0.5), 0, 0.5),
    crates: Array.from({length: crates}, (_, level) => add(crate, 4, 0.4 + 0.8 * level)),
    cooldown: 0,
  };
}

let game = newGame(0);

/**
 * @param {number} roll
 * @param {boolean} wantsKick
 */
function step(roll, wantsKick) {
  const kicks = wantsKick && game.cooldown === 0;
  game.cooldown = kicks ? TICKS_BETWEEN_KICKS : Math.max(game.cooldown - 1, 0);
  game.world.getRigidBody(game.ball).applyImpulse({x: roll * PUSH, y: kicks ? KICK : 0, z: 0}, true);
  game.world.step();
}

let saved = {snapshot: game.world.takeSnapshot(), cooldown: 0};
ticktape.offerRollback(
    () => {
      saved = {snapshot: game.world.takeSnapshot(), cooldown: game.cooldown};
    },
    () => {
      game.world.free();
      game.world = RAPIER.World.restoreSnapshot(saved.snapshot);
      game.cooldown = saved.cooldown;
    });
ticktape.offerControl('axis.roll', -1, 1);
ticktape.offerControl('action.kick');

while (ticktape.isReplaying() && ticktape.nextRun(RATE)) {
  game.world.free();
  game = newGame(ticktape.parameter('crates', 4));
  while (ticktape.nextTick()) {
    step(ticktape.value('axis.roll'), ticktape.held('action.kick'));
    ticktape.trace('ball.pos', game.world.getRigidBody(game.ball).translation());
    game.crates.forEach((handle, level) => {
      ticktape.entity(`crate${level}`);
      ticktape.trace('pos', game.world.getRigidBody(handle).translation());
    });
  }
}
