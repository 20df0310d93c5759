import { Peer, type DataConnection, type PeerOptions } from "peerjs";
import type { Clock } from "./clock.ts";
import type { Dial } from "./membership.ts";
import { isLoopbackHost, SERVER_INFO_PATH, SIGNALING_PATH, type ServerInfo } from "./server-info.ts";
import type { OnWire, Wire } from "./wire.ts";

const FULL_BYTES = 512 * 1024;
const CONNECT_MS = 15_000;
const RETRY_MS = 2000;
/** A page may hold 500 connections. */
const MOST_CONNECTIONS = 400;
const NO_SERVER = "The farm's server cannot be reached.";
const NO_COORDINATOR = "The coordinator's page is not open.";
const NO_ROUTE = "There is no route to the coordinator. A firewall may be blocking UDP between the two browsers.";

export async function fetchServerInfo(): Promise<ServerInfo> {
  const response = await fetch(SERVER_INFO_PATH, { signal: AbortSignal.timeout(CONNECT_MS) });
  return (await response.json()) as ServerInfo;
}

/** PeerJS's defaults are public servers. Ours are all on the host that served this page. */
function peerOptions({ addresses, stunPort }: ServerInfo): PeerOptions {
  const secure = location.protocol === "https:";
  // Asked over loopback, STUN would answer with an address that no other machine can use.
  const stunHosts = isLoopbackHost(location.hostname) ? addresses : [location.hostname];
  return {
    secure,
    host: location.hostname,
    port: Number(location.port) || (secure ? 443 : 80),
    path: new URL(SIGNALING_PATH, location.href).pathname,
    config: { iceServers: stunPort ? stunHosts.map((host) => ({ urls: `stun:${host}:${stunPort}` })) : [] },
  };
}

/** All of them: were only the first bound, a decoy could stand in front of the one that DTLS checks. */
function fingerprintsIn(description: RTCSessionDescription | null): string {
  const lines = description?.sdp.toLowerCase().match(/^a=fingerprint:.*\S/gm) ?? [];
  return [...new Set(lines)].sort().join("\n");
}

let connectionsMade = 0;

/** Closed connections count against Chromium's limit until they are collected, which a large allocation prompts. */
function sweepConnections(): void {
  if (++connectionsMade % 50 === 0) void new ArrayBuffer(64 * 1024 * 1024);
}

function handOver(connection: DataConnection, onWire: OnWire, hangUp: () => void): void {
  const { dataChannel, peerConnection } = connection;
  const wire: Wire = {
    get isFull() {
      return dataChannel.readyState !== "open" || dataChannel.bufferedAmount >= FULL_BYTES;
    },
    send: (chunk) => void connection.send(chunk),
    close: hangUp,
  };
  dataChannel.bufferedAmountLowThreshold = FULL_BYTES / 2;
  dataChannel.addEventListener("bufferedamountlow", () => wire.listener?.drained());
  connection.on("data", (data) =>
    data instanceof ArrayBuffer ? wire.listener?.chunk(new Uint8Array(data)) : hangUp(),
  );
  connection.on("close", () => wire.listener?.closed());
  peerConnection.addEventListener("connectionstatechange", () => {
    if (peerConnection.connectionState === "failed") hangUp();
  });
  const { localDescription, remoteDescription } = peerConnection;
  onWire(wire, { local: fingerprintsIn(localDescription), remote: fingerprintsIn(remoteDescription) });
}

/** Each attempt registers anew, so there is no signaling state to repair. */
export const dialPeer =
  (coordinatorId: string, clock: Clock): Dial =>
  (onWire, onFailure) => {
    const attempt = (info: ServerInfo): void => {
      const peer = new Peer(peerOptions(info));
      const fail = (reason: string): void => {
        cancelTimeout();
        peer.removeAllListeners().destroy();
        onFailure(reason);
      };
      const cancelTimeout = clock.after(CONNECT_MS, () => fail(peer.open ? NO_ROUTE : NO_SERVER));
      peer.on("error", ({ type, message }) => {
        if (type === "peer-unavailable") fail(NO_COORDINATOR);
        else if (type !== "webrtc") fail(type === "browser-incompatible" ? message : NO_SERVER);
      });
      peer.once("open", () => {
        sweepConnections();
        const connection = peer.connect(coordinatorId, { serialization: "raw", reliable: true });
        connection.once("open", () => {
          cancelTimeout();
          // The connection outlives the signaling server.
          peer.removeAllListeners();
          handOver(connection, onWire, () => peer.destroy());
        });
      });
    };
    fetchServerInfo().then(attempt, () => onFailure(NO_SERVER));
  };

export interface Reception {
  onWire: OnWire;
  /** The server's details once volunteers can call, and undefined while they cannot. */
  onReachable(info: ServerInfo | undefined): void;
}

/** Stays registered as `id` through server restarts, for as long as the page lives. */
export function answerPeers(id: string, clock: Clock, reception: Reception): void {
  let connections = 0;
  const answer = (connection: DataConnection): void => {
    sweepConnections();
    if (connection.serialization !== "raw" || connections >= MOST_CONNECTIONS) return connection.close();
    connections++;
    const cancelTimeout = clock.after(CONNECT_MS, () => (connections--, connection.close()));
    connection.once("open", () => {
      cancelTimeout();
      connection.once("close", () => connections--);
      handOver(
        connection,
        (wire, fingerprints) => reception.onWire(wire, fingerprints),
        () => connection.close(),
      );
    });
  };
  const retry = (): void => {
    reception.onReachable(undefined);
    clock.after(RETRY_MS, register);
  };
  // A Peer that lost the server is dropped but not destroyed, because its connections still work.
  const register = (): void => {
    fetchServerInfo().then((info) => {
      const peer = new Peer(id, peerOptions(info));
      peer.on("open", () => reception.onReachable(info));
      peer.on("connection", answer);
      peer.on("call", (call) => call.close());
      peer.once("disconnected", retry);
    }, retry);
  };
  register();
}
