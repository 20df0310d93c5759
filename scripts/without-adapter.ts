import type { Plugin } from "vite";

/**
 * PeerJS imports webrtc-adapter, whose shims for data channels serve only browsers too old to run the app. All that it
 * takes from it is a browser's name and version, on which nothing that we call depends.
 */
export const withoutAdapter = (): Plugin => ({
  name: "without-adapter",
  enforce: "pre",
  resolveId: { filter: { id: /^webrtc-adapter$/ }, handler: () => "\0without-adapter" },
  load: { filter: { id: /^\0without-adapter$/ }, handler: () => "export default { browserDetails: {} };" },
});
