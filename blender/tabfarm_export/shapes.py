"""Every mesh that is drawn in any frame, with its place, its bones and its deformation."""
import hashlib

import bpy
import numpy

from . import paint, rigs
from .arrays import read
from .launch import ExportError
from .tracks import Track

# The most that a vertex may stray from Blender's, as a share of its mesh's size.
TOLERANCE = 0.0005
MOST_TARGETS = 1024


def digest(*arrays):
    return hashlib.sha1(b"".join(array.tobytes() for array in arrays)).digest()


def is_unchanging(source):
    """Whether an object's mesh is sure to be its own, as it was modelled."""
    if source.type != "MESH" or source.modifiers or source.parent_type in {"ARMATURE", "LATTICE"}:
        return False
    return not source.data.shape_keys and not source.data.animation_data


def morph_basis(poses):
    """Picks a few of the poses, so that each one is the first plus a weighted sum of their offsets from it."""
    offsets = numpy.array(poses) - poses[0]
    most_error = TOLERANCE * numpy.ptp(poses[0].reshape(-1, 3), axis=0).max()
    residue, chosen, shares = offsets, [], []
    # Even a slight motion is kept, however small the tolerance makes it look.
    most_error = min(most_error, abs(offsets).max() / 20)
    while len(chosen) < len(poses) - 1 and max(residue.max(), -residue.min()) > most_error:
        chosen.append(numpy.einsum("ij,ij->i", residue, residue).argmax())
        axis = residue[chosen[-1]].copy()
        shares.append(residue @ axis / (axis @ axis))
        residue -= shares[-1][:, None] * axis
    if not chosen:
        return [], None
    shares = numpy.array(shares, float)
    return chosen, numpy.linalg.solve(shares[:, chosen], shares).T.round(6)


class Form:
    """Faces, UVs and materials, and each set of vertex positions that they have had."""

    def __init__(self, mesh, materials):
        self.mesh, self.materials, self.poses = mesh.copy(), materials, {}

    def stand(self, stage, poses, bones, color_layers):
        """Puts an object of this form in the scene. Gives it, and the weights of its shape keys for each pose."""
        mesh, positions = self.mesh.copy(), [self.poses[pose] for pose in poses]
        thing = bpy.data.objects.new("part", mesh)
        stage.collection.objects.link(thing)
        thing.shape_key_clear()
        mesh.vertices.foreach_set("co", positions[0])
        for index, material in enumerate(self.materials):
            if index == len(mesh.materials):
                mesh.materials.append(None)
            mesh.materials[index] = material
        thing["is painted"] = paint.disguise(mesh, [color_layers.get(material) for material in self.materials])
        mesh.update()
        chosen, weights = morph_basis(positions) if len(poses) > 1 else ([], None)
        for index in [0, *chosen] if chosen else []:
            thing.shape_key_add(from_mix=False).data.foreach_set("co", positions[index])
        if bones:
            rigs.attach(thing, stage, bones)
        return thing, dict(zip(poses, weights)) if chosen else None


class Thing:
    """One object or instance, for as long as it has one form."""

    def __init__(self, name, form):
        self.name, self.form = name, form
        self.place, self.pose, self.bones = Track(), Track(), {}
        # The first and last frames of each time that it shows.
        self.spans = []

    def add(self, frame, matrix, pose, bones):
        self.place.add(frame, matrix)
        self.pose.add(frame, pose)
        for name, bone in bones.items():
            self.bones.setdefault(name, Track()).add(frame, bone)
        if self.spans and self.spans[-1][1] == frame - 1:
            self.spans[-1][1] = frame
        else:
            self.spans.append([frame, frame])

    def add_switch(self, glb, frame_count):
        """A node that shrinks to nothing while this is hidden, if it ever is."""
        if self.spans == [[0, frame_count - 1]]:
            return None
        sizes = {0: 0}
        for first, last in self.spans:
            sizes.update({max(0, first - 0.5): 1, last + 0.5: 0})
        sizes.pop(frame_count - 0.5, None)
        node = glb.add_node(None)
        glb.animate(f"nodes/{node}/scale", list(sizes), [[size] * 3 for size in sizes.values()], "STEP")
        return node

    def write(self, glb, frame_count, exported, weights):
        switch = self.add_switch(glb, frame_count)
        node = glb.add_moving_node(switch, self.place, name=self.name, mesh=exported["mesh"])
        if weights:
            glb.animate(f"nodes/{node}/weights", self.pose.frames, [weights[pose] for pose in self.pose.values])
        if "skin" in exported:
            # The one joint that is no bone holds the vertices that have no weights.
            joints = [
                glb.add_moving_node(node, self.bones[name], name=name) if name in self.bones else glb.add_node(node)
                for name in glb.joint_names[exported["skin"]]
            ]
            glb.put(f"nodes/{node}/skin", glb.append("skins", {"joints": joints}))


class Shapes:
    def __init__(self, scene):
        self.twins = rigs.make_twins(scene)
        self.helpers = set(self.twins.values())
        self.things, self.forms, self.built = {}, {}, {}
        # The names of the objects that use each material.
        self.owners = {}
        self.unchanging = {}

    def is_helper(self, source):
        return source in self.helpers

    def start_frame(self, depsgraph):
        self.depsgraph, self.seen = depsgraph, {}

    def add(self, frame, key, instance):
        thing, source = instance.object, instance.object.original
        twin = source in self.twins and self.twins[source].evaluated_get(self.depsgraph)
        is_plain = is_unchanging(source)
        known, which = (self.unchanging, source) if is_plain else (self.seen, (source, thing.data.as_pointer()))
        if which not in known:
            known[which] = self.look_at(twin or thing, source, is_plain)
        if not known[which]:
            return
        form, pose = known[which]
        if (key, form) not in self.things:
            self.things[key, form] = Thing(source.name, form)
        # An instance has a place of its own, but it is in the object's that bones act.
        bones = rigs.bones_of(source.evaluated_get(self.depsgraph)) if twin else {}
        self.things[key, form].add(frame, instance.matrix_world.copy(), pose, bones)

    def look_at(self, thing, source, is_plain):
        """Gives its form and pose, or nothing if it has no faces."""
        mesh = thing.data
        if not mesh.polygons:
            return None
        materials = tuple(slot.material and slot.material.original for slot in thing.material_slots)
        for material in filter(None, materials):
            self.owners.setdefault(material, set()).add(source.name)
        faces = [read(mesh.loops, "vertex_index", "i"), read(mesh.polygons, "material_index", "i")]
        uvs = [read(layer.data, "uv", "f", 2) for layer in mesh.uv_layers]
        colors = [read(layer.data, "color", "f", 4) for layer in mesh.color_attributes]
        key = (source.data if is_plain else source, materials, len(mesh.vertices), digest(*faces, *uvs, *colors))
        if key not in self.forms:
            self.forms[key] = Form(mesh, materials)
        positions = read(mesh.vertices, "co", "f", 3)
        pose = digest(positions)
        self.forms[key].poses.setdefault(pose, positions)
        return self.forms[key], pose

    def build(self, stage, color_layers):
        """Fills a scene with the meshes to export. Things that are alike share one."""
        stood = {}
        for thing in self.things.values():
            key = (thing.form, tuple(dict.fromkeys(thing.pose.values)), tuple(thing.bones))
            if key not in stood:
                stood[key] = thing.form.stand(stage, *key[1:], color_layers)
            part, weights = self.built[thing] = stood[key]
            if weights and len(part.data.shape_keys.key_blocks) - 1 > MOST_TARGETS:
                raise ExportError(f"{thing.name} takes over {MOST_TARGETS} unlike shapes; export fewer frames at once")

    def write(self, glb, frame_count):
        for part in dict.fromkeys(part for part, _ in self.built.values() if part["is painted"]):
            paint.restore(glb, glb.exported[part.name]["mesh"])
        for thing, (part, weights) in self.built.items():
            thing.write(glb, frame_count, glb.exported[part.name], weights)
