"""The world: its nodes, or else a panorama that Cycles draws of it, if they run a script."""
import math

import bpy

from ..launch import report_progress
from ..tracks import Fields
from .graphs import Graph
from .lamps import RAYS, is_dark

PANORAMA_WIDTH, PANORAMA_SAMPLES = 1024, 4
OWN = "extras/tabfarm/world"


def fields_of(world):
    seen = world.cycles_visibility
    return {
        "color": (0, 0, 0) if is_dark(world) else tuple(world.color),
        **{f"light/visibility/{ray}": getattr(seen, "scatter" if ray == "volume" else ray) for ray in RAYS},
        "light/shadow": getattr(world.cycles, "use_shadows", True),
        "light/bounces": world.cycles.max_bounces,
        "light/sampled": world.cycles.sampling_method != "NONE",
    }


def bake(world, path):
    """Returns the bytes of an .hdr."""
    report_progress("drawing the world")
    scene = bpy.data.scenes.new("World")
    camera = scene.camera = bpy.data.objects.new("Panorama", bpy.data.cameras.new("Panorama"))
    camera.rotation_euler, camera.data.type = (math.pi / 2, 0, -math.pi / 2), "PANO"
    (camera.data if bpy.app.version >= (4, 0, 0) else camera.data.cycles).panorama_type = "EQUIRECTANGULAR"
    scene.world, world.cycles.sampling_method, world.cycles_visibility.camera = world, "NONE", True
    render, cycles = scene.render, scene.cycles
    render.engine, render.filepath, render.image_settings.file_format = "CYCLES", str(path), "HDR"
    render.resolution_x, render.resolution_y, render.resolution_percentage = PANORAMA_WIDTH, PANORAMA_WIDTH // 2, 100
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.samples, cycles.filter_width, cycles.shading_system = PANORAMA_SAMPLES, 1, True
    bpy.ops.render.render(write_still=True, scene=scene.name)
    return path.read_bytes()


class World:
    def __init__(self, job):
        self.job, self.fields, self.warn = job, Fields(), job.losses.of("World")
        self.graph = Graph(job, self.warn)
        world = getattr(job.view_layer, "world_override", None) or job.scene.world
        self.world = world if job.view_layer.use_sky else None

    def add(self, frame, depsgraph):
        if self.world:
            world = self.world.evaluated_get(depsgraph)
            self.fields.add(frame, fields_of(world))
            self.graph.add(frame, world)

    def write(self, glb):
        glb.put(OWN, {})
        has_script = any(node["type"] == "ShaderNodeScript" for node in self.graph.nodes)
        if has_script and self.job.scene.cycles.shading_system:
            self.warn("it runs a script, so it became one small picture, which every ray sees in every frame")
            glb.put(f"{OWN}/panorama", glb.add_view(bake(self.world, self.job.folder / "world.hdr")))
            return
        glb.animate_fields(OWN, self.fields)
        self.graph.write(glb, f"{OWN}/graph")
