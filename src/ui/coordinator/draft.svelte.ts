import { messageOf } from "../../farm/errors.ts";
import {
  FILE_LIMITS,
  openScene,
  OpenSceneError,
  overLimit,
  type Dialect,
  type InputFile,
  type OpenedScene,
} from "../../formats/index.ts";
import { frameCount, InvalidSceneError, withSettings, withTurntable, type Scene } from "../../scene/index.ts";
import { Preference } from "./preference.svelte.ts";

const OVERRIDABLE = ["width", "height", "samples"] as const;
type Overridable = (typeof OVERRIDABLE)[number];

export async function readPickedFiles(files: File[]): Promise<InputFile[]> {
  const huge = files.find(({ size }) => size > FILE_LIMITS.fileBytes);
  if (huge) throw new Error(`${huge.name}: ${overLimit(FILE_LIMITS.fileBytes)}`);
  return Promise.all(files.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

const describeFault = (error: unknown): string =>
  error instanceof InvalidSceneError
    ? error.faults.map(({ path, cause }) => `${path.at(-1)}: ${cause}`).join("\n")
    : messageOf(error);

/** The scene that is open, and what the user has asked of it. */
export class Draft {
  /** The file as each dialect that it fits reads it. Most files have one reading. */
  readings = $state.raw<OpenedScene[]>([]);
  refusal = $state.raw<{ message: string; canOpenAnyway: boolean }>();
  overrides = $state<Partial<Record<Overridable, number | null>>>({});
  /** The field with the caret is never filled in, or what is typed next would be added to the scene's value. */
  focused?: Overridable;
  turntable = $state({ isOn: false, seconds: 4 });
  readonly dialect = new Preference<Dialect>("dialect");

  readonly opened = $derived(
    this.readings.find(({ dialect }) => dialect === this.dialect.value) ?? this.readings.at(0),
  );
  readonly isStill = $derived(this.opened !== undefined && frameCount(this.opened.scene.document.settings) === 1);
  /** What Render would queue, or why it cannot. */
  readonly outcome = $derived.by((): { scene?: Scene; fault?: string } => {
    try {
      return { scene: this.opened && this.#asAsked(this.opened.scene) };
    } catch (error) {
      return { fault: describeFault(error) };
    }
  });

  #source?: { files: Promise<InputFile[]>; lenient: boolean; title?: string };

  open(files: Promise<InputFile[]>, title?: string): Promise<void> {
    if (this.opened) this.overrides = {};
    return this.#read({ files, lenient: false, title });
  }

  async openAnyway(): Promise<void> {
    if (this.#source) await this.#read({ ...this.#source, lenient: true });
  }

  async #read(source: { files: Promise<InputFile[]>; lenient: boolean; title?: string }): Promise<void> {
    this.#source = source;
    this.readings = [];
    this.refusal = undefined;
    const result = await readingsOf(source.files, source.lenient).catch((error: Error) => error);
    if (source !== this.#source) return;
    if (!Array.isArray(result)) {
      const canOpenAnyway = result instanceof OpenSceneError && result.lenientCouldHelp;
      this.refusal = { message: messageOf(result), canOpenAnyway };
      return;
    }
    this.readings = result.map((reading) => ({ ...reading, name: source.title ?? reading.name }));
    const { settings } = result[0].scene.document;
    for (const key of OVERRIDABLE) if (key !== this.focused) this.overrides[key] ??= settings[key];
  }

  #asAsked({ document, files }: Scene): Scene {
    const settings = Object.fromEntries(OVERRIDABLE.map((key) => [key, this.overrides[key] ?? undefined]));
    const resized = withSettings(document, settings);
    const { isOn, seconds } = this.turntable;
    if (!this.isStill || !isOn) return { document: resized, files };
    if (!(seconds > 0)) throw new Error("A turn must take more than 0 seconds.");
    return { document: withTurntable(resized, seconds), files };
  }
}

async function readingsOf(files: Promise<InputFile[]>, lenient: boolean): Promise<OpenedScene[]> {
  const first = await openScene(await files, { lenient });
  if (!first.otherDialect) return [first];
  return [first, await openScene(await files, { lenient, dialect: first.otherDialect })];
}
