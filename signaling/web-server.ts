// The one TCP port: http, https, and the limits on its connections.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import type { Express } from "express";
import { alsoServeTls } from "./also-tls.ts";
import { networkOf, type Callers } from "./callers.ts";
import { ownCertificate } from "./certificate.ts";
import type { Limits } from "./limits.ts";
import { Tally } from "./quota.ts";

/** PEM. */
export type Tls = Record<"cert" | "key", Buffer>;

/** A connection that sends no whole request in this time is closed. */
const REQUEST_MS = 20_000;

const LISTEN_FAULTS: Partial<Record<string, string>> = {
  EADDRINUSE: "it is in use, perhaps by another Tabfarm. Stop that, or choose another with --port",
  EACCES: "this user may not open it. Choose another with --port",
  EADDRNOTAVAIL: "--host is not an address of this machine",
  ENOTFOUND: "--host is not a known name",
};

export async function listen(server: Server, port: number, host?: string): Promise<AddressInfo> {
  try {
    await once(server.listen(port, host), "listening");
    return server.address() as AddressInfo;
  } catch (cause) {
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot listen on port ${port}: ${LISTEN_FAULTS[code] ?? message}.`, { cause });
  }
}

export function webServer(app: Express, tls: Tls | undefined): Server {
  const timeouts = { headersTimeout: REQUEST_MS, requestTimeout: REQUEST_MS };
  if (!tls) return createServer(timeouts, app);
  try {
    return createTlsServer({ ...timeouts, handshakeTimeout: REQUEST_MS, ...tls }, app);
  } catch (cause) {
    const { message } = cause as Error;
    throw new Error(`--cert and --key must be a certificate and its own key, as PEM (${message}).`, { cause });
  }
}

/** Gives the way to drop connections that have not reached HTTP. */
export async function addOwnTls(server: Server, certificateFolder: string): Promise<() => void> {
  return alsoServeTls(server, await ownCertificate(certificateFolder), REQUEST_MS);
}

export function limitConnections(server: Server, limits: Limits, callers: Callers): void {
  const tally = new Tally(limits.connectionsAnAddress);
  server.maxConnections = limits.connections;
  // WebSockets are exempt from this, and have pings instead.
  server.timeout = 3 * REQUEST_MS;
  server.on("connection", (socket: Socket) => {
    if (callers.isProxy(socket.remoteAddress)) return;
    const giveBack = tally.take(networkOf(socket.remoteAddress));
    if (giveBack) socket.once("close", giveBack);
    else socket.destroy();
  });
}
