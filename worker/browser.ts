import { serveTracer } from "./service.ts";

serveTracer();
