import { describe } from "vitest";
import { testAddOn } from "../../support/add-on-suite.ts";
import { lacksBlender } from "../../support/blender.ts";
import { testCompositing } from "../../support/compositing-suite.ts";

describe.skipIf(lacksBlender())("the Blender add-on", () => testAddOn("blender"));

describe.skipIf(lacksBlender())("compositing", () => testCompositing("blender"));
