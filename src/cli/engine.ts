/** About five times V8's own. */
const BYTECODES_BEFORE_OPTIMISING = 350_000;

/**
 * Recording a kernel runs much code that is never run again. Node 20 optimises it all the same, on cores that tracing
 * needs, which takes a quarter of a small render's CPU time. Later versions have no such flag. Call this once modules have
 * loaded, since changing a flag makes Node compile its own ones afresh.
 */
export function optimiseLater(): void {
  if (!process.versions.node.startsWith("20.")) return;
  process.getBuiltinModule("node:v8").setFlagsFromString(`--interrupt-budget=${BYTECODES_BEFORE_OPTIMISING}`);
}
