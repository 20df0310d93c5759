"""Makes the fixture of inventory.test.ts for this Blender: an export with every shader node in each of its modes.

    blender -b --factory-startup -P test/unit/blender/inventory.py
"""
import base64
import gzip
import json
import sys
import tempfile
from pathlib import Path

import bpy

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.append(str(HERE / "../../../blender"))
from tabfarm_export import baking  # noqa: E402
from tabfarm_export.shading.snapshots import COMMON_PROPERTIES, INLINED_NODES, PLAIN_PROPERTIES, plain  # noqa: E402


def new_material(name, kind, picture):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    tree = material.node_tree
    tree.nodes.clear()
    node = tree.nodes.new(kind)
    if hasattr(node, "image"):
        node.image = picture
    if hasattr(node, "ies"):
        node.ies = bpy.data.texts["profile"]
    return material, node


def node_types(tree):
    for kind in filter(lambda name: "Node" in name, dir(bpy.types)):
        try:
            yield tree.nodes.new(kind).bl_idname
        except RuntimeError:
            pass


def other_values(node, rna):
    value = plain(getattr(node, rna.identifier))
    if rna.type == "ENUM":
        return [item.identifier for item in rna.enum_items if item.identifier != value]
    if isinstance(value, list):
        return [[part + 0.25 for part in value]]
    return [not value if rna.type == "BOOLEAN" else value + {"STRING": "a", "INT": 1, "FLOAT": 0.25}[rna.type]]


def accepts(node, name, value):
    try:
        setattr(node, name, value)
    except TypeError:
        return False
    return getattr(node, name) == value


def describe(kind, picture, mesh):
    """Adds a material for each mode, and returns what the node has."""
    _, node = new_material("sample", kind, picture)
    own = [each for each in node.bl_rna.properties if each.identifier not in COMMON_PROPERTIES]
    others = {each.identifier: other_values(node, each) for each in own if each.type in PLAIN_PROPERTIES}
    menus = [each.identifier for each in own if each.type == "ENUM" and not each.is_readonly]
    modes = {}
    if kind in INLINED_NODES:
        # Blender crashes on half of a zone.
        return {"modes": modes, "otherValues": {}, "pointers": []}
    for name, value in [("label", ""), *((name, value) for name in menus for value in others[name])]:
        material, node = new_material(f"{kind} {len(modes)}", kind, picture)
        if accepts(node, name, value) and (outputs := [each for each in node.outputs if each.enabled]):
            modes[material.name] = [each.identifier for each in outputs]
            tree = material.node_tree
            tree.links.new(outputs[0], tree.nodes.new("ShaderNodeOutputMaterial").inputs["Surface"])
            mesh.materials.append(material)
    pointers = [each.identifier for each in own if each.type not in PLAIN_PROPERTIES]
    return {"modes": modes, "otherValues": others, "pointers": pointers}


def main():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, mesh = bpy.context.scene, bpy.data.meshes.new("mesh")
    picture = bpy.data.images.new("picture", 2, 2)
    profile = "IESNA:LM-63-2002\nTILT=NONE\n1 1000 1 2 1 1 2 0 0 0\n1 1 10\n0 90\n0\n100 50\n"
    bpy.data.texts.new("profile").write(profile)
    tree = new_material("sample", "NodeFrame", picture)[0].node_tree
    nodes = {kind: describe(kind, picture, mesh) for kind in list(node_types(tree))}
    count = len(mesh.materials)
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 0)] * count, [], [range(3 * at, 3 * at + 3) for at in range(count)])
    mesh.polygons.foreach_set("material_index", range(count))
    scene.collection.objects.link(bpy.data.objects.new("triangles", mesh))
    scene.frame_end, scene.view_settings.view_transform = scene.frame_start, "Standard"
    with tempfile.TemporaryDirectory() as name:
        Path(name, "request.json").write_text("{}")
        baking.export(Path(name))
        fixture = {"nodes": nodes, "glb": base64.b64encode(Path(name, "scene.glb").read_bytes()).decode()}
    path = HERE / "inventory-{}.{}.json.gz".format(*bpy.app.version)
    path.write_bytes(gzip.compress(json.dumps(fixture).encode(), mtime=0))


main()
