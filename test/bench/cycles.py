"""Renders a scene document of plain diffuse shapes with Cycles on one thread, and prints the CPU seconds of its samples.

    blender -b --factory-startup -P cycles.py -- SCENE.json OUT.png ROUNDS
"""
import json
import math
import sys
import time

import bpy
from mathutils import Euler, Matrix, Vector

path, out, rounds = sys.argv[sys.argv.index("--") + 1 :]
with open(path) as file:
    document = json.load(file)
settings = document["settings"]

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene

for shape in document["objects"]:
    if shape["type"] == "sphere":
        bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=32)
        bpy.ops.object.shade_smooth()
    elif shape["type"] == "box":
        bpy.ops.mesh.primitive_cube_add(size=1)
    else:
        bpy.ops.mesh.primitive_plane_add(size=1)
        bpy.context.object.data.transform(Matrix.Rotation(-math.pi / 2, 4, "X"))
    scale = shape["scale"] if isinstance(shape["scale"], list) else [shape["scale"]] * 3
    rotation = Euler(map(math.radians, shape.get("rotate", [0, 0, 0])))
    bpy.context.object.matrix_world = Matrix.LocRotScale(Vector(shape["translate"]), rotation, Vector(scale))
    material = bpy.data.materials.new("diffuse")
    material.use_nodes = True
    lambert = material.node_tree.nodes.new("ShaderNodeBsdfDiffuse")
    lambert.inputs["Color"].default_value = [*shape["material"]["color"], 1]
    material.node_tree.links.new(lambert.outputs[0], material.node_tree.nodes["Material Output"].inputs["Surface"])
    bpy.context.object.data.materials.append(material)

# An unturned Blender camera looks along -Z with Y up, as the benchmark's does.
bpy.ops.object.camera_add(location=document["camera"]["position"], rotation=[0, 0, 0])
scene.camera = bpy.context.object
scene.camera.data.angle = math.radians(document["camera"]["fov"])

scene.world = bpy.data.worlds.new("sky")
scene.world.use_nodes = True
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = [*document["sky"], 1]

scene.view_settings.view_transform = "Standard"
render, cycles = scene.render, scene.cycles
render.engine, render.threads_mode, render.threads, render.dither_intensity = "CYCLES", "FIXED", 1, 0
render.resolution_x, render.resolution_y = settings["width"], settings["height"]
# Cycles lets a path bounce once more than this before it must end on a light.
cycles.max_bounces = cycles.diffuse_bounces = settings["bounces"] - 1
cycles.pixel_filter_type, cycles.sample_clamp_indirect = "BOX", 0
cycles.use_adaptive_sampling = cycles.use_denoising = False


def seconds_for(samples):
    cycles.samples = samples
    started = time.process_time()
    bpy.ops.render.render()
    return time.process_time() - started


# The difference from a one-sample render leaves out all of Cycles' setting up.
set_up = min(seconds_for(1) for _ in range(int(rounds)))
whole = min(seconds_for(settings["samples"] + 1) for _ in range(int(rounds)))
bpy.data.images["Render Result"].save_render(out)
print(f"cpu-seconds {whole - set_up:.3f}")
