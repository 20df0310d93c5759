import { hostname } from "node:os";
import { join as joinPath } from "node:path";
import { ChunkCache } from "../../farm/chunk-cache.ts";
import { systemClock as clock } from "../../farm/clock.ts";
import { stayJoined, type Dial } from "../../farm/membership.ts";
import { coordinatorIdOf, volunteerIdentity } from "../../farm/peer-ids.ts";
import type { Switchboard } from "../../farm/peerjs.ts";
import { Processors, type Processor } from "../../farm/processors.ts";
import { SceneStock } from "../../farm/stock.ts";
import { MOST_CALLERS } from "../../farm/uploads.ts";
import { Volunteer } from "../../farm/volunteer.ts";
import { warn } from "../events.ts";
import { causeOf } from "../messages.ts";
import { DiskShelf } from "./disk-shelf.ts";
import { OWN_FOLDERS } from "../folders.ts";
import { readLink } from "./given-link.ts";
import { hardwareOf, type HardwareOptions } from "./hardware.ts";
import { ownKeyFor, passingKey } from "./own-key.ts";
import { Stay } from "./stay.ts";
import { loadSwitchboard } from "./webrtc.ts";

export interface JoinOptions extends HardwareOptions {
  linkFile?: string;
  name?: string;
  exitWhenIdle?: number;
}

export async function join(link: string | undefined, options: JoinOptions): Promise<void> {
  const stay = new Stay(options.exitWhenIdle);
  const { invitation, meeting } = await readLink(link, options.linkFile);
  const NodeSwitchboard = await loadSwitchboard("tabfarm join");
  const machine = new Processors(await hardwareOf(options));
  const coordinatorId = coordinatorIdOf(invitation.publicKey);
  const privateKey = await ownKeyFor(coordinatorId, OWN_FOLDERS.data).catch((error) => {
    warn(`this machine joins as a newcomer, since no key can be kept in ${OWN_FOLDERS.data}: ${causeOf(error)}`);
    return passingKey();
  });
  // The cache only saves fetching. One process holds it, and others go without.
  const shelf = await DiskShelf.open(joinPath(OWN_FOLDERS.cache, "chunks")).catch(() => undefined);

  const identity = volunteerIdentity();
  const stock = new SceneStock({
    clock,
    cache: shelf && new ChunkCache(shelf, coordinatorId, clock),
    peers: { address: identity.id, dial: (...call) => switchboard.dial(...call) },
  });
  const calls = { onWire: stock.answer, mostCallers: MOST_CALLERS };
  const switchboard: Switchboard = new NodeSwitchboard({ meeting, identity, clock, ...calls });
  const dial: Dial = (onWire, onFailure) => switchboard.dial(coordinatorId, onWire, onFailure);
  const name = options.name ?? hostname();
  const offer = (processor: Processor, label: string): void => {
    const { onTrouble, ...listeners } = stay.follow(label, processor.onGpu);
    const volunteer = new Volunteer({ name, stock, ...processor, ...listeners });
    leaves.push(stayJoined({ invitation, privateKey, kernel: KERNEL_VERSION, clock, dial, volunteer, onTrouble }));
  };
  const leaves = [() => switchboard.close()];
  offer(machine.cpu(machine.hardware.threads), "CPU");
  void machine.gpu.then((gpu) => gpu && offer(gpu.processor, gpu.name));

  await stay.ended.finally(() => leaves.forEach((leave) => leave()));
  process.exit();
}
