// How time grows with the scene.
import { ok } from "node:assert";
import { encodeMesh } from "../../src/scene/geometry/mesh.ts";
import { FAR } from "../../worker/kernel/base/ray.ts";
import { seededRandom } from "../support/meshes.ts";
import { rayCaster } from "../support/row-kernel.ts";
import { bestOfRounds } from "./measure.ts";
import { raysAmong } from "./random-rays.ts";
import { atMost } from "./report.ts";
import { lumpyBall, meshScene } from "./scenes.ts";

/** Balls of 1,000 triangles in a cube, which they fill by the same share whatever their number. */
function swarm(count) {
  const random = seededRandom(2);
  const three = (size) => [0, 1, 2].map(() => size * (2 * random() - 1));
  const place = () => ({ scale: 0.55 / Math.cbrt(count), rotate: three(180), translate: three(1.2) });
  return meshScene(encodeMesh(lumpyBall(1000)), Array.from({ length: count }, place));
}

async function benchTenfold(what, count, sceneWith) {
  const rays = raysAmong(Float32Array.of(-1, -1, -1, 1, 1, 1));
  async function timeOf(size) {
    const cast = await rayCaster(sceneWith(size));
    const { seconds, result } = await bestOfRounds(() => cast(rays));
    const hitShare = result.filter((distance) => distance < FAR / 2).length / result.length;
    ok(hitShare > 0.3 && hitShare < 1, `${size} ${what}: ${hitShare} of the rays hit.`);
    return (1e9 * seconds) / result.length;
  }
  const few = await timeOf(count);
  const many = await timeOf(10 * count);
  console.log(
    `${count} to ${10 * count} ${what}: ${(many / few).toFixed(2)}x the time a ray ${atMost(many / few, 2, "x")}. ` +
      `${many.toFixed(0)} ns against ${few.toFixed(0)} ns.`,
  );
}

export async function benchGrowth() {
  await benchTenfold("triangles", 100_000, (count) => meshScene(encodeMesh(lumpyBall(count))));
  await benchTenfold("instances", 1000, swarm);
}
