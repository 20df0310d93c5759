// Splits a heap of files, such as a class's homework, into scenes with their companions.
import { FILE_LIMITS, pastLimit } from "./limits.ts";
import { baseName, beside, isConfigName, isJsonName, isModelName, isPanoramaName, isSceneName } from "./paths.ts";
import { folded, isScriptName, isZipName, normalPath } from "./paths.ts";
import { isSceneScript } from "./picking.ts";
import { OpenSceneError, refusal } from "./report.ts";
import type { InputFile } from "./types.ts";

/** Open it with `openScene(files, { sceneFile })`. A zip that is damaged, or holds no scene, fails then with the cause. */
export interface SceneGroup {
  /** Its path below the heap's folder, with no extension. It is safe as a path, and unique in any letter case. */
  name: string;
  /** The scene's file, or the zip that failed. */
  sceneFile: string;
  readonly files: InputFile[];
}

/** A course's site hands the teacher one zip of the students' zips. */
const DEEPEST_ZIP = 2;
/** A model's path, or a module's. */
const QUOTED_PATH = /["'`]([^"'`\n]{1,1024}\.(?:glb|gltf|obj)|\.\.?\/[^"'`\n]{1,1024})["'`]/gi;

/** An import may leave out a module's extension, or give that of JavaScript. */
const asImported = (path: string): string => folded(path).replace(/(\/index)?\.m?[jt]s$/, "");
/** Words are found in UTF-16 too, so that such a file is refused with the cause. */
const textIn = ({ bytes }: InputFile): string => new TextDecoder().decode(bytes).replaceAll("\0", "");

/** From its own outward, each with its closing slash. The last is "". */
function foldersAround({ name }: InputFile): string[] {
  const parts = normalPath(name).split("/");
  return parts.map((_, at) => [...parts.slice(0, -1 - at), ""].join("/"));
}

function orUnreadable<Result>(read: () => Result, otherwise: (error: OpenSceneError) => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof OpenSceneError) return otherwise(error);
    throw error;
  }
}

const failing = (name: string, error: Error): InputFile => ({
  name,
  get bytes(): never {
    throw error;
  },
});

function isScene(file: InputFile): boolean {
  const sign = isScriptName(file.name) ? /\b(from|import)\s*["']tabfarm["']/ : /"(camera|objects)"/;
  const holdsOne = (): boolean =>
    !(isScriptName(file.name) || isJsonName(file.name)) || file.bytes.length === 0 || sign.test(textIn(file));
  // What is empty or cannot be read must be reported, not passed over.
  return isZipName(file.name) || (isSceneName(file.name) && orUnreadable(holdsOne, () => true));
}

/** The only zips that remain are those that fail. */
function unzipped(files: InputFile[], listZip: (zip: InputFile) => InputFile[], depth = 1): InputFile[] {
  function entriesOf(zip: InputFile): InputFile[] {
    if (depth > DEEPEST_ZIP) throw refusal({ file: zip.name }, "lies within too many zips; unpack the outer one");
    const entries = unzipped(listZip(zip), listZip, depth + 1);
    if (entries.some(isScene)) return entries;
    throw refusal({ file: zip.name }, "there is no scene in this zip");
  }
  const found: InputFile[] = [];
  for (const file of files) {
    const failed = (error: Error): InputFile[] => [failing(file.name, error)];
    found.push(...(isZipName(file.name) ? orUnreadable(() => entriesOf(file), failed) : [file]));
    if (found.length > FILE_LIMITS.entries)
      throw refusal({ file: file.name }, pastLimit(found.length, FILE_LIMITS.entries, "files"));
  }
  return found;
}

/** The models and modules that documents and scripts name. */
function namedParts(files: InputFile[], scenes: InputFile[]): Set<string> {
  const placers = [...scenes.filter(({ name }) => isJsonName(name)), ...files.filter(({ name }) => isScriptName(name))];
  const namedIn = (file: InputFile): string[] =>
    [...textIn(file).matchAll(QUOTED_PATH)].flatMap(([, path]) =>
      [path, baseName(path)].map((way) => asImported(beside(file.name, way))),
    );
  const none = (): string[] => [];
  return new Set(placers.flatMap((file) => orUnreadable(() => namedIn(file), none)));
}

function namesOf(scenes: InputFile[]): string[] {
  const paths = scenes.map(({ name }) => normalPath(name));
  const shared = foldersAround(scenes[0]).find((folder) => paths.every((path) => path.startsWith(folder)))!;
  const taken = new Set<string>();
  const copies = new Map<string, number>();
  return paths.map((path) => {
    const stem = path
      .slice(shared.length)
      .replace(/(?<=[^/])\.[^./]*$/, "")
      .split("/")
      .map((part) => part.replace(/(?<=.)\.zip$/i, "").replace(/[\p{Cc}<>:"|?*]|^\.*$|%(?=(0\d)?d)/gu, "_"))
      .join("/");
    let [name, copy] = [stem, copies.get(folded(stem)) ?? 1];
    while (taken.has(folded(name))) name = `${stem} (${++copy})`;
    copies.set(folded(stem), copy);
    taken.add(folded(name));
    return name;
  });
}

/**
 * A file serves the scenes in and below the nearest folder around it that has any, and those that lie above it. So one
 * student's textures never stand in for another's.
 */
function companionFinder(files: InputFile[], scenes: InputFile[]): (scene: InputFile) => InputFile[] {
  const occupied = new Set(scenes.flatMap(foldersAround));
  const places = files.map((file) => {
    const folders = foldersAround(file);
    return { file, folders, home: folders.find((folder) => occupied.has(folder))! };
  });
  return (scene) => {
    const around = foldersAround(scene);
    const near = places.filter(
      ({ file, folders, home }) =>
        file !== scene && !isZipName(file.name) && (folders.includes(around[0]) || around.includes(home)),
    );
    // These are used without being named, so only the nearest count, and none from a neighbour's folder.
    const isImplied = isModelName(scene.name) ? isPanoramaName : isConfigName;
    const implied = near.filter(({ file }) => isImplied(file.name));
    const nearest = around
      .map((folder, steps) => implied.filter(({ folders, home }) => (steps > 0 ? folders[0] : home) === folder))
      .find((found) => found.length > 0);
    return [...near.filter(({ file }) => !isImplied(file.name)), ...(nearest ?? [])].map(({ file }) => file);
  };
}

/**
 * The scenes among `heap`, in folders and zips alike, in the order of their names. A file that is `named` counts
 * whatever it holds, unless it is a part of another.
 */
export async function splitScenes(heap: InputFile[], named: string[] = []): Promise<SceneGroup[]> {
  const files = heap.some(({ name }) => isZipName(name)) ? unzipped(heap, (await import("./zip.ts")).listZip) : heap;
  const candidates = files.filter((file) => (named.includes(file.name) && isSceneName(file.name)) || isScene(file));
  const parts = namedParts(files, candidates);
  const isPart = (file: InputFile): boolean =>
    parts.has(asImported(file.name)) &&
    (isModelName(file.name) ||
      (isScriptName(file.name) &&
        orUnreadable(
          () => !isSceneScript(file),
          () => false,
        )));
  const byName = new Intl.Collator("en", { numeric: true });
  const scenes = candidates.filter((file) => !isPart(file)).sort((a, b) => byName.compare(a.name, b.name));
  if (scenes.length === 0) return [];
  const [names, companionsOf] = [namesOf(scenes), companionFinder(files, scenes)];
  return scenes.map((scene, at) => ({
    name: names[at],
    sceneFile: scene.name,
    get files() {
      return [scene, ...companionsOf(scene)];
    },
  }));
}

/** A zip with no scene in it may only hold the textures of the scene beside it. */
export const countScenes = (groups: Pick<SceneGroup, "sceneFile">[]): number =>
  groups.filter(({ sceneFile }) => !isZipName(sceneFile)).length;
