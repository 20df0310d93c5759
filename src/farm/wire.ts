export interface WireListener {
  chunk(bytes: Uint8Array): void;
  /** There is room to send again. */
  drained(): void;
  closed(): void;
}

/** How a wire gets from one machine to the other. */
export interface Route {
  isRelayed: boolean;
  roundTripMs?: number;
}

/** An ordered, reliable pipe for small chunks. It may go silent without ever closing. */
export interface Wire {
  listener?: WireListener;
  /** Whether the pipe holds enough to stay busy. More would only wait in front of later, urgent chunks. */
  readonly isFull: boolean;
  send(chunk: Uint8Array<ArrayBuffer>): void;
  close(): void;
  /** A wire inside one page has none. */
  route?(): Promise<Route | undefined>;
}

/** What tells this connection from any other: the DTLS certificate fingerprints of its two ends. */
export interface Fingerprints {
  local: string;
  remote: string;
}

export type OnWire = (wire: Wire, fingerprints: Fingerprints) => void;

/** Two ends of a pipe inside one page. */
export function wirePair(): [Wire, Wire] {
  const end = (other: number): Wire => ({
    isFull: false,
    send: (chunk) => queueMicrotask(() => ends[other].listener?.chunk(chunk)),
    close: () => queueMicrotask(() => ends[other].listener?.closed()),
  });
  const ends: [Wire, Wire] = [end(1), end(0)];
  return ends;
}
