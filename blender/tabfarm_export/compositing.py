"""Runs the scene's compositor over a farm's EXR frames, which take the place of its Render Layers' picture."""
import re
from pathlib import Path

import bpy

from .launch import ExportError, report_progress
from .losses import compositor_of
from .pictures import colour_management_of
from .timeline import is_still

OUTPUT_FOLDER = "composited"
# These need no bounces, so Cycles draws them here in a small part of a render's time.
DATA_PASSES = re.compile(
    r"Depth|Z|Mist|Position|Normal|Vector|UV|Index(OB|MA)|(Object|Material) Index|Crypto.*|Emit|Emission|Env(ironment)?"
    r"|(Diff|Gloss|Trans)Col|(Diffuse|Glossy|Transmission) Color|Denoising .*"
)
MAX_PASS_SAMPLES = 16


def frames_beside(path, scene):
    """The files that are named like this one, by their numbers. A still, or a name with no number, is frame 0."""
    if path.suffix.lower() != ".exr":
        raise ExportError(f"{path.name} is not an EXR file; the compositor needs light that no view has changed")
    if not path.is_file():
        raise ExportError(f"{path} was not found")
    parts = re.fullmatch(r"(.*?)\d+(\D*)", path.name)
    if not parts or is_still(scene):
        return {0: path}
    pattern = re.compile(rf"{re.escape(parts[1])}(\d+){re.escape(parts[2])}")
    matches = {each: pattern.fullmatch(each.name) for each in path.parent.iterdir()}
    return dict(sorted((int(match[1]), each) for each, match in matches.items() if match))


def choose_range(scene, numbers):
    """Makes the scene's range that of these frames, and returns Blender's number for each."""
    timeline = range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    if numbers[-1] >= len(timeline):
        raise ExportError(f"the frames go up to {numbers[-1]}, but the scene has {len(timeline)}, counted from 0")
    step = min((later - earlier for earlier, later in zip(numbers, numbers[1:])), default=1)
    if missing := sorted(set(range(numbers[0], numbers[-1], step)) - set(numbers)):
        raise ExportError(f"frame {missing[0]} is missing")
    frames = [timeline[number] for number in numbers]
    scene.frame_start, scene.frame_end, scene.frame_step = frames[0], frames[-1], step * scene.frame_step
    return frames


def nodes_in(tree):
    """With those of its groups."""
    trees = [tree]
    for each in trees:
        groups = (node.node_tree for node in each.nodes if node.type == "GROUP")
        trees.extend(group for group in dict.fromkeys(groups) if group and group not in trees)
    return [node for each in trees for node in each.nodes]


def load(path):
    image = bpy.data.images.load(str(path))
    if not image.size[0]:
        raise ExportError(f"{path.name} cannot be read")
    # The frames are in the scene's working space already.
    image.colorspace_settings.is_data, image.alpha_mode = True, "PREMUL"
    return image


def match_size(render, size):
    """The farm may have been given another size than the file's. A cropped region must keep the file's."""
    if not (render.use_border and render.use_crop_to_border):
        render.resolution_x, render.resolution_y = size
        render.resolution_percentage, render.pixel_aspect_x, render.pixel_aspect_y = 100, 1, 1


def replace_picture(layers, image, numbers, exposure):
    """`numbers` has each frame's file. Those hold the view's `exposure`, which Blender will apply again."""
    tree = layers.id_data
    source, unexposed = (tree.nodes.new(f"CompositorNode{kind}") for kind in ("Image", "Exposure"))
    source.image, unexposed.inputs["Exposure"].default_value = image, -exposure
    tree.links.new(source.outputs["Image"], unexposed.inputs["Image"])
    outputs = {"Image": unexposed.outputs[0], "Noisy Image": unexposed.outputs[0], "Alpha": source.outputs["Alpha"]}
    for link in [link for link in tree.links if link.from_node == layers and not link.is_muted]:
        if link.from_socket.name in outputs:
            tree.links.new(outputs[link.from_socket.name], link.to_socket)
    source.frame_start, source.frame_duration = 1, max(1, *numbers)
    for frame, number in numbers.items():
        source.frame_offset = number - frame
        source.keyframe_insert("frame_offset", frame=frame)


def passes_of(layers):
    return [link.from_socket.name for link in layers.id_data.links if link.from_node == layers and not link.is_muted]


def check_passes(layers, scene, layer):
    """`layers` is a Render Layers node whose picture has been replaced, if it is of this layer."""
    for name in passes_of(layers):
        if (layers.scene, layers.layer) != (scene, layer.name):
            raise ExportError(f'the compositor also reads the view layer "{layers.layer}", which the farm did not draw')
        if not DATA_PASSES.fullmatch(name) and name not in layer.aovs:
            raise ExportError(f"the compositor reads the pass {name}, which only a full render in Cycles has")


def feed(scene, layer, image, numbers):
    for node in nodes_in(compositor_of(scene)):
        # Tabfarm has a denoiser of its own.
        node.mute |= node.type == "DENOISE"
        if node.type != "R_LAYERS":
            continue
        if (node.scene, node.layer) == (scene, layer.name):
            replace_picture(node, image, numbers, colour_management_of(scene).view_settings.exposure)
        check_passes(node, scene, layer)
        if not passes_of(node):
            node.id_data.nodes.remove(node)


def draw_only_data(scene, layer):
    for other in scene.view_layers:
        other.use = other == layer
    cycles = scene.cycles
    scene.render.engine, cycles.use_denoising = "CYCLES", False
    cycles.max_bounces, cycles.samples, layer.samples = 0, min(cycles.samples, MAX_PASS_SAMPLES), 0


def keep_output_paths(nodes, original_folder):
    """A File Output node's path may be relative to the .blend, of which this is a copy in another folder."""
    for node in (node for node in nodes if node.type == "OUTPUT_FILE"):
        name = "directory" if hasattr(node, "directory") else "base_path"
        setattr(node, name, bpy.path.abspath(getattr(node, name), start=original_folder))


def composite(request):
    scene = bpy.context.scene
    layer = scene.view_layers[request["viewLayer"]]
    if not compositor_of(scene):
        raise ExportError("the scene has no compositor nodes")
    files = frames_beside(Path(request["composite"]), scene)
    frames = choose_range(scene, list(files))
    first = next(iter(files.values()))
    image = load(first)
    match_size(scene.render, image.size)
    if len(files) > 1:
        image.source = "SEQUENCE"
    feed(scene, layer, image, dict(zip(frames, files)))
    draw_only_data(scene, layer)
    keep_output_paths(nodes_in(compositor_of(scene)), request["folder"])
    output, render = first.parent / OUTPUT_FOLDER, scene.render
    render.filepath = f"{output}/"
    render.use_compositing, render.use_overwrite, render.use_sequencer = True, True, False
    if hasattr(render, "compositor_device"):
        # A Blender in the background may have no access to the GPU.
        render.compositor_device = "CPU"
    bpy.app.handlers.render_pre.append(lambda *_: report_progress(f"compositing frame {scene.frame_current}"))
    bpy.ops.render.render(animation=True)
    return {"output": str(output)}
