import { createSocket, type RemoteInfo, type Socket } from "node:dgram";
import { once } from "node:events";

// RFC 8489, sections 5 and 14.2.
const HEADER_BYTES = 20;
const MAGIC_COOKIE = 0x2112a442;
const BINDING_REQUEST = 0x0001;
const BINDING_SUCCESS = 0x0101;
const XOR_MAPPED_ADDRESS = 0x0020;
const IPV4 = 0x01;

const isBindingRequest = (packet: Buffer): boolean =>
  packet.length >= HEADER_BYTES &&
  packet.readUInt16BE(0) === BINDING_REQUEST &&
  packet.readUInt16BE(2) === packet.length - HEADER_BYTES &&
  packet.readUInt32BE(4) === MAGIC_COOKIE;

function bindingResponse(request: Buffer, { address, port }: RemoteInfo): Buffer {
  const response = Buffer.alloc(HEADER_BYTES + 12);
  request.copy(response, 0, 0, HEADER_BYTES);
  response.writeUInt16BE(BINDING_SUCCESS, 0);
  response.writeUInt16BE(12, 2);
  response.writeUInt16BE(XOR_MAPPED_ADDRESS, 20);
  response.writeUInt16BE(8, 22);
  response.writeUInt16BE(IPV4, 24);
  response.writeUInt16BE(port ^ (MAGIC_COOKIE >>> 16), 26);
  response.writeInt32BE(Buffer.from(address.split(".").map(Number)).readInt32BE() ^ MAGIC_COOKIE, 28);
  return response;
}

/** Tells each browser its own IPv4 address. Browsers hide it behind mDNS names, which many networks block. */
export async function startStun(port: number, address: string): Promise<Socket> {
  const socket = createSocket("udp4");
  socket.on("message", (packet, sender) => {
    // Sending to port 0 throws. A reply that fails otherwise is simply asked for again.
    if (!isBindingRequest(packet) || sender.port === 0) return;
    socket.send(bindingResponse(packet, sender), sender.port, sender.address, () => {});
  });
  try {
    await once(socket.bind(port, address), "listening");
  } catch (error) {
    socket.close();
    throw error;
  }
  return socket.on("error", () => {});
}
