"""Renders one scene several times with Cycles. ../cycles.ts writes the job and reads the results.

    blender -b --factory-startup -P driver.py -- JOB.json

Each render prints its CPU seconds, and leaves its linear light in a file of RGB floats, top row first.
"""
import json
import math
import os
import sys
import time

import bpy
import numpy
from mathutils import Euler, Matrix, Vector

sys.dont_write_bytecode = True
sys.path.append(os.path.dirname(__file__))
import fair

Z_TO_Y = Matrix.Rotation(-math.pi / 2, 4, "X")
# The only physical material in these scenes is a black one that glows.
SHADERS = {
    "diffuse": "ShaderNodeBsdfDiffuse",
    "metal": "ShaderNodeBsdfGlossy",
    "glass": "ShaderNodeBsdfGlass",
    "physical": "ShaderNodeEmission",
}


def new_shader(look):
    material = fair.new_material(look["type"])
    tree = material.node_tree
    shader = tree.nodes.new(SHADERS[look["type"]])
    shader.inputs["Color"].default_value = [*look.get("emission", look["color"]), 1]
    for name, value in ("Roughness", 0), ("IOR", look.get("ior")), ("Strength", look.get("emissionStrength")):
        if name in shader.inputs:
            shader.inputs[name].default_value = value
    tree.links.new(shader.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    return material


def add_shape(shape):
    if shape["type"] == "sphere":
        bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=32)
        bpy.ops.object.shade_smooth()
    elif shape["type"] == "box":
        bpy.ops.mesh.primitive_cube_add(size=1)
    elif shape["type"] == "cylinder":
        bpy.ops.mesh.primitive_cylinder_add(vertices=64, depth=1)
        bpy.context.object.data.transform(Z_TO_Y @ Matrix.Translation([0, 0, 0.5]))
    else:
        bpy.ops.mesh.primitive_plane_add(size=1)
        bpy.context.object.data.transform(Z_TO_Y)
    scale = shape["scale"] if isinstance(shape["scale"], list) else [shape["scale"]] * 3
    rotation = Euler(map(math.radians, shape.get("rotate", [0, 0, 0])))
    bpy.context.object.matrix_world = Matrix.LocRotScale(Vector(shape["translate"]), rotation, Vector(scale))
    bpy.context.object.data.materials.append(new_shader(shape["material"]))


def facing(direction):
    """Turns a camera or a lamp, in a world whose up is Y."""
    upright = (Z_TO_Y.inverted() @ Vector(direction)).to_track_quat("-Z", "Y")
    return (Z_TO_Y.to_quaternion() @ upright).to_euler()


def add_background(scene):
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    return scene.world.node_tree.nodes["Background"].inputs["Color"]


def load_document(scene, document):
    """A scene document of plain shapes under an even sky and suns."""
    for shape in document["objects"]:
        add_shape(shape)
    for sun in document["lights"]:
        bpy.ops.object.light_add(type="SUN", rotation=facing(sun["direction"]))
        bpy.context.object.data.energy = math.pi * sun["intensity"]
        bpy.context.object.data.angle = math.radians(sun["spread"])
    position, target = (Vector(document["camera"][name]) for name in ("position", "target"))
    bpy.ops.object.camera_add(location=position, rotation=facing(target - position))
    scene.camera = bpy.context.object
    scene.camera.data.sensor_fit = "VERTICAL"
    scene.camera.data.angle = math.radians(document["camera"]["fov"])
    add_background(scene).default_value = [*document["sky"], 1]


def load_model(scene, model):
    """A glTF file with one camera, at its first frame."""
    bpy.ops.import_scene.gltf(filepath=model["file"])
    for name in model["lambertian"]:
        fair.make_lambertian(bpy.data.materials[name])
    (scene.camera,) = (thing for thing in scene.objects if thing.type == "CAMERA")
    scene.frame_set(0)
    if "environment" in model:
        color = add_background(scene)
        picture = scene.world.node_tree.nodes.new("ShaderNodeTexEnvironment")
        picture.image = bpy.data.images.load(model["environment"])
        scene.world.node_tree.links.new(picture.outputs["Color"], color)


def save_light(path):
    # Python can read a render's pixels only once they have been through a file.
    bpy.data.images["Render Result"].save_render(f"{path}.exr")
    image = bpy.data.images.load(f"{path}.exr")
    width, height = image.size
    numpy.array(image.pixels, "float32").reshape(height, width, 4)[::-1, :, :3].tofile(path)
    bpy.data.images.remove(image)
    os.remove(f"{path}.exr")


with open(sys.argv[-1]) as file:
    job = json.load(file)

scene = fair.empty_scene()
if "model" in job:
    load_model(scene, job["model"])
else:
    load_document(scene, job["document"])
fair.configure(scene, *(job["settings"][name] for name in ("width", "height", "bounces")))
scene.render.image_settings.file_format = "OPEN_EXR"
# Cycles then keeps its BVH, textures and light tables from one render to the next.
scene.render.use_persistent_data = True

for render in job["renders"]:
    scene.cycles.samples, scene.cycles.seed = render["samples"], render["seed"]
    started = time.process_time()
    bpy.ops.render.render()
    print(f"cpu-seconds {time.process_time() - started:.4f}", flush=True)
    save_light(render["file"])
