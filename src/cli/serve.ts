import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { fileURLToPath } from "node:url";
import { startServer, type RunningServer, type ServerOptions } from "../../signaling/index.ts";
import { folderUrl } from "../farm/server-info.ts";
import { OWN_FOLDERS } from "./folders.ts";
import { causeOf } from "./messages.ts";

export interface ServeOptions {
  port?: number;
  host?: string;
  publicUrl?: string;
  ice?: string[];
  turnSecretFile?: string;
  cert?: string;
  key?: string;
  proxy?: string[];
}

function read(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (cause) {
    throw new Error(`${path}: ${causeOf(cause)}`, { cause });
  }
}

function settingsOf(options: ServeOptions): Omit<ServerOptions, "appFolder"> {
  const { port, host, ice, turnSecretFile, cert, key, proxy } = options;
  const publicUrl = options.publicUrl === undefined ? undefined : folderUrl(options.publicUrl);
  if (options.publicUrl !== undefined && !publicUrl) {
    throw new Error("--public-url must be like https://example.org/farm/, with no login, ? or #.");
  }
  if (!cert !== !key) throw new Error("--cert and --key go together.");
  if (proxy?.some((address) => !isIP(address))) throw new Error("--proxy takes IP addresses.");
  const turnSecret = turnSecretFile && read(turnSecretFile).toString().trim();
  if (turnSecret === "") throw new Error(`${turnSecretFile} is empty.`);
  const tls = cert && key ? { cert: read(cert), key: read(key) } : undefined;
  return { port, host, publicUrl, ice, turnSecret, tls, proxies: proxy };
}

export function startServing(options: ServeOptions): Promise<RunningServer> {
  const appFolder = fileURLToPath(new URL("../app", import.meta.url));
  return startServer({ appFolder, certificateFolder: OWN_FOLDERS.data, ...settingsOf(options) });
}

export async function serve(options: ServeOptions): Promise<void> {
  const { localUrl, publicUrl, lanUrls, warnings } = await startServing(options);
  const urls = publicUrl ? [publicUrl, ...lanUrls] : lanUrls;
  console.log(`Tabfarm is running. Open ${localUrl}`);
  if (urls.length > 0) console.log(`Other machines reach it at ${urls.join(" or ")}`);
  console.log("Press Ctrl+C to stop.");
  for (const warning of warnings) console.error(`warning: ${warning}`);
}
