"""Voxel grids. Debian builds Cycles without them, so it draws a box with the formula that the grids sample."""
import tempfile

import bpy
import numpy
import openvdb
from bsdfs import BLUE
from graphs import node
from lamps import lamp, output
from volumes import fill, stage, volume

PLACES = ((-1.3, 0, 0.4), 1), ((1.1, 0, 0.5), 1.3)
# Each field is a cone around a point, with a radius.
FIELDS = {"density": ((0.2, -0.1, 0.1), 0.7), "temperature": ((0.3, 0, -0.1), 0.4)}
VOXEL = 0.04


def field(name, peak):
    def socket(tree):
        middle, radius = FIELDS[name]
        offset = node(tree, "VectorMath", {0: output(tree, "TexCoord", "Object"), 1: middle}, operation="DISTANCE")
        return node(tree, "MapRange", {0: offset.node.outputs["Value"], 1: 0, 2: radius, 3: peak, 4: 0})
    return socket


def write_grids():
    places = numpy.mgrid[-20:25, -22:19, -18:23].transpose(1, 2, 3, 0) * VOXEL
    grids = []
    for name, (middle, radius) in FIELDS.items():
        grid = openvdb.FloatGrid()
        values = (1 - numpy.linalg.norm(places - middle, axis=3) / radius).clip(0)
        grid.copyFromArray(values.astype("f"), (-20, -22, -18))
        grid.name, grid.transform = name, openvdb.createLinearTransform(voxelSize=VOXEL)
        grids.append(grid)
    path = f"{tempfile.mkdtemp()}/puff.vdb"
    openvdb.write(path, grids)
    return path


def from_vdb(scene):
    """The first has no material. The second's is measured in its own space, so its scale thins it."""
    stage(scene, bounces=1)
    lamp("SUN", (1, 1, 1), (0, 0, 5), (0.5, -0.8, 0), energy=3)

    def place_each(add, shaders):
        for (location, scale), shader in zip(PLACES, shaders):
            add(location=location, rotation=(0, 0, 0.4))
            bpy.context.object.scale = [scale] * 3
            if shader:
                fill(shader)

    def glow(strength):
        return {"Color": BLUE, "Emission_Strength": strength, "Emission_Color": (1, 0.4, 0.1, 1)}

    scale = PLACES[1][1]
    place_each(bpy.ops.mesh.primitive_cube_add, [
        volume("Principled", Density=field("density", 1)),
        volume("Principled", Density=field("density", 12 / scale), **glow(field("temperature", 1 / scale))),
    ])

    def with_grids():
        for obj in [each for each in scene.objects if each.name.startswith("Cube")]:
            bpy.data.objects.remove(obj)
        path = write_grids()
        smoke = volume("Principled", Density=12, **glow(lambda tree: output(tree, "VolumeInfo", "Temperature")))
        place_each(lambda **place: bpy.ops.object.volume_import(filepath=path, **place), [None, smoke])
    return with_grids


def scenes():
    yield "OpenVDB grids", from_vdb
