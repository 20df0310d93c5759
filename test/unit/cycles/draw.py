"""Makes the fixtures of small lit scenes: each one's export, and the light that Cycles finds in blocks of its picture.

    ../shared/peers/blender5 -b --factory-startup -P test/unit/cycles/draw.py -- GROUP[:SCENE]...

A group is a file in scenes/ with a function `scenes()`, which yields a name and a function for each scene. That
function takes an empty scene that has a camera, and fills it. It may return a function, which changes the scene
before the export.
"""
import base64
import gzip
import importlib
import json
import sys
import tempfile
from pathlib import Path

import bpy
import numpy

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path += [str(HERE / "../../../blender"), str(HERE / "scenes")]
from tabfarm_export import baking  # noqa: E402

WIDTH, HEIGHT, SAMPLES, BLOCK = 48, 32, 128, 8


def empty_scene():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.object.camera_add(location=(0, -6, 3), rotation=(1.15, 0, 0))
    scene = bpy.context.scene
    scene.camera, scene.frame_end = bpy.context.object, scene.frame_start
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", WIDTH, HEIGHT
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.use_adaptive_sampling = SAMPLES, False, False
    scene.view_settings.view_transform = "Standard"
    return scene


def block_means(scene, seed, path):
    scene.cycles.seed, scene.render.filepath, scene.render.image_settings.file_format = seed, str(path), "OPEN_EXR"
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(str(path))
    width, height = image.size
    pixels = numpy.array(image.pixels).reshape(height, width, 4)[::-1]
    bpy.data.images.remove(image)
    return pixels.reshape(height // BLOCK, BLOCK, width // BLOCK, BLOCK, 4).mean((1, 3)).round(5).ravel().tolist()


def fixture_of(build):
    scene = empty_scene()
    before_export = build(scene)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        means = [block_means(scene, seed, folder / "cycles.exr") for seed in (1, 2)]
        if before_export:
            before_export()
        request = {"viewLayer": bpy.context.view_layer.name, "unsavedImages": []}
        (folder / "request.json").write_text(json.dumps(request))
        baking.export(folder)
        return {"block": BLOCK, "means": means, "glb": base64.b64encode((folder / "scene.glb").read_bytes()).decode()}


for argument in sys.argv[sys.argv.index("--") + 1:]:
    group, _, only = argument.partition(":")
    path = HERE / "scenes" / f"{group}.json.gz"
    fixtures = json.loads(gzip.decompress(path.read_bytes())) if only else {}
    for name, build in importlib.import_module(group).scenes():
        if only in ("", name):
            fixtures[name] = fixture_of(build)
    path.write_bytes(gzip.compress(json.dumps(fixtures).encode(), mtime=0))
