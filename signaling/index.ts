import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import express from "express";
import { SERVER_INFO_PATH, SIGNALING_PATH, type ServerInfo } from "../src/farm/server-info.ts";
import { isWildcard, lanAddresses, urlHost } from "./addresses.ts";
import { peerServer } from "./peers.ts";
import { startStun } from "./stun.ts";

/** Fixed, because a browser keeps saved jobs by address and port. */
export const DEFAULT_PORT = 7878;

export interface ServerOptions {
  /** The built app. */
  appFolder: string;
  /** For pages and signaling over TCP, and STUN over UDP. 0 takes any free port. */
  port?: number;
  /** The address to listen on. Every address by default. */
  host?: string;
}

export interface RunningServer {
  port: number;
  localUrl: string;
  lanUrls: string[];
  warnings: string[];
  close(): Promise<void>;
}

const LISTEN_FAULTS: Partial<Record<string, string>> = {
  EADDRINUSE: "it is in use, perhaps by another Tabfarm. Stop that, or choose another with --port",
  EACCES: "this user may not open it. Choose another with --port",
  EADDRNOTAVAIL: "--host is not an address of this machine",
  ENOTFOUND: "--host is not a known name",
};

async function listen(server: Server, port: number, host?: string): Promise<AddressInfo> {
  try {
    await once(server.listen(port, host), "listening");
    return server.address() as AddressInfo;
  } catch (cause) {
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot listen on port ${port}: ${LISTEN_FAULTS[code] ?? message}.`, { cause });
  }
}

/** Serves the app, signaling and STUN. No scene or pixel passes through it. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  if (!existsSync(join(options.appFolder, "index.html"))) {
    throw new Error(`There is no built app in ${options.appFolder}. Run "npm run build".`);
  }
  // In any other mode Express answers a bad request with a stack trace.
  const app = express().set("env", "production").disable("x-powered-by");
  const server = createServer(app);
  const { address, port } = await listen(server, options.port ?? DEFAULT_PORT, options.host);

  const warnings: string[] = [];
  const stun = await startStun(port, isWildcard(address) ? "0.0.0.0" : address).catch((error: Error) => {
    warnings.push(`No STUN on UDP port ${port} (${error.message}). Volunteers can join only where mDNS works.`);
  });
  const peers = peerServer(server);
  app.use(`/${SIGNALING_PATH}`, peers.app);
  app.get(`/${SERVER_INFO_PATH}`, (_request, response) => {
    const info: ServerInfo = { version: 1, addresses: lanAddresses(address), stunPort: stun ? port : undefined };
    response.json(info);
  });
  // These are named by their content. Cached, they let an open page start workers while the server is down.
  app.use("/assets", express.static(join(options.appFolder, "assets"), { immutable: true, maxAge: "1y" }));
  app.use(express.static(options.appFolder));

  return {
    port,
    localUrl: `http://${isWildcard(address) ? "localhost" : urlHost(options.host ?? address)}:${port}/`,
    lanUrls: lanAddresses(address).map((host) => `http://${host}:${port}/`),
    warnings,
    async close() {
      stun?.close();
      peers.dropClients();
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
