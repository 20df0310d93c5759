// A scene's files, opened. They are needed only until the kernel's buffers are first filled.
import { DrawingFile } from "../../../src/scene/geometry/drawing-file.ts";
import { drawingErrors } from "../../../src/scene/geometry/drawing-uses.ts";
import { viewGrids } from "../../../src/scene/geometry/grids.ts";
import { decodeMesh } from "../../../src/scene/geometry/mesh.ts";
import { decodeImage, imageSize, type DecodedImage } from "../../../src/scene/images/index.ts";
import { studioImage } from "../../../src/scene/images/studio.ts";
import { fileUses, InvalidSceneError, LIMITS, type Scene } from "../../../src/scene/index.ts";
import type { Pose } from "../../../src/scene/pose.ts";
import { panoramaOf, STUDIO_FILE } from "../lights/panorama.ts";
import type { MeshOf } from "../meshes/batches.ts";
import { mipmappedImages, preciseImages } from "../textures/image-uses.ts";

export interface Assets {
  images: ReadonlyMap<string, DecodedImage>;
  mipmapped: ReadonlySet<string>;
  meshOf: MeshOf;
  /** By file name. They outlive `release`. */
  drawings: ReadonlyMap<string, DrawingFile>;
  /** The bytes of each grid file. They outlive `release` too. */
  grids: ReadonlyMap<string, Uint8Array>;
  /** Frees the decoded images and meshes, even if a closure still holds this object. */
  release(): void;
}

/** Opens each file of one kind with `open`, naming the file in any error. */
export function openEach<T>(
  { document, files }: Scene,
  kind: "image" | "mesh" | "drawing" | "grid",
  open: (bytes: Uint8Array) => T,
): Map<string, T> {
  const opened = new Map<string, T>();
  for (const use of fileUses(document)) {
    if (use.kind !== kind || opened.has(use.file)) continue;
    const name = JSON.stringify(use.file);
    if (!files.has(use.file)) throw new Error(`The scene needs the file ${name}`);
    try {
      opened.set(use.file, open(files.get(use.file)!));
    } catch (error) {
      throw new Error(`${name}: ${(error as Error).message}`, { cause: error });
    }
  }
  return opened;
}

export function openDrawings(scene: Scene): Map<string, DrawingFile> {
  const drawings = openEach(scene, "drawing", (bytes) => new DrawingFile(bytes));
  const faults = drawingErrors(scene.document, drawings);
  if (faults.length > 0) throw new InvalidSceneError(faults);
  return drawings;
}

function checkedGrids(bytes: Uint8Array): Uint8Array {
  viewGrids(bytes);
  return bytes;
}

/** Opens all but the images, whose decoders are asynchronous. */
export function openGeometry(scene: Scene, images = new Map<string, DecodedImage>()): Assets {
  const meshes = openEach(scene, "mesh", decodeMesh);
  return {
    images,
    mipmapped: mipmappedImages(scene),
    drawings: openDrawings(scene),
    grids: openEach(scene, "grid", checkedGrids),
    meshOf: ({ mesh }) => meshes.get(mesh.file)!,
    release: () => [images, meshes].forEach((map) => map.clear()),
  };
}

export async function openAssets(scene: Scene): Promise<Assets> {
  const sizes = openEach(scene, "image", imageSize);
  const pixels = [...sizes.values()].reduce((sum, { width, height }) => sum + width * height, 0);
  if (pixels > LIMITS.imagePixels) throw new Error(`The scene's images hold more than ${LIMITS.imagePixels} pixels`);
  const images = new Map<string, DecodedImage>();
  const precise = preciseImages(scene);
  for (const name of sizes.keys()) images.set(name, await decodeImage(scene.files.get(name)!, precise.has(name)));
  if (panoramaOf(scene.document as Pose) === STUDIO_FILE) images.set(STUDIO_FILE, studioImage());
  return openGeometry(scene, images);
}
