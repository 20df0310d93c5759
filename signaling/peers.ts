import type { Server } from "node:http";
import type { Express } from "express";
import { ExpressPeerServer } from "peer";
import * as v from "valibot";
import { WebSocketServer } from "ws";

const MOST_MESSAGE_BYTES = 32 * 1024;

const envelope = v.object({ type: v.string(), dst: v.optional(v.pipe(v.string(), v.maxLength(128))) });

/** PeerServer, which passes offers and answers between browsers and sees nothing else. */
export function peerServer(server: Server): { app: Express; dropClients: () => void } {
  let sockets: WebSocketServer | undefined;
  const app = ExpressPeerServer(server, {
    corsOptions: { origin: false },
    createWebSocketServer: (options) => (sockets = new WebSocketServer({ ...options, maxPayload: MOST_MESSAGE_BYTES })),
  });
  // Throwing here drops the message. Once queued, an odd one would throw from a timer, where nothing catches it.
  app.on("message", (_client, message) => v.assert(envelope, message));
  // Without a listener, one client's bad message would end the process.
  app.on("error", () => {});
  return { app, dropClients: () => sockets?.clients.forEach((socket) => socket.terminate()) };
}
