import { describe } from "vitest";
import { testAddOn } from "../../support/add-on-suite.ts";
import { lacksBlender } from "../../support/blender.ts";

describe.skipIf(lacksBlender())("the Blender add-on", () => testAddOn("blender"));
