"""Subsurface scattering, by each of Blender's methods."""
import bpy
from bsdfs import BLUE, GOLD, RED, WHITE, balls, principled, under_sun
from graphs import node, paint


def scattering(falloff, color, scale, **inputs):
    values = {"Color": color, "Scale": scale, "Radius": (1, 0.4, 0.2), **inputs}
    return lambda tree: node(tree, "SubsurfaceScattering", values, falloff=falloff)


def skin(method, color, scale, **inputs):
    inputs = {"Subsurface_Weight": 1, "Subsurface_Scale": scale, **inputs}
    return principled(color, 0.4, {"subsurface_method": method}, **inputs)


def finely(build):
    def fine(scene):
        build(scene)
        scene.cycles.samples = 1024
    return fine


def lit_from_behind(scene):
    """Thin slabs, an open sheet, and a slab with another object inside it."""
    balls(lit=lambda: None)(scene)
    bpy.ops.object.light_add(type="SUN", rotation=(2.8, 0, 0))
    bpy.context.object.data.energy = 3
    methods = ["RANDOM_WALK", "BURLEY", "RANDOM_WALK_SKIN", "RANDOM_WALK_LEGACY", "RANDOM_WALK"]
    for place, method in enumerate(methods):
        bpy.ops.mesh.primitive_cube_add(location=(2 * (place % 3) - 2, 1 - 2 * (place // 3), 0), scale=(0.9, 0.9, 0.05))
        paint(scattering(method, GOLD, 0.1 if method == "RANDOM_WALK" else 1))
    bpy.ops.mesh.primitive_cube_add(location=(0, -1, 0), scale=(0.6, 0.6, 0.02))
    bpy.ops.mesh.primitive_plane_add(size=1.8, location=(2, -1, 0), rotation=(1, 0, 0))
    paint(scattering("BURLEY", WHITE, 1))


def scenes():
    yield "the Subsurface Scattering node", finely(balls(
        scattering("RANDOM_WALK", GOLD, 0.3),
        scattering("RANDOM_WALK", BLUE, 0.2, Anisotropy=0.6, Roughness=0.2),
        scattering("BURLEY", GOLD, 1),
        scattering("RANDOM_WALK_SKIN", RED, 0.5, Anisotropy=0.8),
        scattering("RANDOM_WALK_LEGACY", GOLD, 2, Anisotropy=0.3),
        scattering("RANDOM_WALK", GOLD, 0.2, Radius=(1, 0, 0.3), Anisotropy=-0.5),
        lit=under_sun,
    ))
    yield "Principled", finely(balls(
        skin("RANDOM_WALK", GOLD, 0.3),
        skin("RANDOM_WALK", BLUE, 0.02, Subsurface_Weight=0.5),
        skin("BURLEY", RED, 2),
        skin("RANDOM_WALK_SKIN", GOLD, 0.2, Subsurface_IOR=1.6),
        skin("RANDOM_WALK_LEGACY", BLUE, 3, Coat_Weight=1),
        skin("RANDOM_WALK", RED, 1, Subsurface_Anisotropy=0.5),
    ))
    yield "light passes through slabs", finely(lit_from_behind)
