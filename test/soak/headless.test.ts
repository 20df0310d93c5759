import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "fast-png";
import { expect, test } from "vitest";
import { noise } from "../simulation/world.ts";
import { digests } from "../support/browser-frames.ts";
import { holdWorkers, release, testLab, untilHeld } from "../support/browser-job.ts";
import { bytesOf } from "../support/browser-lab.ts";
import { LAN_ADDRESS } from "../support/browser-network.ts";
import { rollingBalls } from "../support/browser-scenes.ts";
import { startCommand } from "../support/command-farm.ts";
import { swiftShaderEnvironment } from "../support/swiftshader.ts";

const SIZE = { width: 128, height: 96 };
const balls = (settings = {}) => rollingBalls({ ...SIZE, fps: 24, duration: 1, samples: 16, ...settings });
const WITHIN = { timeout: 120_000 };

/** A folder with `s.json`, in which commands run on the lab's network. */
async function studio(files = { "s.json": balls() }) {
  const lab = await testLab();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(lab.folder, name), bytesOf(content));
  const start = (line, place = lab.network, env = {}) => startCommand(place, lab.folder, line.split(" "), { env });
  const picturesIn = (name) =>
    digests(
      readdirSync(join(lab.folder, name))
        .sort()
        .map((file) => readFileSync(join(lab.folder, name, file))),
    );
  lab.ports.add("7878");
  return {
    lab,
    start,
    async coordinate(more = "") {
      const farm = start(`render s.json -o farm/%02d.png --farm --only-check --link-file link ${more}`.trim());
      await farm.event("link");
      return farm;
    },
    volunteer: (place = lab.network, env = {}) => start("join --link-file link --threads 1 --backend cpu", place, env),
    link: () => `${readFileSync(join(lab.folder, "link"))}`.trim(),
    async expectLoneRender(farm) {
      expect(await farm.ended).toBe(0);
      await start("render s.json -o alone/%02d.png --backend cpu").ended;
      expect(picturesIn("farm")).toEqual(picturesIn("alone"));
    },
  };
}

/** Runs in a volunteer's page. Once released, its workers trace the wrong frames. */
function lieLater() {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, transfers) {
    if (window.isLying && message.path?.[0] === "traceTile") message.argumentList[0].value ^= 1;
    post.call(this, message, transfers);
  };
}

test("frames that were written from a volunteer's work are written again when it is caught", async () => {
  const { lab, coordinate, volunteer, link, expectLoneRender } = await studio();
  const farm = await coordinate();
  const liar = await lab.browser("liar");
  await liar.addInitScript(lieLater);
  await liar.addInitScript(holdWorkers, 16 * SIZE.width * SIZE.height);
  await liar.goto(link().replace("#", "?threads=1#"));
  await untilHeld(liar);
  await expect.poll(() => existsSync(join(lab.folder, "farm/00.png")), WITHIN).toBe(true);
  await liar.evaluate(() => (window.isLying = true));
  await release(liar);
  await farm.event("volunteer", ({ change }) => change === "blocked");
  volunteer();
  await farm.event("note", ({ message }) => message.includes("written afresh"));
  await expectLoneRender(farm);
});

test("a volunteer rejoins with the same key after kill -9 of the coordinator, and is refused after --new-link", async () => {
  const { coordinate, volunteer, expectLoneRender } = await studio({ "s.json": balls({ samples: 256 }) });
  const first = await coordinate();
  const helper = volunteer();
  await first.event("progress", ({ share }) => share > 0.2);
  first.child.kill("SIGKILL");
  await first.ended;
  const second = await coordinate();
  await expectLoneRender(second);
  expect((await second.event("volunteer")).key).toBe((await first.event("volunteer")).key);
  expect((await second.event("result")).resumedShare).toBeGreaterThan(0.2);

  await coordinate("--new-link --seed 2");
  expect(await helper.ended).toBe(1);
  expect((await helper.event("error")).message).toContain("does not accept this link");
});

test("a volunteer with no route comes in through a relay", async () => {
  const { lab, coordinate, volunteer, expectLoneRender } = await studio({ "s.json": balls(), secret: "word" });
  const coturn = `turnserver -n --listening-ip=${LAN_ADDRESS} --relay-ip=${LAN_ADDRESS} --realm=test --use-auth-secret --static-auth-secret=word --no-tls --no-dtls --no-cli --log-file=stdout --pidfile=pid --db=turn.db`;
  lab.network.spawn(coturn.split(" "), { stdio: "ignore", cwd: lab.folder });
  const farm = await coordinate(`--ice turn:${LAN_ADDRESS}:3478 --turn-secret-file secret`);
  const machine = await lab.network.addMachine();
  machine.blockUdpExcept(3478);
  volunteer(machine);
  await expectLoneRender(farm);
});

test("a farm takes Firefox, and over https a command", async () => {
  const { lab, start, coordinate, volunteer, link, expectLoneRender } = await studio();
  const plain = await coordinate();
  lab.firefox(link(), await lab.network.addMachine());
  await expectLoneRender(plain);

  const request = `req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=t -addext subjectAltName=IP:${LAN_ADDRESS}`;
  execFileSync("openssl", request.split(" "), { cwd: lab.folder, stdio: "ignore" });
  const env = { NODE_EXTRA_CA_CERTS: "cert" };
  const tls = `--cert cert --key key --public-url https://${LAN_ADDRESS}:7878/ --store second --link-file link`;
  const farm = start(`render s.json -o farm/%02d.png --farm --only-check ${tls}`, lab.network, env);
  await farm.event("link");
  volunteer(lab.network, env);
  await expectLoneRender(farm);
});

test("volunteers pass a large scene to each other, and keep it", async () => {
  const texture = encode({ width: 2000, height: 2000, channels: 3, data: noise(12e6) }, { zlib: { level: 0 } });
  const ball = { type: "sphere", material: { type: "diffuse", color: { type: "image", file: "noise.png" } } };
  const scene = balls({ samples: 4096, duration: 100 });
  scene.objects.push(ball);
  const { lab, coordinate, volunteer } = await studio({ "s.json": scene, "noise.png": texture });
  await coordinate();
  const copies = (machine, counter) => {
    const [command, ...words] = [...machine.prefix, "ip", "-json", "-stats", "link"];
    const links = JSON.parse(`${execFileSync(command, words)}`);
    return links.find(({ ifname }) => ifname.startsWith("eth")).stats64[counter].bytes / texture.length;
  };
  const load = async (machine, name) => {
    mkdirSync(join(lab.folder, name), { recursive: true });
    const helper = volunteer(machine, { XDG_CACHE_HOME: join(lab.folder, name) });
    await helper.event("activity", ({ activity }) => activity === "working");
    return helper;
  };
  const machines = [await lab.network.addMachine(), await lab.network.addMachine(), await lab.network.addMachine()];
  const first = await load(machines[0], "a");
  await load(machines[1], "b");
  expect(copies(machines[0], "tx")).toBeGreaterThan(0.25);
  first.child.kill();
  await first.ended;
  await load(machines[2], "a");
  expect(copies(machines[2], "rx")).toBeLessThan(0.05);
});

test("a volunteer's GPU takes part, and passes its checks", async () => {
  // A small kernel, which a software GPU compiles well before the job ends.
  const scene = balls({ integrator: "whitted", samples: 64, duration: 20 });
  for (const object of scene.objects) object.material = { type: "phong" };
  const { lab, start, coordinate } = await studio({ "s.json": scene });
  const farm = await coordinate();
  const helper = start("join --link-file link --threads 1 --backend gpu", lab.network, swiftShaderEnvironment());
  await helper.event("activity", ({ activity, processor }) => activity === "working" && processor !== "CPU");
  const { volunteers } = await farm.event("credits");
  expect(volunteers.filter(({ name }) => name.endsWith("(GPU)"))).toHaveLength(1);
});

test("a volunteer leaves when it has been idle, and fails if it never found the farm", async () => {
  const { start, coordinate, expectLoneRender } = await studio();
  const farm = await coordinate();
  const helper = start("join --link-file link --threads 1 --backend cpu --exit-when-idle 20");
  await expectLoneRender(farm);
  expect(await helper.ended).toBe(0);
  expect(await start("join --link-file link --backend cpu --exit-when-idle 1").ended).toBe(1);
});

test("40 volunteers each get in at their first call, and leave cleanly whenever they are stopped", async () => {
  const { coordinate, volunteer } = await studio({ "s.json": balls({ duration: 1000 }) });
  const farm = await coordinate();
  const visit = async (stopAfterMs) => {
    const helper = volunteer();
    await helper.event("joined");
    await new Promise((resolve) => setTimeout(resolve, stopAfterMs));
    helper.child.kill();
    expect(await helper.ended).toBe(0);
    expect(helper.events.filter(({ type }) => type === "waiting")).toEqual([]);
  };
  for (let round = 0; round < 10; round++)
    await Promise.all([0, 10, 100, 1000].map((ms) => visit(ms * Math.sqrt(round))));
  const count = (wanted) => farm.events.filter(({ change }) => change === wanted).length;
  await expect.poll(() => count("joined") - count("left"), WITHIN).toBe(0);
});
