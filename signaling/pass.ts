import type { IncomingMessage, Server } from "node:http";
import { isSameSecret } from "./secrets.ts";

/**
 * Answers under `folder` as at the root, and gives the way to tell which requests came through it. Pages use relative
 * addresses, so a coordinator that is opened there puts the folder in its link. Every request is in the empty folder.
 */
export function servePassFolder(server: Server, folder: string): (request: IncomingMessage) => boolean {
  const holders = new WeakSet<IncomingMessage>();
  const admit = (request: IncomingMessage): void => {
    const url = request.url!;
    if (!isSameSecret(url.slice(1, 1 + folder.length), folder)) return;
    request.url = `/${url.slice(1 + folder.length)}`;
    holders.add(request);
  };
  server.prependListener("request", admit).prependListener("upgrade", admit);
  return (request) => holders.has(request);
}
