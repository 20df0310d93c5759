/** Where the server keeps its parts, relative to the pages. */
export const SERVER_INFO_PATH = "server.json";
export const SIGNALING_PATH = "signal";

export interface ServerInfo {
  version: 1;
  /** Where other machines can reach the server, likeliest first. */
  addresses: string[];
  /** Absent when the UDP port could not be opened. */
  stunPort?: number;
}

/** Takes a host as it is written in a URL. */
export const isLoopbackHost = (host: string): boolean => /^(localhost|127\.[\d.]+|\[::1\])$/.test(host);
