export const LIMITS = {
  /** TCP connections, for pages and signaling together. */
  connections: 8000,
  connectionsAnAddress: 2000,
  /** Browsers registered for signaling. An address gets room for a whole farm behind one router. */
  peers: 4000,
  peersAnAddress: 500,
  /** Attempts to register, from one address in `registrationWindowMs`. */
  registrationsAnAddress: 1000,
  registrationWindowMs: 10_000,
  /** Tries at farm codes, from one address in a minute. Finding a given one of the billion would take years. */
  doorTriesAnAddress: 600,
  messageBytes: 16 * 1024,
  /** What one browser may send. Past it the server reads more slowly, so a busy coordinator loses nothing. */
  bytesASecond: 256 * 1024,
  /** What may wait for a browser that does not read. */
  unreadBytes: 256 * 1024,
  /** A browser that misses one ping loses its id. Browsers answer pings even for a hidden tab. */
  pingMs: 10_000,
};

export type Limits = typeof LIMITS;
