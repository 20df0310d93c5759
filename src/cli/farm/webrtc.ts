import { WebSocket } from "ws";
import type { Switchboard } from "../../farm/peerjs.ts";
import { missing } from "./optional.ts";

type PeerConnectionClass = new (config?: RTCConfiguration) => RTCPeerConnection;

/** PeerJS listens only for `close`, which follows. In Node an error that nobody hears ends the process. */
class QuietSocket extends WebSocket {
  constructor(url: string) {
    super(url);
    this.on("error", () => {});
  }
}

/** node-datachannel pastes a login into a URL, and a short-lived one has a colon in it. */
const escaped = ({ urls, username = "", credential = "" }: RTCIceServer): RTCIceServer => ({
  urls,
  username: encodeURIComponent(username),
  credential: encodeURIComponent(credential),
});

/** node-datachannel's events come from several queues, so they can overtake each other in ways that a browser's cannot. */
function likeABrowsers(Base: PeerConnectionClass, mayUseServers: () => boolean): PeerConnectionClass {
  return class extends Base {
    #held?: Event[] = [];

    constructor({ iceServers = [] }: RTCConfiguration = {}) {
      super({ iceServers: mayUseServers() ? iceServers.map(escaped) : [] });
    }

    override dispatchEvent(event: Event): boolean {
      // The other side drops a candidate that comes before its offer.
      if (event.type === "icecandidate" && this.#held) return this.#held.push(event) > 0;
      const result = super.dispatchEvent(event);
      // The first message could otherwise come before anyone listens.
      const { channel } = event as Partial<RTCDataChannelEvent>;
      if (channel?.readyState === "open") channel.dispatchEvent(new Event("open"));
      return result;
    }

    override async setLocalDescription(description?: RTCLocalSessionDescriptionInit): Promise<void> {
      await super.setLocalDescription(description);
      setImmediate(() => {
        const held = this.#held ?? [];
        this.#held = undefined;
        for (const event of held) this.dispatchEvent(event);
      });
    }

    /** A browser's mDNS name would go to the system's DNS server. The browser calls our address, and so shows its own. */
    override async addIceCandidate(candidate?: RTCIceCandidateInit | null): Promise<void> {
      if (!candidate?.candidate?.includes(".local ")) await super.addIceCandidate(candidate);
    }
  };
}

/** Gives Node what PeerJS expects of a browser, and only then loads it. */
export async function loadSwitchboard(feature: string): Promise<typeof Switchboard> {
  const rtc = await import("node-datachannel/polyfill").catch(missing("node-datachannel", feature));
  // As it loads, PeerJS tries a connection with its public STUN and TURN servers, which node-datachannel would call.
  let isLoaded = false;
  Object.assign(globalThis, {
    RTCPeerConnection: likeABrowsers(rtc.RTCPeerConnection as PeerConnectionClass, () => isLoaded),
    RTCSessionDescription: rtc.RTCSessionDescription,
    WebSocket: QuietSocket,
  });
  const { Switchboard } = await import("../../farm/peerjs.ts");
  isLoaded = true;
  // This hangs up on everyone, who would otherwise wait for heartbeats to fail.
  process.once("exit", (await import("node-datachannel")).cleanup);
  return Switchboard;
}
