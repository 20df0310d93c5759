export type { Line, PixelAccount, Question, SampleAccount, SeenLine } from "./explainer.ts";
export type { RayKind, TracedRay } from "./rays.ts";
export type { ExplainService } from "./service.ts";
export { colorOfLight } from "./swatch.ts";
