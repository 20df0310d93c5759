import type { PackedScene } from "../../../farm/swarm/assets.ts";
import type { Scene } from "../../../scene/index.ts";

/** Node's hashing is several times as fast as the farm's, and slow to load. */
export const fileHashesOf = ({ files }: Scene): PackedScene["files"] =>
  [...files].map(([name, bytes]) => ({
    name,
    hash: process.getBuiltinModule("node:crypto").hash("sha256", bytes),
    size: bytes.length,
  }));
