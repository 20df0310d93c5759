// Mie scattering by water droplets, as a blend of a sharp peak and Draine's function. The fits are those of Jendersie and
// d'Eon, "An Approximate Mie Scattering Function for Fog and Cloud Rendering" (2023), and of its supplement.
import { add, cos, div, exp, le, log, lt, max, mul, power, select, sin, square, sub, tan } from "../../lanes/index.ts";
import type { Float } from "../../lanes/index.ts";

/** `share` is that of Draine's function, and the peak has the rest. */
type Fit = Record<"peakAnisotropy" | "anisotropy" | "alpha" | "share", Float>;

const line = (x: Float, slope: number, offset: number): Float => add(mul(x, slope), offset);

const tiny = (diameter: Float): Fit => ({
  peakAnisotropy: mul(square(diameter), 13.8),
  anisotropy: mul(diameter, sin(mul(diameter, 9.29044)), 1.1456),
  alpha: 250,
  share: line(power(diameter, 4.3), -312.983, 0.252977),
});

function small(size: Float): Fit {
  const ripple = cos(div(mul(sub(size, 0.238604), add(size, 1.00667)), line(size, -0.15677, 0.507522)));
  return {
    peakAnisotropy: line(square(size), -0.143, 0.862),
    anisotropy: line(cos(add(mul(ripple, 1.19692), line(size, 1.37932, 0.0625835))), 0.379685, 0.344213),
    alpha: 250,
    share: add(mul(cos(line(size, 3.38707, 2.11193)), 0.146209), line(size, 0.0778917, 0.316072)),
  };
}

const middling = (size: Float): Fit => ({
  peakAnisotropy: line(log(size), 0.0604931, 0.940256),
  anisotropy: sub(0.500411, div(0.081287, add(tan(size), line(size, -2, 1.27551)))),
  alpha: line(size, 7.30354, 6.31675),
  share: line(sub(size, cos(mul(sub(log(size), 0.0292149), 5.68947))), 0.026914, 0.3764),
});

function large(diameter: Float): Fit {
  const fit = (scale: number, shift: number, offset: number): Float =>
    exp(sub(offset, div(scale, add(diameter, shift))));
  return {
    peakAnisotropy: fit(0.0990567, -1.67154, 0),
    anisotropy: fit(2.20679, 3.91029, -0.428934),
    alpha: fit(8.29288, 5.52825, 3.62489),
    share: fit(0.599085, -0.641583, -0.665888),
  };
}

/** The diameter is in micrometres. */
export function waterDroplets(anyDiameter: Float): Fit {
  const diameter = max(0, anyDiameter);
  const fits = [tiny(diameter), small(log(diameter)), middling(log(diameter)), large(diameter)];
  function part(name: keyof Fit): Float {
    const [first, second, third, last] = fits.map((fit) => fit[name]);
    return select(le(diameter, 0.1), first, select(lt(diameter, 1.5), second, select(lt(diameter, 5), third, last)));
  }
  return {
    peakAnisotropy: part("peakAnisotropy"),
    anisotropy: part("anisotropy"),
    alpha: part("alpha"),
    share: part("share"),
  };
}
