"""Hair and point clouds over time. They become glTF lines and points that have a radius, and deform as meshes do."""
import numpy

from .meshes import digest, morph_targets
from .primitives import add_integers, add_positions, y_up
from .strands import Splitting, hair_modifiers, of_data, of_particles

POINTS, LINES = 0, 1
# An emitter's shape stays the same under these.
TIMELESS_MODIFIERS = {"BEVEL", "EDGE_SPLIT", "PARTICLE_SYSTEM", "SOLIDIFY", "SUBSURF", "TRIANGULATE"}


def has_static_hair(source, scene):
    """Whether an object's particle hair is sure to be the same in every frame. It takes long to read."""
    systems = source.particle_systems
    blocks = [source.data, *(each.settings for each in systems)]
    textures = [slot.texture for each in systems for slot in each.settings.texture_slots if slot]
    curves = source.animation_data and (source.animation_data.drivers or source.animation_data.nla_tracks)
    return not (
        any(each.type not in TIMELESS_MODIFIERS for each in source.modifiers)
        or source.parent_type in {"ARMATURE", "LATTICE"}
        or source.data.shape_keys
        or curves
        or any(each.use_hair_dynamics for each in systems)
        or any(block and block.animation_data for block in blocks + textures)
        or any(obj.field and obj.field.type != "NONE" for obj in scene.objects)
    )


class StrandTopology:
    """Strands, their radii, attributes and materials, and each set of positions that their points have had."""

    spaces = volume_spaces = {}

    def __init__(self, strands, materials, needs):
        self.strands, self.materials, self.poses = strands, materials, {}
        self.object_needs = needs.of(materials, "object", "property", "instancer")

    def write(self, glb, name, poses, _bones, needs, material_index):
        """Returns the mesh's index, and its morph targets' weights for each pose."""
        shapes, weights = morph_targets(name, {pose: self.poses[pose] for pose in poses})
        splitting = Splitting(self.strands, self.strands.splits_needed())
        slots = self.strands.slots.clip(0, len(self.materials) - 1)[splitting.strand]
        primitives = []
        for material in dict.fromkeys(self.materials):
            chosen = numpy.flatnonzero(numpy.array([each == material for each in self.materials])[slots])
            primitive = len(chosen) and self.primitive(glb, splitting, chosen, shapes, needs.of([material], "vertex"))
            if primitive:
                primitives.append({**primitive, **({"material": material_index(material)} if material else {})})
        return glb.append("meshes", {"primitives": primitives}), weights

    def primitive(self, glb, splitting, chosen, shapes, needs):
        """None if the chosen points make no segment."""
        strands = self.strands
        starts = numpy.flatnonzero(~splitting.is_last[chosen])
        if strands.form != "spheres" and not len(starts):
            return None
        base, *targets = (y_up(splitting.smooth(shape)[chosen]) for shape in shapes)
        columns = {f"_{name}": splitting.linear(strands.layers[name]) for _, name in needs if name in strands.layers}
        if "_uv" in columns:
            columns["TEXCOORD_0"] = columns.pop("_uv")[:, :2] * [1, -1] + [0, 1]
        columns["_mesh.radius"] = splitting.smooth(strands.radii[:, None]).clip(0)
        attributes = {name: glb.add_accessor(each[chosen]) for name, each in columns.items()}
        primitive = {
            "attributes": {"POSITION": add_positions(glb, base), **attributes},
            "mode": POINTS if strands.form == "spheres" else LINES,
            "extras": {"tabfarm": {"form": strands.form}},
        }
        if strands.form != "spheres":
            primitive["indices"] = add_integers(glb, numpy.column_stack([starts, starts + 1]).ravel(), "SCALAR")
        if targets:
            primitive["targets"] = [{"POSITION": add_positions(glb, target - base)} for target in targets]
        return primitive


class Hair:
    def __init__(self, job, meshes):
        """Its instances join those of `meshes`, which writes them."""
        self.job, self.meshes, self.topologies, self.static = job, meshes, {}, {}

    def add(self, frame, key, instance):
        """Takes hair curves, a point cloud, or a mesh that may have particle hair."""
        obj, source, meshes = instance.object, instance.object.original, self.meshes
        for modifier in hair_modifiers(obj) if obj.type == "MESH" else [None]:
            part = (source, modifier.name if modifier else obj.data.as_pointer())
            is_static = part in self.static or (modifier and has_static_hair(source, self.job.scene))
            known = self.static if is_static else meshes.seen
            if part not in known:
                known[part] = self.read(obj, source, modifier)
            if known[part]:
                meshes.follow(frame, key, instance, *known[part], {})

    def read(self, obj, source, modifier):
        """Returns its topology and pose, or None if it is empty."""
        materials = self.meshes.materials_of(obj, source)
        names = [name for _, name in self.meshes.needs.of(materials, "vertex")]
        scene = self.job.scene
        strands = of_particles(obj, modifier, scene, names) if modifier else of_data(obj, scene, names)
        if not strands:
            return None
        # What follows from the positions is kept as it first was, or every frame would be a mesh of its own.
        fixed = [values for name, values in strands.layers.items() if not name.startswith(("strand.", "generated"))]
        shape = digest(strands.counts, strands.slots, *fixed, *([] if modifier else [strands.radii]))
        key = (source, modifier and modifier.name, materials, shape)
        topology = self.topologies.setdefault(key, StrandTopology(strands, materials, self.meshes.needs))
        pose = digest(strands.positions)
        topology.poses.setdefault(pose, strands.positions)
        return topology, pose
