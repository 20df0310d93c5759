import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import WebSocket from "ws";
import { lanAddresses } from "../../../signaling/addresses.ts";
import { startServer } from "../../../signaling/index.ts";

const appFolder = mkdtempSync(join(tmpdir(), "tabfarm-app-"));
let server;

beforeAll(async () => {
  writeFileSync(join(appFolder, "index.html"), "the app");
  server = await startServer({ appFolder, port: 0, host: "127.0.0.1" });
});

afterAll(async () => {
  await server.close();
  rmSync(appFolder, { recursive: true });
});

const nextMessage = async (socket) => JSON.parse((await once(socket, "message"))[0]);

async function register(id) {
  const socket = new WebSocket(`ws://127.0.0.1:${server.port}/signal/peerjs?key=peerjs&id=${id}&token=${id}`);
  expect(await nextMessage(socket)).toEqual({ type: "OPEN" });
  return socket;
}

test("it serves the app and its own details, and lists no peers", async () => {
  expect(await (await fetch(server.localUrl)).text()).toBe("the app");
  expect(await (await fetch(`${server.localUrl}server.json`)).json()).toEqual({
    version: 1,
    addresses: [],
    stunPort: server.port,
  });
  expect((await fetch(`${server.localUrl}signal/peerjs/peers`)).status).toBe(401);
});

test("bad signaling messages stop nothing", async () => {
  const [caller, callee, flooder] = await Promise.all(["caller", "callee", "flooder"].map(register));
  for (const text of ["{", "null", "7", '{"type":"OFFER","dst":{"toString":1}}']) caller.send(text);
  flooder.send("x".repeat(100_000));
  await once(flooder, "close");
  // Its expiry comes from the timer that would meet the odd address above.
  caller.send(JSON.stringify({ type: "OFFER", dst: "absent" }));
  expect(await nextMessage(caller)).toMatchObject({ type: "EXPIRE", src: "absent" });
  caller.send(JSON.stringify({ type: "OFFER", dst: "callee", payload: "hello" }));
  expect(await nextMessage(callee)).toMatchObject({ src: "caller", payload: "hello" });
});

test("STUN ignores other packets, and tells a caller its address", async () => {
  const socket = createSocket("udp4");
  await once(socket.bind(0, "127.0.0.1"), "listening");
  const transaction = "0102030405060708090a0b0c";
  for (const hex of ["00", `010100002112a442${"ff".repeat(12)}`, `000100002112a442${transaction}`]) {
    socket.send(Buffer.from(hex, "hex"), server.port, "127.0.0.1");
  }
  const [reply] = await once(socket, "message");
  const port = (socket.address().port ^ 0x2112).toString(16).padStart(4, "0");
  socket.close();
  expect(reply.toString("hex")).toBe(`0101000c2112a442${transaction}002000080001${port}5e12a443`);
});

test("a port in use, or a missing app, is named", async () => {
  await expect(startServer({ appFolder, port: server.port, host: "127.0.0.1" })).rejects.toThrow(
    `port ${server.port}: it is in use`,
  );
  await expect(startServer({ appFolder: join(appFolder, "none") })).rejects.toThrow("npm run build");
});

test("real networks come before container and self-assigned addresses", () => {
  const entry = (address, more) => [{ address, family: "IPv4", internal: false, ...more }];
  const interfaces = {
    lo: entry("127.0.0.1", { internal: true }),
    docker0: entry("172.17.0.1"),
    eth0: entry("169.254.3.3"),
    wlan0: [...entry("fe80::1", { family: "IPv6" }), ...entry("192.168.1.5")],
  };
  expect(lanAddresses("::", interfaces)).toEqual(["192.168.1.5", "172.17.0.1", "169.254.3.3"]);
  expect(lanAddresses("172.17.0.1", interfaces)).toEqual(["172.17.0.1"]);
});
