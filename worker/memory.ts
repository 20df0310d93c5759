import type { DrawingFile } from "../src/scene/geometry/drawing-file.ts";
import { viewMesh } from "../src/scene/geometry/mesh.ts";
import { imageSize, isWideIfPrecise } from "../src/scene/images/index.ts";
import { fileUses, type Scene } from "../src/scene/index.ts";
import { staticPose } from "../src/scene/pose.ts";
import { openDrawings, openEach } from "./kernel/data/assets.ts";
import { PosedScene } from "./kernel/data/posed-scene.ts";
import { dicedTriangles } from "./kernel/displacement/dicing-plan.ts";
import { capacityFor } from "./kernel/drawings/store.ts";
import { isDisplaced } from "./kernel/materials/index.ts";
import { batchesOf, type MeshOf } from "./kernel/meshes/batches.ts";
import { measureStore } from "./kernel/meshes/store.ts";
import { layOutImages } from "./kernel/textures/image-store.ts";
import { mipmappedImages, preciseImages } from "./kernel/textures/image-uses.ts";
import { gridWords } from "./kernel/volumes/grids.ts";

/** `npm run bench -- memory` checks the first two. A triangle's is for its BVH and the build; an object's is for its document, poses and table rows. */
const BYTES = { triangle: 80, dicedTriangle: 170, mesh: 4000, shape: 5000, curve: 1000, item: 1000 };

/** The JavaScript engine, the denoiser's planes, and the AOVs or pixels of one lease. */
const OVERHEAD_BYTES = 64 * 1024 * 1024;

/** A traced drawing's edges are in the buffer, and also in the display items of this pose and the last. */
function tracedDrawingBytes(files: DrawingFile[]): number {
  const { words, runWords, items } = capacityFor(files);
  return 4 * (words + 2 * runWords) + items * BYTES.item;
}

function texelWords(scene: Scene): number {
  const images = openEach(scene, "image", imageSize);
  for (const file of preciseImages(scene)) images.get(file)!.is16Bit = isWideIfPrecise(scene.files.get(file)!);
  // Until the buffers are filled, each image is also held as it was decoded.
  const words = layOutImages(images, mipmappedImages(scene)).words + layOutImages(images, new Set()).words;
  // The sky's graph is tabulated by a kernel of its own, which has another copy of its images.
  const skyFiles = [...fileUses(scene.document)].filter(({ path }) => path[0] === "sky" && path[1] === "nodes");
  const skyImages = new Map(skyFiles.map(({ file }) => [file, images.get(file)!]));
  return words + (skyImages.size > 0 ? layOutImages(skyImages, new Set()).words : 0);
}

/** About the most that one worker needs, apart from its copy of the scene's files. This decodes no image or mesh. */
export function workerBytes(scene: Scene): number {
  const staticScene = new PosedScene(staticPose(scene.document));
  const { meshes, shapes, drawings } = staticScene;
  // The kernel that surveys volumes has a second copy of their grids.
  const voxelWords = 2 * [...gridWords(staticScene, scene.files).values()].reduce((sum, words) => sum + words, 0);
  const files = openEach(scene, "mesh", viewMesh);
  const meshOf: MeshOf = ({ mesh }) => files.get(mesh.file)!;
  const { triangles, words } = measureStore(meshes, batchesOf(meshes, meshOf), meshOf);
  const drawingFiles = openDrawings(scene);
  const shown = drawings.map(({ drawing }) => drawingFiles.get(drawing.file)!);
  const curves = shown.reduce((sum, { peak }) => sum + peak.curves, 0);
  return Math.ceil(
    OVERHEAD_BYTES +
      (scene.document.settings.integrator === "flat" ? curves * BYTES.curve : tracedDrawingBytes(shown)) +
      4 * (words + voxelWords + texelWords(scene)) +
      triangles * BYTES.triangle +
      (meshes.some(({ material }) => isDisplaced(material))
        ? dicedTriangles(scene.document, meshOf) * BYTES.dicedTriangle
        : 0) +
      meshes.length * BYTES.mesh +
      shapes.length * BYTES.shape,
  );
}
