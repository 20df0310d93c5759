// Reads what the Blender add-on wrote at one place in a glTF.
import * as v from "valibot";
import { viewGrids } from "../../scene/geometry/grids.ts";
import { sceneErrorOf, type JsonPath } from "../../scene/index.ts";
import { isRecord } from "../../scene/schema/values.ts";
import type { Numbers } from "../../scene/tracks.ts";
import type { GltfFile } from "../gltf/file.ts";
import type { Motion } from "../gltf/motion.ts";
import { viewBytes } from "../gltf/resources.ts";
import type { Animated } from "../model/animated.ts";
import { loadTexture } from "../model/textures.ts";

export class Extras {
  constructor(
    readonly file: GltfFile,
    readonly motion: Motion,
    readonly path: JsonPath,
  ) {}

  get pointer(): string {
    return `/${this.path.join("/")}`;
  }

  /** Whether the file has anything here. */
  get isWritten(): boolean {
    return this.file.writtenAt(this.path) !== undefined;
  }

  /** Whether the file came from a Blender before this one. Exports that do not say are taken to be from the newest. */
  isBefore(major: number, minor = 0): boolean {
    const [ownMajor, ownMinor] = this.file.json.extras.tabfarm?.blender ?? [Infinity, 0];
    return ownMajor < major || (ownMajor === major && ownMinor < minor);
  }

  at(...keys: JsonPath): Extras {
    return new Extras(this.file, this.motion, [...this.path, ...keys]);
  }

  error(cause: string): Error {
    return this.file.error(this.path, cause);
  }

  /** Throws an error that gives the JSON path of what is wrong. */
  parse<Schema extends v.GenericSchema>(schema: Schema): v.InferOutput<Schema> {
    const result = v.safeParse(schema, this.file.writtenAt(this.path), { abortEarly: true });
    if (result.success) return result.output;
    const { path, cause } = sceneErrorOf(result.issues[0]);
    throw this.at(...path).error(cause);
  }

  /** The track of the value here, or else `value`. */
  moving<Value extends Numbers>(value: Value): Animated<Value extends number ? number : Value> {
    return this.motion.at(this.pointer, value);
  }

  /** A copy of what is written here, with a track in place of each number or list of numbers that moves. */
  withTracks(value = this.file.writtenAt(this.path)): unknown {
    if (this.motion.moves(this.pointer) && [value].flat().every(Number.isFinite)) return this.moving(value as Numbers);
    if (Array.isArray(value)) return value.map((part, index) => this.at(index).withTracks(part));
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, this.at(key).withTracks(part)]));
  }

  /** A copy of the bytes for which `add_blob` returned this number. */
  blob(number: number): Uint8Array {
    const view = this.file.json.extras.tabfarm?.blobs[number];
    if (view === undefined) throw this.error(`needs blob ${number}, which the file does not have`);
    return viewBytes(view, this.file);
  }

  /** Adds a blob to the scene's assets as a grid file, and returns its name. */
  gridFile(number: number): string {
    const bytes = this.blob(number);
    try {
      viewGrids(bytes);
    } catch (error) {
      throw this.error((error as Error).message);
    }
    return this.file.context.assets.addGridFile(bytes);
  }

  /** Adds an image to the scene's assets, and returns its name. One that cannot be read is reported. */
  image(read: () => Uint8Array, label: string): string | undefined {
    return loadTexture({ label, location: () => this.file.locationOf(this.path), read }, this.file.context);
  }
}
