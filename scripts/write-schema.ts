import { writeFileSync } from "node:fs";
import { sceneJsonSchema } from "./json-schema.ts";

writeFileSync(
  new URL("../public/scene.schema.json", import.meta.url),
  JSON.stringify(sceneJsonSchema(), null, 1) + "\n",
);
