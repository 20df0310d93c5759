import { readFileSync } from "node:fs";
import { sum } from "../support/light-pictures.ts";

/** The CPU time of all the browser's processes so far, and the peak memory of the page's, which holds its workers too. */
export async function browserUsage(page) {
  const session = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const peakOf = ({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1] / 1024;
  return {
    seconds: sum(processInfo.map(({ cpuTime }) => cpuTime)),
    megabytes: Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peakOf)),
  };
}
