// Path tracing. One turn of the loop is one ray: a lane whose path ends starts its next sample, or its next pixel,
// without waiting for its neighbours. Each pixel still adds its samples in order.
import {
  add,
  and,
  div,
  dot,
  ge,
  gt,
  length,
  loop,
  lt,
  mul,
  ONE,
  or,
  not,
  select,
  sub,
  uintVariable,
  variable,
  when,
  ZERO,
} from "../../lanes/index.ts";
import type { Float, Vec3 } from "../../lanes/index.ts";
import type { Film } from "../film.ts";
import { justAbove, justBelow, type Hit } from "../geometry.ts";
import { diffuse } from "../materials/diffuse.ts";
import { glass } from "../materials/glass.ts";
import { Materials, type Incidence, type Scatter } from "../materials/material.ts";
import { metal } from "../materials/metal.ts";
import type { Ray } from "../ray.ts";
import { drawsFor, nextBounceKey, pathKey, pixelKey, placeInPixel } from "../sampler.ts";
import type { Row } from "../table.ts";
import type { World } from "../world.ts";

interface Path extends Ray {
  /** The share of the light along this ray that reaches the pixel. */
  throughput: Vec3;
  /** What the sky takes for the direction's y. */
  skyHeight: Float;
  /** Negative once the path has ended. */
  bouncesLeft: Float;
}

const ENDED: Path = { origin: ZERO, direction: ZERO, throughput: ONE, skyHeight: 0, bouncesLeft: -1 };

/** No path can hit a lamp, as it has no size, so lamps are asked directly. */
function lampLight({ lamps, geometry }: World, hit: Hit, normal: Vec3): Vec3 {
  const sum = variable(ZERO);
  lamps.shineOn(
    hit,
    normal,
    (ray, reach, candidates) => select(geometry.isBlocked(ray, reach, candidates), 0, 1),
    (toward, light) => (sum.value = add(sum.value, mul(light, dot(normal, toward)))),
  );
  return sum.value;
}

function onward(path: Path, hit: Hit, throughput: Vec3, scatter: Scatter): Path {
  const direction = mul(scatter.direction, div(1, length(scatter.direction)));
  const rise = dot(direction, hit.normal);
  const leavesByItsSide = or(and(scatter.passesThrough, lt(rise, 0)), and(not(scatter.passesThrough), gt(rise, 0)));
  return {
    origin: select(scatter.passesThrough, justBelow(hit), justAbove(hit)),
    direction,
    throughput,
    skyHeight: select(scatter.keepsLength, scatter.direction[1], direction[1]),
    bouncesLeft: select(leavesByItsSide, sub(path.bouncesLeft, 1), -1),
  };
}

export function path(world: World, film: Film, firstPixel: Float): void {
  const { geometry, data } = world;
  const { samples, bounces, seed } = data.settings;
  const blank: Scatter = { direction: ZERO, passesThrough: false, keepsLength: false };
  const materials = new Materials<Row, Incidence, Scatter>(data, { diffuse, metal, glass }, blank);
  const pixel = variable(firstPixel);
  const place = variable(film.locate(firstPixel));
  const keyOfPixel = uintVariable(pixelKey(...place.value, seed));
  const started = variable(0);
  const sum = variable(ZERO);
  const current = variable(ENDED);
  const key = uintVariable(0);

  function nextPixel(): void {
    film.expose(pixel.value, sum.value);
    pixel.value = add(pixel.value, film.field("invocations"));
    place.value = film.locate(pixel.value);
    keyOfPixel.value = pixelKey(...place.value, seed);
    started.value = 0;
    sum.value = ZERO;
  }

  function nextSample(): void {
    const [across, down] = placeInPixel(started.value, samples, keyOfPixel.value);
    const ray = world.camera(add(place.value[0], across), add(place.value[1], down));
    current.value = { ...ray, throughput: ONE, skyHeight: ray.direction[1], bouncesLeft: bounces };
    key.value = pathKey(keyOfPixel.value, started.value);
    started.value = add(started.value, 1);
  }

  function bounce(path: Path, hit: Hit): void {
    const normal = world.shadingNormalAt(hit);
    const throughput = mul(path.throughput, world.colorAt(hit));
    when(data.resting.pose.lights.length > 0 && materials.table.at(hit.entry).type("diffuse"), () => {
      sum.value = add(sum.value, mul(throughput, lampLight(world, hit, normal)));
    });
    const incidence = { direction: path.direction, normal, isFront: hit.isFront, draws: drawsFor(key.value) };
    current.value = onward(path, hit, throughput, materials.ask(hit.entry, incidence));
    key.value = nextBounceKey(key.value);
  }

  loop((exitIf) => {
    const hasEnded = lt(current.value.bouncesLeft, 0);
    when(and(hasEnded, ge(started.value, samples)), nextPixel);
    exitIf(ge(pixel.value, film.field("count")));
    when(hasEnded, nextSample);
    const path = current.value;
    const nearest = geometry.nearest(path);
    when(
      geometry.isHit(nearest),
      () => bounce(path, geometry.hit(path, nearest)),
      () => {
        sum.value = add(sum.value, mul(path.throughput, world.sky(path.skyHeight)));
        current.value = { ...path, bouncesLeft: -1 };
      },
    );
  });
}
