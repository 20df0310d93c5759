"""Every mesh that is drawn in any frame, with its transform, bones and deformation."""
import hashlib

import bpy
import numpy

from ..launch import ExportError
from ..losses import SLIGHT
from ..settings import overridden, visibility_of
from ..shading.needs import Needs
from ..tracks import Track
from . import rigs
from .arrays import read
from .instances import Instance
from .layers import DERIVED, rows, stored_layer, texture_space
from .object_attributes import ObjectAttributes
from .primitives import MeshWriter
from .subdivision import dicing_of, refine_adaptive_surfaces

# The largest error in a vertex's position, as a fraction of its mesh's size.
TOLERANCE = 0.0005
MAX_TARGETS = 1024


def digest(*arrays):
    return hashlib.sha1(b"".join(array.tobytes() for array in arrays)).digest()


def is_static(source):
    """Whether an object's mesh is sure to be its own, as it was modelled."""
    if source.type != "MESH" or source.modifiers or source.parent_type in {"ARMATURE", "LATTICE"}:
        return False
    return not source.data.shape_keys and not source.data.animation_data


def morph_basis(poses):
    """Picks poses by pivoted Gram-Schmidt, until each pose is the first plus a weighted sum of their offsets."""
    offsets = (numpy.array(poses) - poses[0]).reshape(len(poses), -1)
    max_error = TOLERANCE * numpy.ptp(poses[0], axis=0).max()
    residual, chosen, weights = offsets, [], []
    # Even a slight motion is kept, however small the tolerance makes it look.
    max_error = min(max_error, abs(offsets).max() / 20)
    while len(chosen) < len(poses) - 1 and max(residual.max(), -residual.min()) > max_error:
        chosen.append(numpy.einsum("ij,ij->i", residual, residual).argmax())
        axis = residual[chosen[-1]].copy()
        weights.append(residual @ axis / (axis @ axis))
        residual -= weights[-1][:, None] * axis
    if not chosen:
        return [], None
    weights = numpy.array(weights, float)
    return chosen, numpy.linalg.solve(weights[:, chosen], weights).T.round(6)


def morph_targets(name, poses):
    """The base shape and then each target, and their weights by the keys of `poses`. A still shape has no weights."""
    positions = list(poses.values())
    chosen, weights = morph_basis(positions) if len(poses) > 1 else ([], None)
    if len(chosen) > MAX_TARGETS:
        raise ExportError(f"{name} takes over {MAX_TARGETS} unlike shapes; export fewer frames at once")
    return [positions[index] for index in [0, *chosen]], dict(zip(poses, weights)) if chosen else None


def is_generated_anew(source):
    """Whether an object's mesh may have no undeformed shape, so that its generated coordinates move with it."""
    return source.type != "MESH" or any(modifier.type == "NODES" for modifier in source.modifiers)


class Topology:
    """Faces, attributes and materials, and each set of vertex positions that they have had."""

    def __init__(self, obj, materials, layers, needs):
        self.mesh, self.materials, self.layers, self.poses = obj.data.copy(), materials, layers, {}
        self.group_names = [group.name for group in obj.vertex_groups]
        self.object_needs = needs.of(materials, "object", "property", "instancer")
        # Each pose's texture space, if generated coordinates are just its positions in that space.
        self.spaces = {}
        # The same, if a volume inside it reads them.
        self.volume_spaces = {}

    def check_deforming(self, needs, warn):
        if ("vertex", "pointiness") in needs.of(self.materials, "vertex"):
            warn("its Pointiness does not change as it deforms", SLIGHT)
        if any(len(needs.of([material], "tangent")) > 1 for material in self.materials):
            warn("normal maps and tangents on a second UV map do not turn as it deforms")

    def write(self, glb, name, poses, bones, needs, material_index):
        """Returns the mesh's index, and its morph targets' weights for each pose."""
        (shapes, weights), layers = morph_targets(name, {pose: self.poses[pose] for pose in poses}), self.layers
        if weights or bones:
            self.check_deforming(needs, needs.job.losses.of(name))
        if self.spaces and (bones or not weights):
            scale, offset = self.spaces[poses[0]]
            layers = {**layers, "generated": ("POINT", shapes[0] * scale + offset)}
        return MeshWriter(self, shapes, layers, bones).write(glb, needs, material_index), weights


class MeshInstance(Instance):
    """It lasts for as long as its topology stays the same."""

    def __init__(self, name, topology, visibility, dicing):
        super().__init__(name, topology.object_needs, visibility)
        self.dicing = dicing
        self.topology, self.pose, self.bones = topology, Track(), {}

    def add_pose(self, frame, pose, bones):
        self.pose.add(frame, pose)
        for name, bone in bones.items():
            self.bones.setdefault(name, Track()).add(frame, bone)

    def write_posed(self, glb, frame_count, mesh, weights, is_displaced):
        spaces = self.topology.volume_spaces or (weights and not self.bones and self.topology.spaces)
        if spaces:
            for frame, pose in zip(self.pose.frames, self.pose.values):
                scale, offset = spaces[pose]
                self.attributes.add(frame, {"generated.scale": list(scale), "generated.offset": list(offset)})
        node = self.write(glb, frame_count, mesh)
        if self.dicing:
            glb.put(f"nodes/{node}/extras/tabfarm/dicing", self.dicing)
        if is_displaced:
            glb.put(f"nodes/{node}/extras/tabfarm/displacementGroup", mesh)
        if weights:
            glb.animate(f"nodes/{node}/weights", self.pose.frames, [weights[pose] for pose in self.pose.values])
        if self.bones:
            joints = [glb.add_moving_node(node, track, name=name) for name, track in self.bones.items()]
            glb.put(f"nodes/{node}/skin", glb.append("skins", {"joints": [*joints, glb.add_node(node)]}))


class Meshes:
    def __init__(self, job):
        self.job, self.needs = job, Needs(job)
        refine_adaptive_surfaces(job.scene, bpy.data.objects)
        self.rest_copies = rigs.make_rest_copies(job.scene)
        self.helpers = set(self.rest_copies.values())
        self.instances, self.topologies, self.static = {}, {}, {}
        # The names of the objects that use each material.
        self.owners = {}

    def is_helper(self, source):
        return source in self.helpers

    def start_frame(self, depsgraph):
        self.depsgraph, self.seen = depsgraph, {}
        self.needs.depsgraph = depsgraph
        self.attributes = ObjectAttributes(depsgraph, self.job.losses)

    def add(self, frame, key, instance):
        obj, source = instance.object, instance.object.original
        rest_copy = source in self.rest_copies and self.rest_copies[source].evaluated_get(self.depsgraph)
        is_plain = is_static(source)
        known, which = (self.static, source) if is_plain else (self.seen, (source, obj.data.as_pointer()))
        if which not in known:
            known[which] = self.read_mesh(rest_copy or obj, source, is_plain)
        # An instance has its own transform, but bones act in the source object's space.
        bones = rigs.bones_of(source.evaluated_get(self.depsgraph)) if rest_copy else {}
        if known[which]:
            self.follow(frame, key, instance, *known[which], bones)

    def follow(self, frame, key, instance, topology, pose, bones):
        if (key, topology) not in self.instances:
            source, visibility = instance.object.original, visibility_of(instance, self.job)
            dicing = dicing_of(source, self.job.scene)
            self.instances[key, topology] = MeshInstance(source.name, topology, visibility, dicing)
        own = self.instances[key, topology]
        own.add(frame, instance.matrix_world.copy())
        own.add_pose(frame, pose, bones)
        own.attributes.add(frame, self.attributes.of(instance, own.needs))

    def materials_of(self, obj, source):
        """There is always one, which may be None. The object becomes an owner of each."""
        materials = tuple(slot.material and slot.material.original for slot in obj.material_slots)
        materials = overridden(materials, self.job.view_layer) or (None,)
        for material in filter(None, materials):
            self.owners.setdefault(material, set()).add(source.name)
        return materials

    def read_mesh(self, obj, source, is_plain):
        """Returns its topology and pose, or None if it has no faces."""
        mesh = obj.data
        if not mesh.polygons:
            return None
        materials = self.materials_of(obj, source)
        names = dict.fromkeys(name or "uv" for _, name in self.needs.of(materials, "vertex", "tangent"))
        layers = {name: stored_layer(mesh, name) for name in names if name not in {"generated", *DERIVED}}
        positions, space = numpy.nan_to_num(rows(mesh.vertices, "co")), None
        if "generated" in names:
            undeformed = numpy.nan_to_num(rows(mesh.vertices, "undeformed_co"))
            scale, offset = texture_space(mesh)
            if is_generated_anew(source) and abs((undeformed - positions) * scale).max() < TOLERANCE:
                space = scale, offset
            else:
                layers["generated"] = "POINT", undeformed * scale + offset
        faces = [read(mesh.loops, "vertex_index", "i"), read(mesh.polygons, "material_index", "i")]
        values = [layer[1] for layer in layers.values() if layer]
        key = (source.data if is_plain else source, materials, len(positions), digest(*faces, *values))
        if key not in self.topologies:
            self.topologies[key] = Topology(obj, materials, layers, self.needs)
        topology, pose = self.topologies[key], digest(positions)
        topology.poses.setdefault(pose, positions)
        if space:
            topology.spaces[pose] = space
        if "generated" in names and self.needs.of(materials, "volume"):
            topology.volume_spaces[pose] = texture_space(mesh)
        return topology, pose

    def write(self, glb, frame_count, material_index):
        """Equal instances share a mesh."""
        written = {}
        for instance in self.instances.values():
            key = (instance.topology, tuple(dict.fromkeys(instance.pose.values)), tuple(instance.bones))
            if key not in written:
                written[key] = instance.topology.write(glb, instance.name, *key[1:], self.needs, material_index)
            is_displaced = bool(self.needs.of(instance.topology.materials, "displacement"))
            instance.write_posed(glb, frame_count, *written[key], is_displaced)
