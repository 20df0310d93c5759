// Each folder here holds what one release stored. capture.ts made it, and it never changes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const RELEASES = readdirSync(import.meta.dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => {
    const path = (file) => join(import.meta.dirname, name, file);
    const read = (file) => readFileSync(path(file));
    return { name, path, read, facts: JSON.parse(read("facts.json")) };
  });
