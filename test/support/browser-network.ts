import { spawn } from "node:child_process";
import { once } from "node:events";

/** An address set aside for documentation, on a link that leads nowhere. */
export const LAN_ADDRESS = "192.0.2.10";

// Chromium gathers no ICE candidates without a default route. `cat` holds the namespace until this process ends.
const SET_UP = `set -e
ip link set lo up
ip link add lan type veth peer name nowhere
ip address add ${LAN_ADDRESS}/24 dev lan
ip link set lan up
ip link set nowhere up
ip route add default dev lan
echo ready
exec cat`;

export interface TestNetwork {
  hasLan: boolean;
  /** What to put before a command to run it on this network. */
  prefix: string[];
  serverArguments: string[];
  browserFlags: string[];
  close(): void;
}

const LOOPBACK: TestNetwork = {
  hasLan: false,
  prefix: [],
  serverArguments: ["--host", "127.0.0.1"],
  browserFlags: ["--allow-loopback-in-peer-connection"],
  close() {},
};

/** A network namespace of its own where one can be made (Linux, as root), and loopback elsewhere. */
export async function makeNetwork(): Promise<TestNetwork> {
  if (process.env.TEST_NETWORK === "loopback") return LOOPBACK;
  const holder = spawn("unshare", ["--net", "sh", "-c", SET_UP], { stdio: ["pipe", "pipe", "ignore"] });
  const ended = once(holder, "exit").catch(() => {});
  if (await Promise.race([once(holder.stdout, "data").then(() => true), ended.then(() => false)])) {
    const prefix = ["nsenter", "--net", `--target=${holder.pid}`];
    return { hasLan: true, prefix, serverArguments: [], browserFlags: [], close: () => holder.kill() };
  }
  if (process.env.TEST_NETWORK === "namespace") throw new Error("No network namespace could be made.");
  console.warn("No network namespace could be made, so volunteers join over loopback and plain http goes untested.");
  return LOOPBACK;
}
