import unifont from "@fontsource/unifont/files/unifont-latin-400-normal.woff2?url";
import engine from "@jitl/quickjs-wasmfile-release-sync/wasm?url";

const FONTS = import.meta.glob<string>(
  "/node_modules/dejavu-fonts-ttf/ttf/DejaVu{Sans,SansMono,Serif}{,-Bold*,-Oblique,-Italic}.ttf",
  {
    query: "?url",
    import: "default",
    eager: true,
  },
);

async function fetched(address: string): Promise<Uint8Array> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} could not be fetched (${response.status}). Reload the page.`);
  return new Uint8Array(await response.arrayBuffer());
}

export const engineBytes = (): Promise<Uint8Array> => fetched(engine);

export const fontBytes = (face: string): Promise<Uint8Array> =>
  fetched(FONTS[`/node_modules/dejavu-fonts-ttf/ttf/${face}.ttf`]);

export const unifontBytes = (): Promise<Uint8Array> => fetched(unifont);
