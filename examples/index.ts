import type { InputFile } from "../src/formats/index.ts";

export interface Example {
  id: string;
  title: string;
  description: string;
  /** The address of a 480x270 picture, or for the first example one twice that size. */
  thumbnail: string;
  load(): Promise<InputFile[]>;
}

const ADDRESSES = import.meta.glob<string>(["./*.{json,rt,obj,jpg,png}", "./thumbnails/*.jpg"], {
  query: "?url&no-inline",
  import: "default",
  eager: true,
});

/** As text, because a development server would compile what it serves at a script's address. */
const SCRIPTS = import.meta.glob<string>(["./*.ts", "!./index.ts"], { query: "?raw", import: "default" });

async function fetchFile(name: string): Promise<InputFile> {
  if (`./${name}` in SCRIPTS) return { name, bytes: new TextEncoder().encode(await SCRIPTS[`./${name}`]()) };
  const response = await fetch(ADDRESSES[`./${name}`]);
  if (!response.ok)
    throw new Error(`The example's ${name} could not be fetched (${response.status}). Reload the page.`);
  return { name, bytes: new Uint8Array(await response.arrayBuffer()) };
}

function example(files: string[], title: string, description: string): Example {
  const [id] = files[0].split(".");
  const thumbnail = ADDRESSES[`./thumbnails/${id}.jpg`];
  return { id, title, description, thumbnail, load: () => Promise.all(files.map(fetchFile)) };
}

export const EXAMPLES: Example[] = [
  example(
    ["lotus.ts", "petal.obj", "petal-wire.obj", "petal.png", "ripples.png"],
    "Lotus",
    "Stained glass and gold on a pond, path traced in a loop. For 1080p, choose Final and invite friends.",
  ),
  example(["hall.json"], "Morning in the hall", "Sun shafts in dusty air, on procedural stone, marble and jade."),
  example(["backward-tracer.json"], "Three spheres", "The classic backward tracer's scene, set in motion."),
  example(["stage.json", "agate.jpg"], "Glass on stage", "Refraction, a texture and sweeping spot lights."),
  example(["ripple.json"], "Ripple", "A wave runs through 397 glossy beads."),
  example(["cradle.json"], "Newton's cradle", "Path-traced steel, brass and glass under a soft sky."),
  example(
    ["chess.json", "pawn.obj", "queen.obj"],
    "Opening move",
    "Meshes in brass, lacquer and glass, seen through a lens.",
  ),
  example(["derivative.ts"], "The derivative", "A script: graphs and formulas explain the slope of x²."),
  example(["lettering.ts"], "Lettering", "A script: a word writes itself over a mirror floor."),
  example(["ray-tracing.ts"], "Ray tracing", "A script: a lesson whose rays are really traced."),
  example(["still-life.rt"], "Still life", "A miniRT .rt file. Turn on the turntable to animate it."),
];
