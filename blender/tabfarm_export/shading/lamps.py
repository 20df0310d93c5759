"""Lamps, as glTF has them, with what it lacks in their extras."""
import math

import bpy

from ..linking import KINDS
from ..optics import EPSILON, Aimed
from ..settings import visibility_of
from .graphs import Graph
from .nodes import output_of

LUMENS_PER_WATT = 683
# The radiant intensity of a one-watt area lamp along its normal. Blender 4 corrected it.
AREA_INTENSITY_PER_WATT = 1 / math.pi if bpy.app.version >= (4, 0, 0) else 1 / 4
LIGHTS = "extensions/KHR_lights_punctual/lights"
OWN = "extras/tabfarm/lamp"
RAYS = ["camera", "diffuse", "glossy", "transmission", "volume"]
OFF = {"intensity": 0, f"{OWN}/negativeIntensity": 0}


def is_dark(owner):
    """Whether a lamp or a world has nodes, but no output among them."""
    return bool(owner.use_nodes and owner.node_tree and not output_of(owner))


def shape_of(lamp, scale):
    """Its own keys, glTF's keys, its radiant intensity for one watt, and the area over which Normalize spreads that."""
    if lamp.type == "SUN":
        area = math.pi * math.sin(lamp.angle / 2) ** 2 or 1
        return {"spread": min(180, math.degrees(lamp.angle))}, {"type": "directional"}, 1, area
    if lamp.type == "AREA":
        is_round = lamp.shape in {"DISK", "ELLIPSE"}
        width = abs(lamp.size * scale[0])
        height = abs((lamp.size_y if lamp.shape in {"RECTANGLE", "ELLIPSE"} else lamp.size) * scale[1])
        own = {
            "shape": "disc" if is_round else "square",
            "size": (max(EPSILON, width), max(EPSILON, height)),
            "spread": min(180, math.degrees(lamp.spread)),
        }
        area = width * height * (math.pi / 4 if is_round else 1)
        # Other programs see a wide spot.
        return own, {"type": "spot", "spot/outerConeAngle": math.pi / 2}, AREA_INTENSITY_PER_WATT * (area > 0), area
    # Lamps were discs up to Blender 3 and spheres in 4.0, and since then may be either.
    is_soft = getattr(lamp, "use_soft_falloff", bpy.app.version < (4, 0, 0))
    gltf = {"type": lamp.type.lower()}
    if lamp.type == "SPOT":
        gltf["spot/outerConeAngle"] = lamp.spot_size / 2
        gltf["spot/innerConeAngle"] = lamp.spot_size / 2 * (1 - lamp.spot_blend)
    area = 4 * math.pi * lamp.shadow_soft_size ** 2 or 4
    return {"radius": lamp.shadow_soft_size, "softFalloff": is_soft}, gltf, 1 / (4 * math.pi), area


def links_of(instance, job):
    """Its keys that cannot move. A lamp is a shadow catcher unless it says otherwise."""
    seen = visibility_of(instance, job) or {}
    rules = {kind: seen[kind] for kind in KINDS if kind in seen}
    return rules if "shadowCatcher" in seen else {**rules, "shadowCatcher": False}


def lamp_fields(instance, job):
    """The factors for diffuse and specular light are not here, since they are Eevee's and Cycles ignores them."""
    lamp, matrix = instance.object.data, instance.matrix_world
    scale = [column.length for column in matrix.to_3x3().col]
    scale[0] *= -1 if matrix.is_negative else 1
    own, gltf, per_watt, area = shape_of(lamp, scale)
    watts = 0 if is_dark(lamp) else lamp.energy * 2 ** getattr(lamp, "exposure", 0)
    intensity = watts * per_watt * LUMENS_PER_WATT * (1 if getattr(lamp, "normalize", True) else area)
    tint = lamp.temperature_color if getattr(lamp, "use_temperature", False) else (1, 1, 1)
    seen = visibility_of(instance, job) or dict.fromkeys(RAYS, True)
    # The camera saw no lamp before Blender 4.
    seen["camera"] &= bpy.app.version >= (4, 0, 0)
    own.update(
        {f"visibility/{ray}": seen[ray] for ray in RAYS},
        type=f"{lamp.type.lower()}-lamp",
        negativeIntensity=max(0, -intensity),
        # Rounding would make a lamp that only turns seem to change its size.
        scale=tuple(float(f"{part:.5g}") for part in scale),
        shadow=getattr(lamp.cycles, "cast_shadow", lamp.use_shadow),
        mis=lamp.cycles.use_multiple_importance_sampling,
        bounces=lamp.cycles.max_bounces,
    )
    gltf.update(color=tuple(a * b for a, b in zip(lamp.color, tint)), intensity=max(0, intensity))
    return {**gltf, **{f"{OWN}/{key}": value for key, value in own.items()}}


class Lamps:
    def __init__(self, job):
        self.job, self.lamps = job, {}
        # Instances share a graph, which is read once a frame.
        self.graphs, self.read = {}, set()

    def add(self, frame, key, instance):
        name, data = instance.object.name, instance.object.data
        if data.type == "AREA" and data.cycles.is_portal:
            # A portal gives no light. It only tells Cycles where to look for the world's.
            return
        if data.original not in self.graphs:
            self.graphs[data.original] = Graph(self.job, self.job.losses.of(name))
        graph = self.graphs[data.original]
        if graph not in self.read:
            self.read.add(graph)
            graph.add(frame, data)
        if key not in self.lamps:
            self.lamps[key] = Aimed(name), graph, links_of(instance, self.job)
            if frame > 0:
                self.lamps[key][0].fields.add(frame - 1, OFF)
        self.lamps[key][0].add(frame, instance.matrix_world, lamp_fields(instance, self.job))

    def end_frame(self, frame):
        self.read.clear()
        for lamp, *_ in self.lamps.values():
            if lamp.transform.frames[-1] != frame:
                lamp.fields.add(frame, OFF)

    def write(self, glb):
        for lamp, graph, links in self.lamps.values():
            index, node = lamp.write(glb, LIGHTS)
            graph.write(glb, f"{LIGHTS}/{index}/{OWN}/graph")
            glb.at(f"{LIGHTS}/{index}/{OWN}".split("/")).update(links)
            glb.put(f"nodes/{node}/extensions/KHR_lights_punctual/light", index)
