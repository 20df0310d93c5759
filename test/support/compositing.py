"""
`make FOLDER` saves a scene with a compositor as shot.blend, exports it, and has Cycles draw it into cycles/.
`composite FOLDER` runs the add-on over what Tabfarm has drawn there, and writes each case's error to errors.json.
"""
import json
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[2] / "blender"))
import tabfarm_export  # noqa: E402
from tabfarm_export.losses import compositor_of  # noqa: E402

STEP, FOLDER = sys.argv[-2], Path(sys.argv[-1])
IS_NEW = bpy.app.version >= (5, 0, 0)


def build_compositor(scene):
    """It flips the picture, brightens it by the mist, and has a keyed exposure."""
    if IS_NEW:
        scene.compositing_node_group = bpy.data.node_groups.new("Grade", "CompositorNodeTree")
        scene.compositing_node_group.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    else:
        scene.use_nodes = True
        scene.node_tree.nodes.clear()
    tree = compositor_of(scene)
    kinds = ["RLayers", "Flip", "Exposure", "Exposure"]
    layers, flip, by_mist, fade = (tree.nodes.new(f"CompositorNode{kind}") for kind in kinds)
    by_mist.name = "By mist"
    output = tree.nodes.new("NodeGroupOutput" if IS_NEW else "CompositorNodeComposite")
    for first, second in ((layers, flip), (flip, fade), (fade, by_mist), (by_mist, output)):
        tree.links.new(first.outputs[0], second.inputs[0])
    tree.links.new(layers.outputs["Mist"], by_mist.inputs["Exposure"])
    for frame, stops in ((3, -2), (7, 0)):
        fade.inputs["Exposure"].default_value = stops
        fade.inputs["Exposure"].keyframe_insert("default_value", frame=frame)


def make():
    scene, cube = bpy.context.scene, bpy.data.objects["Cube"]
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", 64, 48
    scene.cycles.samples, scene.cycles.use_denoising, scene.view_settings.exposure = 128, False, 1
    scene.frame_start, scene.frame_end, scene.frame_step, scene.render.dither_intensity = 3, 7, 2, 0
    bpy.context.view_layer.use_pass_mist = bpy.context.view_layer.use_pass_diffuse_indirect = True
    for frame in (3, 7):
        cube.location.y = frame - 5
        cube.keyframe_insert("location", frame=frame)
    # Principled BSDF has changed since Blender 3.
    tree = cube.active_material.node_tree
    tree.links.new(tree.nodes.new("ShaderNodeBsdfDiffuse").outputs[0], tree.get_output_node("CYCLES").inputs[0])
    build_compositor(scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "shot.blend"))
    bpy.ops.export_scene.tabfarm(filepath=str(FOLDER / "shot.glb"), proof=False)
    scene.render.filepath = f"{FOLDER}/cycles/"
    if IS_NEW:
        scene.render.compositor_device = "CPU"
    bpy.ops.render.render(animation=True)


def error_of(name):
    try:
        bpy.ops.render.tabfarm_composite(filepath=str(FOLDER / name))
    except RuntimeError as error:
        return str(error)


def composite():
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / "shot.blend"))
    errors = {name: error_of(name) for name in ("all/f-0001.exr", "some/f-0002.exr", "late/f-0003.exr", "shot.glb")}
    tree = compositor_of(bpy.context.scene)
    mist = tree.nodes["By mist"].inputs["Exposure"].links[0]
    layers = mist.from_node
    tree.links.remove(mist)
    errors["no pass"] = error_of("plain/f-0000.exr")
    indirect = next(each for each in layers.outputs if each.enabled and each.name in {"DiffInd", "Diffuse Indirect"})
    tree.links.new(indirect, tree.nodes["By mist"].inputs["Exposure"])
    errors["light pass"] = error_of("all/f-0001.exr")
    (FOLDER / "errors.json").write_text(json.dumps(errors))


tabfarm_export.register()
{"make": make, "composite": composite}[STEP]()
