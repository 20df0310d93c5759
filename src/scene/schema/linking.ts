// Light linking: objects join named groups, and a light has rules over those names.
import * as v from "valibot";
import { LIMITS } from "../limits.ts";
import { described } from "./values.ts";

export const linkGroups = v.pipe(
  v.array(v.string()),
  v.maxLength(LIMITS.linkGroups, `the limit is ${LIMITS.linkGroups} groups`),
);

const linkRule = v.strictObject({
  include: v.optional(described("Only objects in one of these groups count. Without it, all do.", linkGroups)),
  exclude: v.optional(described("Objects in any of these groups never count.", linkGroups)),
});

/** The keys of a lamp, and those in the `visibility` of an object that glows. */
export const linkRules = {
  receivers: v.optional(described("The objects that its light falls on.", linkRule)),
  blockers: v.optional(described("The objects that cast shadows in its light.", linkRule)),
};

export type LinkRule = v.InferOutput<typeof linkRule>;
export type LinkRules = Partial<Record<keyof typeof linkRules, LinkRule>>;

export const isLinked = ({ include, exclude }: LinkRule, groups: ReadonlySet<string>): boolean =>
  (include?.some((name) => groups.has(name)) ?? true) && !exclude?.some((name) => groups.has(name));

/** The JSON of each different rule. */
export const distinctRules = (emitters: LinkRules[]): string[] => [
  ...new Set(
    emitters.flatMap(({ receivers, blockers }) =>
      [receivers, blockers].flatMap((rule) => (rule ? JSON.stringify(rule) : [])),
    ),
  ),
];
