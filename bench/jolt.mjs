// Walks Jolt's CharacterVirtual through an OBJ of triangles, with the capsule of `fps`. bench/bodies.py calls it.
//
//     node jolt.mjs LEVEL.obj PLAN.json
//
// The plan has `start`, `speed`, `stepHeight`, and `headings`, each of which is held for `ticksPerHeading`.
// It prints the seconds of the ticks alone, and where the body ends.

import {readFileSync} from 'node:fs';

import startJolt from 'jolt-physics';

const Jolt = await startJolt();
const plan = JSON.parse(readFileSync(process.argv[3], 'utf8'));
const [radius, height, gravity, dt] = [0.4, 1.8, 32, 1 / 60];

function makeWorld() {
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  pairs.EnableCollision(0, 0);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(0, new Jolt.BroadPhaseLayer(0));
  const settings = new Jolt.JoltSettings();
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  return new Jolt.JoltInterface(settings);
}

function addLevel(system, text) {
  const rows = text.split('\n').map((line) => line.split(/\s+/));
  const vertices = rows.filter((row) => row[0] === 'v').map((row) => new Jolt.Vec3(...row.slice(1, 4).map(Number)));
  const triangles = new Jolt.TriangleList();
  for (const row of rows.filter((words) => words[0] === 'f')) {
    const [first, ...others] = row.slice(1).filter(Boolean).map((corner) => vertices[parseInt(corner) - 1]);
    others.slice(1).forEach((last, index) => triangles.push_back(new Jolt.Triangle(first, others[index], last)));
  }
  const shape = new Jolt.MeshShapeSettings(triangles).Create().Get();
  const body = new Jolt.BodyCreationSettings(
      shape, new Jolt.RVec3(0, 0, 0), Jolt.Quat.prototype.sIdentity(), Jolt.EMotionType_Static, 0);
  system.GetBodyInterface().CreateAndAddBody(body, Jolt.EActivation_DontActivate);
  system.OptimizeBroadPhase();
}

function makeCharacter(system) {
  const settings = new Jolt.CharacterVirtualSettings();
  settings.mShape = new Jolt.CapsuleShape(height / 2 - radius, radius);
  settings.mShapeOffset = new Jolt.Vec3(0, height / 2, 0);
  settings.mMaxSlopeAngle = Math.PI / 4;
  settings.mSupportingVolume = new Jolt.Plane(Jolt.Vec3.prototype.sAxisY(), -radius);
  return new Jolt.CharacterVirtual(settings, new Jolt.RVec3(...plan.start), Jolt.Quat.prototype.sIdentity(), system);
}

function walk(world, character) {
  const update = new Jolt.ExtendedUpdateSettings();
  update.mWalkStairsStepUp = new Jolt.Vec3(0, plan.stepHeight, 0);
  update.mStickToFloorStepDown = new Jolt.Vec3(0, -plan.stepHeight, 0);
  const down = new Jolt.Vec3(0, -gravity, 0);
  const velocity = new Jolt.Vec3();
  const broadFilter = new Jolt.DefaultBroadPhaseLayerFilter(world.GetObjectVsBroadPhaseLayerFilter(), 0);
  const layerFilter = new Jolt.DefaultObjectLayerFilter(world.GetObjectLayerPairFilter(), 0);
  const [bodyFilter, shapeFilter] = [new Jolt.BodyFilter(), new Jolt.ShapeFilter()];
  const allocator = world.GetTempAllocator();
  const onGround = Jolt.EGroundState_OnGround;
  let fall = 0;
  for (const yaw of plan.headings) {
    for (let tick = 0; tick < plan.ticksPerHeading; ++tick) {
      fall = (character.GetGroundState() === onGround ? 0 : fall) + gravity * dt;
      velocity.Set(-Math.sin(yaw) * plan.speed, -fall, -Math.cos(yaw) * plan.speed);
      character.SetLinearVelocity(velocity);
      character.ExtendedUpdate(dt, down, update, broadFilter, layerFilter, bodyFilter, shapeFilter, allocator);
    }
  }
}

const world = makeWorld();
addLevel(world.GetPhysicsSystem(), readFileSync(process.argv[2], 'utf8'));
const character = makeCharacter(world.GetPhysicsSystem());
const start = performance.now();
walk(world, character);
const seconds = (performance.now() - start) / 1000;
const end = character.GetPosition();
console.log(JSON.stringify({seconds, end: [end.GetX(), end.GetY(), end.GetZ()]}));
