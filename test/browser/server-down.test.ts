import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { expectLoneRender, openCoordinator, openVolunteer, SMALL_JOB, testLab } from "../support/browser-job.ts";
import { APP, button, openFiles, untilProgress } from "../support/browser-lab.ts";
import { finishedPreview } from "../support/browser-preview.ts";

/** A JPEG's decoder is among the code that a worker loads only for a scene that needs it. */
const TEXTURED_JOB = {
  "balls.json": { ...SMALL_JOB["balls.json"], sky: { type: "image", file: "agate.jpg" } },
  "agate.jpg": readFileSync(new URL("../../examples/agate.jpg", import.meta.url)),
};

/** Runs in a page. */
const hasFetched = (names) => names.every((name) => performance.getEntriesByName(new URL(name, location).href).length);

test("an idle volunteer renders after the server stops, and one that lacks the code does once it is back", async () => {
  const lab = await testLab();
  const coordinator = await openCoordinator(lab, lab.url, { serviceWorkers: "block" });
  const volunteer = await openVolunteer(lab, coordinator);
  await volunteer.getByText("Connected, and waiting for a job").waitFor();
  await openFiles(coordinator, TEXTURED_JOB);
  await finishedPreview(coordinator);
  const workerFiles = JSON.parse(readFileSync(join(APP, "worker-files.json"), "utf8"));
  for (const page of [coordinator, volunteer]) await page.waitForFunction(hasFetched, workerFiles);
  await lab.stopServer();
  await button(coordinator, "Render").click();
  await untilProgress(coordinator, 100);
  await coordinator.getByText(/^Finished in/).waitFor();

  await (await volunteer.context().newCDPSession(volunteer)).send("Network.clearBrowserCache");
  await coordinator.getByRole("spinbutton", { name: "Samples" }).fill("2");
  await button(coordinator, "Render").click();
  await volunteer.getByText("This machine cannot render").waitFor();
  await lab.startServer();
  await untilProgress(coordinator, 100);
  await coordinator.reload();
  const scene = TEXTURED_JOB["balls.json"];
  await expectLoneRender(lab, coordinator, {
    ...TEXTURED_JOB,
    "balls.json": { ...scene, settings: { ...scene.settings, samples: 2 } },
  });
});
