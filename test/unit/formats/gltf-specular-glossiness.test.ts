import { expect, test } from "vitest";
import { loadTracer } from "../../support/backend.ts";
import { meshesAt, near, pngOf } from "../../support/models.ts";
import { openGlb } from "./support.ts";

const NAME = "KHR_materials_pbrSpecularGlossiness";
const SIDE = 24;
const settings = { width: SIDE, height: SIDE, samples: 4, denoise: false, tonemap: "none" };

const openWith = (material, texel = [255, 255, 255, 255]) =>
  openGlb(
    ({ triangle, view }) => ({
      extensionsUsed: [NAME],
      extensionsRequired: [NAME],
      materials: [material],
      meshes: [triangle({ material: 0 })],
      textures: [{ source: 0 }],
      images: [{ bufferView: view(pngOf(...texel)) }],
      cameras: [{ type: "perspective", perspective: { yfov: 1 } }],
      nodes: [
        { mesh: 0 },
        { camera: 0, translation: [0.3, 0.3, 0.5] },
        { translation: [0.3, 0.3, 2], extensions: { KHR_lights_punctual: { light: 0 } } },
      ],
      extensions: { KHR_lights_punctual: { lights: [{ type: "point", intensity: 1 }] } },
    }),
    { settings, environment: "black" },
  );

async function pictureOf(material, texel) {
  const { scene } = await openWith(material, texel);
  return (await loadTracer(scene)).trace(0, { x: 0, y: 0, width: SIDE, height: SIDE });
}

const largestGap = (a, b) => a.reduce((gap, byte, at) => Math.max(gap, Math.abs(byte - b[at])), 0);

test("specular-glossiness wins over its fallback, and brings its own colour and opacity", async () => {
  const own = { diffuseFactor: [0, 0.5, 1, 0.25], diffuseTexture: { index: 0 }, glossinessFactor: 0.75 };
  const fallback = { baseColorFactor: [1, 0, 0, 1], metallicRoughnessTexture: { index: 0 } };
  const { scene, warnings } = await openWith({
    alphaMode: "BLEND",
    pbrMetallicRoughness: fallback,
    extensions: { [NAME]: own },
  });
  const { material } = meshesAt(scene)[0];
  expect(material).toMatchObject({ color: [0, 0.5, 1], opacity: 0.25, metallic: 0, roughness: near(0.25) });
  expect(Object.keys(material.maps).filter((slot) => material.maps[slot])).toEqual(["color", "opacity"]);
  expect(warnings).toEqual([]);
});

test("a specular colour of 4% is drawn as metallic-roughness plastic is", async () => {
  const color = [0.8, 0.3, 0.1, 1];
  const own = { diffuseFactor: color, specularFactor: [0.04, 0.04, 0.04], glossinessFactor: 0.7 };
  const plastic = { baseColorFactor: color, metallicFactor: 0, roughnessFactor: 0.3 };
  const picture = await pictureOf({ extensions: { [NAME]: own } });
  expect(largestGap(picture, await pictureOf({ pbrMetallicRoughness: plastic }))).toBeLessThanOrEqual(1);
});

test("a texture's colour multiplies the specular factor, and its alpha the glossiness", async () => {
  const dark = { diffuseFactor: [0, 0, 0, 1] };
  const mapped = { ...dark, glossinessFactor: 0.5, specularGlossinessTexture: { index: 0 } };
  const plain = (glossinessFactor) => ({
    extensions: { [NAME]: { ...dark, specularFactor: [1, 0.2159, 0], glossinessFactor } },
  });
  const picture = await pictureOf({ extensions: { [NAME]: mapped } }, [255, 128, 0, 204]);
  expect(largestGap(picture, await pictureOf(plain(0.4)))).toBeLessThanOrEqual(1);
  expect(largestGap(picture, await pictureOf(plain(0.5)))).toBeGreaterThan(10);
});
