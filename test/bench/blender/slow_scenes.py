"""Saves the four scenes of `npm run bench -- slow` in a folder. Each has Cycles' default settings but for those named."""
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[2] / "unit/cycles/scenes"))
from bsdfs import bsdf, even_sky, panel  # noqa: E402
from graphs import matte, node, paint  # noqa: E402
from lamps import lamp, output  # noqa: E402
from volumes import fill, volume  # noqa: E402

WHITE = (1, 1, 1)


def stage(sky):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.object.camera_add(location=(0, -5, 2), rotation=(1.33, 0, 0))
    scene = bpy.context.scene
    scene.camera, scene.render.engine, scene.frame_end = bpy.context.object, "CYCLES", 1
    even_sky(sky)
    panel(30, (0, 0, 0), (0, 0, 0), lambda tree: matte(tree, (0.4, 0.4, 0.4, 1)))
    return scene


def monkey():
    bpy.ops.mesh.primitive_monkey_add(location=(0, 0, 0.9), rotation=(0, 0, 0.4))
    bpy.ops.object.shade_smooth()
    bpy.context.object.modifiers.new("smooth", "SUBSURF")


def fog():
    """Spot lamps shine through slats."""
    scene = stage(0)
    fill(volume("Scatter", Density=0.06, Anisotropy=0.4), scene.world)
    monkey()
    for place in range(7):
        panel(0.3, (0.5 * place - 1.5, 0.4, 2.4), (0, 0, 0), lambda tree: matte(tree, (0.5, 0.5, 0.5, 1)))
    lamp("SPOT", (1, 0.8, 0.6), (-1, 1, 4), (-0.2, -0.3, 0), energy=1500, shadow_soft_size=0.03)
    lamp("SPOT", (0.5, 0.7, 1), (2.5, 0, 3), (0, 0.8, 0), energy=500, shadow_soft_size=0.1)


def smoke():
    """A billowing ball, with four bounces inside it."""
    def density(tree):
        place = output(tree, "TexCoord", "Object")
        radius = node(tree, "VectorMath", {0: place}, operation="LENGTH").node.outputs["Value"]
        billows = node(tree, "TexNoise", {"Vector": place, "Scale": 2.5, "Detail": 3})
        return node(tree, "MapRange", {0: node(tree, "Math", {0: radius, 1: billows}), 1: 1.1, 2: 1.3, 3: 8, 4: 0})
    stage(0.3).cycles.volume_bounces = 4
    lamp("SUN", WHITE, (0, 0, 5), (0.5, -0.8, 0), energy=3)
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 1.05))
    fill(volume("Principled", Color=(0.8, 0.8, 0.8, 1), Density=density, Anisotropy=0.3))


def subsurface():
    stage(0.2)
    lamp("AREA", WHITE, (2, 1.5, 3), (-0.6, 0.6, 0), energy=250, size=1.5)
    monkey()
    paint(bsdf("Principled", Base_Color=(0.85, 0.6, 0.45, 1), Subsurface_Weight=1, Subsurface_Scale=0.15))


def fur():
    """100,000 strands of Principled Hair."""
    stage(0.4)
    lamp("SUN", WHITE, (0, 0, 5), (0.5, -0.8, 0), energy=3)
    monkey()
    paint(bsdf("HairPrincipled", {"parametrization": "MELANIN"}, Melanin=0.4))
    settings = bpy.context.object.modifiers.new("fur", "PARTICLE_SYSTEM").particle_system.settings
    settings.type, settings.count, settings.hair_length, settings.radius_scale = "HAIR", 2000, 0.2, 0.003
    settings.child_type, settings.rendered_child_count, settings.roughness_2 = "INTERPOLATED", 50, 0.02


for make in fog, smoke, subsurface, fur:
    make()
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(sys.argv[-1]) / f"{make.__name__}.blend"))
