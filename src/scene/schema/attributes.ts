import * as v from "valibot";
import { MAX_ATTRIBUTES } from "../geometry/mesh.ts";
import { MAX_NAME_BYTES } from "../geometry/words.ts";
import { animated, described, number, oneOf } from "./values.ts";

export const attributeName = v.pipe(
  v.string(),
  v.maxLength(MAX_NAME_BYTES, `a name has at most ${MAX_NAME_BYTES} characters`),
);

const WIDTH = "must be a number, or a list of two to four";
const list = v.pipe(v.array(number), v.minLength(2, WIDTH), v.maxLength(4, WIDTH));

export const attributeValue = oneOf([number, list], (input) => Number(Array.isArray(input)));

export const attributes = described(
  "Named values for shader graphs to read. A group's are its children's defaults.",
  v.pipe(
    v.record(attributeName, animated(attributeValue)),
    v.check((all) => Object.keys(all).length <= MAX_ATTRIBUTES, `the limit is ${MAX_ATTRIBUTES} attributes`),
  ),
);
