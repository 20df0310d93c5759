import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, type BrowserContext, type Page } from "playwright-core";
import { findChromium, QUIET_FLAGS } from "./browser.ts";
import { makeNetwork, type TestNetwork } from "./browser-network.ts";

export const TABFARM = fileURLToPath(new URL("../../dist/cli/tabfarm.js", import.meta.url));
const PATIENCE_MS = 150_000;

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/** The built server and any number of separate Chromium processes, on a network that reaches nothing else. */
export class Lab {
  readonly folder = mkdtempSync(join(tmpdir(), "tabfarm-lab-"));
  /** Uncaught errors in any page, and requests to any host but the server. */
  readonly faults: string[] = [];
  url = "";
  #server;
  #executable = findChromium();
  #browsers = new Set<BrowserContext>();

  static async start(): Promise<Lab> {
    const lab = new Lab(await makeNetwork());
    await lab.startServer();
    return lab;
  }

  constructor(readonly network: TestNetwork) {
    if (network.prefix.length === 0) return;
    const command = [...network.prefix, this.#executable].map(quoted).join(" ");
    this.#executable = join(this.folder, "chromium");
    writeFileSync(this.#executable, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  }

  /** On the same port as before, if there was one. */
  async startServer(): Promise<void> {
    const { prefix, serverArguments } = this.network;
    const port = this.url ? new URL(this.url).port : "0";
    const [command, ...rest] = [...prefix, process.execPath, TABFARM, "serve", "--port", port, ...serverArguments];
    this.#server = spawn(command, rest, { stdio: ["ignore", "pipe", "inherit"] });
    const [printed] = await Promise.race([once(this.#server.stdout, "data"), once(this.#server, "exit")]);
    this.url = /http:\S+/.exec(`${printed}`)?.[0] ?? "";
    if (!this.url) throw new Error("The server did not start.");
  }

  async stopServer(): Promise<void> {
    if (this.#server.kill("SIGKILL")) await once(this.#server, "exit");
  }

  /** Starts a browser. A profile that was used before keeps what it stored. */
  async browser(profile: string, options = {}): Promise<Page> {
    const context = await chromium.launchPersistentContext(join(this.folder, profile), {
      executablePath: this.#executable,
      args: [...QUIET_FLAGS, ...this.network.browserFlags],
      // Without it Chromium leaves loopback out of its ICE candidates.
      permissions: this.network.hasLan ? [] : ["microphone"],
      ...options,
    });
    this.#browsers.add(context);
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (error) => this.faults.push(`${profile}: ${error.error().stack}`));
    context.on("request", (request) => {
      const { protocol, port } = new URL(request.url());
      if (protocol.startsWith("http") && port !== new URL(this.url).port) this.faults.push(`fetched ${request.url()}`);
    });
    return context.pages()[0];
  }

  /** `kill -9` of every process of the page's browser. */
  async kill(page: Page): Promise<void> {
    const context = page.context();
    const session = await context.browser()!.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const closed = context.waitForEvent("close");
    for (const { id } of processInfo) {
      try {
        process.kill(id, "SIGKILL");
      } catch (error) {
        // A helper process can end by itself as soon as its parent has.
        if (error.code !== "ESRCH") throw error;
      }
    }
    await closed;
    this.#browsers.delete(context);
  }

  async closeBrowsers(): Promise<void> {
    await Promise.all([...this.#browsers].map((context) => context.close()));
    this.#browsers.clear();
  }

  async close(): Promise<void> {
    await this.closeBrowsers();
    await this.stopServer();
    this.network.close();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const volunteerRows = (page: Page) => page.getByRole("table", { name: "Volunteers" }).locator("tbody tr");
export const renderHere = (page: Page) => page.getByRole("checkbox", { name: "Render on this machine" });

export async function farmLink(page: Page, threads?: number): Promise<string> {
  const link = await page.getByRole("textbox", { name: "Farm link" }).inputValue();
  return threads ? link.replace("#", `?threads=${threads}#`) : link;
}

/** Takes text, bytes or JSON. */
export const bytesOf = (content) =>
  Buffer.from(typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content));

export function openFiles(page: Page, files: Record<string, unknown>): Promise<void> {
  return page
    .getByLabel("Open scene")
    .setInputFiles(Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: bytesOf(content) })));
}

export const progress = async (page: Page): Promise<number> =>
  Number(await page.getByRole("progressbar", { name: "Job progress" }).getAttribute("aria-valuenow"));

export async function untilProgress(page: Page, percent: number): Promise<void> {
  const reached = (least) => Number(document.querySelector("[role=progressbar]")?.ariaValueNow) >= least;
  await page.waitForFunction(reached, percent, { polling: 50 });
}

export async function download(page: Page, name: string): Promise<Buffer> {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await file.path());
}
