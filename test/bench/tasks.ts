import { atMost } from "./report.ts";

/** Browsers report only tasks that take longer. */
const LONG_MS = 50;

/** Watches the page's main thread, and gives a function that tells of the longest task since it was last called. */
export async function watchTasks(page) {
  await page.evaluate(`window.longTasks = [];
    new PerformanceObserver((list) => longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({ type: "longtask" })`);
  return async () => {
    const tasks = await page.evaluate("longTasks.splice(0)");
    // One that is long on purpose shows that they would have been seen.
    await page.evaluate(
      `setTimeout(() => { for (const end = performance.now() + ${2 * LONG_MS}; performance.now() < end; ); })`,
    );
    await page.waitForFunction(() => window.longTasks.splice(0).length > 0);
    const longest = Math.max(0, ...tasks);
    const took = tasks.length > 0 ? `${longest.toFixed(0)} ms` : `under ${LONG_MS} ms`;
    return `the main thread's longest task took ${took} ${atMost(longest, 100, " ms")}; ${tasks.length} were over ${LONG_MS} ms`;
  };
}
