import { fileURLToPath } from "node:url";
import { startServer } from "../../signaling/index.ts";

export interface ServeOptions {
  port?: number;
  host?: string;
}

export async function serve(options: ServeOptions): Promise<void> {
  const appFolder = fileURLToPath(new URL("../app", import.meta.url));
  const { localUrl, lanUrls, warnings } = await startServer({ appFolder, ...options });
  console.log(`Tabfarm is running. Open ${localUrl}`);
  if (lanUrls.length > 0) console.log(`Other machines reach it at ${lanUrls.join(" or ")}`);
  console.log("Press Ctrl+C to stop.");
  for (const warning of warnings) console.error(`warning: ${warning}`);
}
