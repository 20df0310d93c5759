import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { percentMatching } from "../support/pictures.ts";
import { corpus, draw, open, reference, tableAt } from "./support.ts";

const settings = { width: 320, height: 160 };
const images = readdirSync(corpus("minirt/img")).map((name) => corpus("minirt/img", name));

describe("miniRT's own scenes match its pictures", () => {
  test.each(tableAt("minirt/thresholds.tsv"))("%s in %s%% of pixels", async (name, leastPercent) => {
    const { scene, dialect } = await open([corpus("minirt", name), ...images], { settings });
    const stem = name.slice(0, -3);
    expect(dialect).toBe("original");
    const picture = await draw(scene, { name: stem });
    expect(percentMatching(picture, await reference("minirt", `${stem}.png`))).toBeGreaterThanOrEqual(
      Number(leastPercent),
    );
  });
});

describe("files that miniRT refuses", () => {
  const rows = tableAt("minirt/invalid/expected.tsv");
  const isItsOwnBug = ([, , cause]) => /^(overlap|name):/.test(cause);

  test.each(rows.filter((row) => !isItsOwnBug(row)))("%s is refused at line %s (%s)", async (name, line) => {
    const path = corpus("minirt/invalid", name);
    const place = line === "0" ? `${path}: ` : `${path}:${line}: `;
    const message = await open([path, ...images]).then(
      () => "opened",
      (error) => error.message,
    );
    expect(message.slice(0, place.length)).toBe(place);
  });

  test.each(rows.filter(isItsOwnBug))("%s opens", async (name) => {
    const { scene } = await open([corpus("minirt/invalid", name), ...images], { settings });
    expect(scene.document.objects).not.toEqual([]);
  });
});

describe("other students' scenes", () => {
  const names = readdirSync(corpus("minirt-wild"));

  test.each(names.filter((name) => name.endsWith(".rt")))("%s opens and shows something", async (name) => {
    const { scene, dialect, warnings } = await open([corpus("minirt-wild", name)], { settings });
    expect(dialect === "2020").toBe(name.startsWith("2020"));
    expect(warnings).toEqual([]);
    const { rgba } = await draw(scene, { name: name.slice(0, -3) });
    expect(rgba.some((byte, at) => at % 4 !== 3 && byte > 0)).toBe(true);
  });

  test.each(names.filter((name) => name.endsWith(".png")))("%s is matched", async (name) => {
    const { scene } = await open([corpus("minirt-wild", name.replace(".png", ".rt"))], { settings });
    expect(percentMatching(await draw(scene), await reference("minirt-wild", name))).toBeGreaterThanOrEqual(99);
  });
});
