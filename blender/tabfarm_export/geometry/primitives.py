"""Writes a mesh as glTF primitives, one for each material, with the triangles and normals that Cycles has."""
import bpy
import numpy

from .arrays import read
from .layers import DERIVED, rows, unit
from .rigs import MAX_BONES_PER_VERTEX
from .tangents import distinct_rows, spherical_uvs, tangents_of

COMPONENT_TYPES = {"<u2": 5123, "<u4": 5125}


def y_up(vectors):
    return numpy.hstack([vectors[:, [0, 2]], 0 - vectors[:, 1:2], vectors[:, 3:]])


def add_integers(glb, values, kind):
    dtype = "<u2" if values.max() < 0xFFFF else "<u4"
    return glb.add_array(values.astype(dtype), componentType=COMPONENT_TYPES[dtype], type=kind)


def add_positions(glb, positions):
    return glb.add_accessor(positions, min=positions.min(0).tolist(), max=positions.max(0).tolist())


def is_flat(mesh):
    """Cycles then shades each triangle by its own plane, even where a face is not planar."""
    if bpy.app.version >= (4, 1, 0):
        return mesh.normals_domain == "FACE"
    return not mesh.has_custom_normals and not read(mesh.polygons, "use_smooth", "?").any()


def corner_normals(mesh):
    if bpy.app.version >= (4, 1, 0):
        return rows(mesh.corner_normals, "vector")
    mesh.calc_normals_split()
    return rows(mesh.loops, "normal")


def skin_of(mesh, group_names, bones):
    """Joints and weights for each vertex, in sets of four. The joint after the bones holds vertices with no weight."""
    joint_of = {group: bones.index(name) for group, name in enumerate(group_names) if name in bones}
    influences = []
    for vertex in mesh.vertices:
        own = [(each.weight, joint_of[each.group]) for each in vertex.groups if each.weight and each.group in joint_of]
        influences.append(sorted(own, reverse=True)[:MAX_BONES_PER_VERTEX] or [(1, len(bones))])
    width = -(-max(map(len, influences)) // 4) * 4
    table = numpy.array([own + [(0, 0)] * (width - len(own)) for own in influences])
    return table[:, :, 1], table[:, :, 0] / table[:, :, 0].sum(1, keepdims=True)


class MeshWriter:
    """Its arrays have a row for each corner of each triangle, unless they say otherwise."""

    def __init__(self, topology, poses, layers, bones):
        """`poses` has vertex positions: the base, and then each morph target."""
        self.topology, self.poses, self.layers, self.mesh = topology, poses, layers, topology.mesh
        mesh = self.mesh
        self.move_to(poses[0])
        mesh.calc_loop_triangles()
        corners = read(mesh.loop_triangles, "loops", "i", 3)
        faces = numpy.arange(len(mesh.polygons)).repeat(read(mesh.polygons, "loop_total", "i"))[corners]
        self.vertices = read(mesh.loops, "vertex_index", "i")[corners]
        self.elements = {"POINT": self.vertices, "CORNER": corners, "FACE": faces}
        self.slots = read(mesh.polygons, "material_index", "i").clip(0, len(topology.materials) - 1)[faces]
        self.is_flat = is_flat(mesh)
        self.skin = skin_of(mesh, topology.group_names, bones) if bones else None
        self.derived, self.tangents = {}, {}

    def move_to(self, positions):
        if not numpy.array_equal(positions, rows(self.mesh.vertices, "co")):
            self.mesh.vertices.foreach_set("co", positions.ravel())
            self.mesh.update()

    def normals_in(self, positions):
        if self.is_flat:
            first, second, third = (positions[self.vertices[corner::3]] for corner in range(3))
            return unit(numpy.cross(second - first, third - first)).repeat(3, 0)
        self.move_to(positions)
        return numpy.nan_to_num(corner_normals(self.mesh))[self.elements["CORNER"]]

    def attribute(self, name):
        if name in DERIVED and name not in self.derived:
            self.move_to(self.poses[0])
            self.derived[name] = DERIVED[name](self.mesh)
        layer = self.derived.get(name) or self.layers.get(name)
        return layer and layer[1][self.elements[layer[0]]].astype("f")

    def tangent(self, uv_map):
        if uv_map not in self.tangents:
            positions, uvs = self.poses[0][self.vertices], self.attribute(uv_map or "uv")
            if uvs is None or uvs.shape[1] != 2:
                uvs = spherical_uvs(positions)
            self.tangents[uv_map] = tangents_of(positions, self.normals_in(self.poses[0]), uvs)
        return self.tangents[uv_map]

    def columns_for(self, material, needs):
        """By their names in the glTF."""
        columns = {f"_{name}": self.attribute(name) for _, name in needs.of([material], "vertex")}
        uvs = columns.pop("_uv", None)
        if uvs is not None:
            columns["TEXCOORD_0"] = uvs * [1, -1] + [0, 1]
        for number, (_, uv_map) in enumerate(needs.of([material], "tangent")):
            tangents = self.tangent(uv_map)
            columns.update({f"_mesh.tangent.{uv_map}": tangents} if number else {"TANGENT": y_up(tangents)})
        return {name: column for name, column in columns.items() if column is not None}

    def primitive(self, glb, material, needs):
        """None if no face has this material."""
        chosen = numpy.flatnonzero(numpy.array([each == material for each in self.topology.materials])[self.slots])
        if not len(chosen):
            return None
        columns = {name: column[chosen] for name, column in self.columns_for(material, needs).items()}
        has_normals = not self.is_flat or "TANGENT" in columns
        _, sets = distinct_rows([self.vertices[chosen], *columns.values()])
        # Corners are one vertex only if their normals agree in every pose.
        for pose in self.poses if has_normals else []:
            _, sets = distinct_rows([sets, self.normals_in(pose)[chosen]])
        kept, indices = distinct_rows([sets])
        vertices = self.vertices[chosen[kept]]

        def shape_in(pose):
            normals = {"NORMAL": y_up(self.normals_in(pose)[chosen[kept]])} if has_normals else {}
            return {"POSITION": y_up(pose[vertices]), **normals}

        def accessors_of(arrays):
            return {
                name: add_positions(glb, values) if name == "POSITION" else glb.add_accessor(values)
                for name, values in arrays.items()
            }

        base = shape_in(self.poses[0])
        attributes = accessors_of({**base, **{name: column[kept] for name, column in columns.items()}})
        for first in range(0, self.skin[0].shape[1] if self.skin else 0, 4):
            joints, weights = (each[vertices, first:first + 4] for each in self.skin)
            attributes[f"JOINTS_{first // 4}"] = add_integers(glb, joints, "VEC4")
            attributes[f"WEIGHTS_{first // 4}"] = glb.add_accessor(weights)
        primitive = {"attributes": attributes, "indices": add_integers(glb, indices, "SCALAR")}
        for shape in map(shape_in, self.poses[1:]):
            primitive.setdefault("targets", []).append(accessors_of({name: shape[name] - base[name] for name in base}))
        return primitive

    def write(self, glb, needs, material_index):
        """Returns the mesh's index."""
        primitives = []
        for material in dict.fromkeys(self.topology.materials):
            primitive = self.primitive(glb, material, needs)
            if not primitive:
                continue
            if material:
                primitive["material"] = material_index(material)
            if needs.of([material], "material"):
                primitive["extras"] = {"tabfarm": {"attributes": {"info.materialIndex": material.pass_index}}}
            primitives.append(primitive)
        return glb.append("meshes", {"primitives": primitives})
