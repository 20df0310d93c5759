import { expect, test } from "vitest";
import { meshesAt, pngOf } from "../../support/models.ts";
import { open } from "./support.ts";

test.each(["/Maps/t.png", "C:\\Users\\me\\art\\Maps\\t.png"])("%s is sought in Maps beside the model", async (path) => {
  const { scene } = await open(
    {
      "city/m.obj": "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3",
      "city/m.mtl": `newmtl a\nmap_Kd ${path}`,
    },
    { readSideFile: (name) => (name === "city/Maps/t.png" ? pngOf(1, 2, 3, 255) : undefined) },
  );
  expect(meshesAt(scene)[0].material.maps.color).toBeDefined();
});
