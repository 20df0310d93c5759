/** The tasks of the busiest page's main thread, in milliseconds. */
function tasksIn(trace: Buffer) {
  const { traceEvents } = JSON.parse(`${trace}`);
  const mains = traceEvents.filter(({ name, args }) => name === "thread_name" && args.name === "CrRendererMain");
  const tasksOf = (main) =>
    traceEvents
      .filter(({ name, pid, tid, dur }) => name === "RunTask" && pid === main.pid && tid === main.tid && dur)
      .map(({ dur, tdur = 0 }) => ({ wall: dur / 1000, cpu: tdur / 1000 }));
  return mains.map(tasksOf).sort((a, b) => b.length - a.length)[0];
}

/** Traces the page until the function that it gives is called. */
export async function watchTasks(page) {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  return async () => tasksIn(await browser.stopTracing());
}
