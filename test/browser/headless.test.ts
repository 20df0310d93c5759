import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectLoneRender, openCoordinator, SMALL_JOB_PIXELS, startJob, testLab } from "../support/browser-job.ts";
import { farmLink, volunteerRows } from "../support/browser-lab.ts";
import { startCommand } from "../support/command-farm.ts";

test("a command volunteer does a page's job, comes back after a reload, and leaves on SIGTERM", async () => {
  const lab = await testLab();
  const page = await openCoordinator(lab);
  writeFileSync(join(lab.folder, "link"), `\ufeff${await farmLink(page)}\r\n`);
  const words = ["join", "--link-file", "link", "--threads", "1", "--backend", "cpu", "--name", "rack 1"];
  const volunteer = startCommand(lab.network, lab.folder, words);
  await volunteer.event("joined");
  await page.reload();
  await startJob(page);
  await expectLoneRender(lab, page);
  await volunteerRows(page).filter({ hasText: "rack 1" }).waitFor();
  volunteer.child.kill("SIGTERM");
  expect(await volunteer.ended).toBe(0);
  expect(volunteer.events.filter(({ type }) => type === "joined")).toHaveLength(2);
  expect((await volunteer.event("left")).pixels).toBeGreaterThanOrEqual(SMALL_JOB_PIXELS);
});
