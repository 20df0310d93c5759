"""Adaptive subdivision. Blender makes the surface smooth, and Tabfarm dices that for true displacement."""
import math

import bpy

# A Catmull-Clark surface gets as many levels as stay within these.
MAX_LEVELS, MAX_FACES = 5, 100_000


def adaptive_modifier(obj, scene):
    """Cycles honours only the last modifier, and before Blender 5 only with its experimental features."""
    modifier = obj.modifiers[-1] if obj.type == "MESH" and obj.modifiers else None
    if not modifier or modifier.type != "SUBSURF" or not modifier.show_render:
        return None
    if hasattr(modifier, "use_adaptive_subdivision"):
        return modifier if modifier.use_adaptive_subdivision else None
    return modifier if scene.cycles.feature_set == "EXPERIMENTAL" and obj.cycles.use_adaptive_subdivision else None


def refine_adaptive_surfaces(scene, objects):
    modifiers = {obj: modifier for obj in objects if (modifier := adaptive_modifier(obj, scene))}
    # The viewport then shows the faces that go into each.
    for modifier in modifiers.values():
        modifier.show_viewport = False
    for obj, modifier in modifiers.items():
        faces = len(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons)
        levels = int(math.log(MAX_FACES / max(1, faces), 4))
        modifier.render_levels = max(1, min(MAX_LEVELS, scene.cycles.max_subdivisions, levels))


def dicing_of(obj, scene):
    """None for an object that has no adaptive subdivision."""
    modifier, cycles = adaptive_modifier(obj, scene), scene.cycles
    if not modifier:
        return None
    if getattr(modifier, "adaptive_space", "PIXEL") == "OBJECT":
        return {"length": max(1e-6, modifier.adaptive_object_edge_length * cycles.dicing_rate)}
    pixels = modifier.adaptive_pixel_size if hasattr(modifier, "adaptive_pixel_size") else obj.cycles.dicing_rate
    return {"pixels": max(0.1, pixels * cycles.dicing_rate), "offscreen": max(1, cycles.offscreen_dicing_scale)}
