import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PAGES, ROOT, textOf } from "./pages.ts";

const anchorsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const links = [
    ...textOf(page)
      .replace(/```.*?```|`[^`]*`/gs, "")
      .matchAll(/\]\((?!https:)([^)]+)\)/g),
  ];
  const isBroken = ([, link]) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  };
  expect(links.filter(isBroken).map(([, link]) => link)).toEqual([]);
});

test("the README leads to every page", () => {
  expect(PAGES.slice(1).filter((page) => !textOf("README.md").includes(`(${page})`))).toEqual([]);
});
