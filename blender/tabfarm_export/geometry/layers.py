"""Reads a mesh's attributes as Cycles does. A layer is a domain, and a row of one to four floats for each element."""
import numpy

from .arrays import read

# For each type of attribute, the property that holds it, that property's type and its width.
FIELDS = {
    "FLOAT": ("value", "f", 1),
    "INT": ("value", "i", 1),
    "INT8": ("value", "i", 1),
    "BOOLEAN": ("value", "?", 1),
    "FLOAT2": ("vector", "f", 2),
    "FLOAT_VECTOR": ("vector", "f", 3),
    "FLOAT4": ("vector", "f", 4),
    "FLOAT_COLOR": ("color", "f", 4),
    "BYTE_COLOR": ("color", "f", 4),
    "QUATERNION": ("value", "f", 4),
}


def rows(items, name, kind="f", width=3):
    return read(items, name, kind, width).reshape(-1, width)


def unit(vectors):
    lengths = numpy.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / numpy.where(lengths > 0, lengths, 1)


def sums(groups, values, count):
    """Adds up the rows of each group."""
    return numpy.stack([numpy.bincount(groups, column, count) for column in values.T], 1)


def values_of(attribute):
    field = FIELDS.get(attribute.data_type)
    return field and numpy.nan_to_num(rows(attribute.data, *field).astype("f"))


def default_uv_map(mesh):
    return next((layer.name for layer in mesh.uv_layers if layer.active_render), "")


def default_colors(mesh):
    colors = mesh.color_attributes
    return colors[colors.render_color_index].name if 0 <= colors.render_color_index < len(colors) else ""


def stored_layer(mesh, name):
    """None if the mesh has no such attribute."""
    name = default_uv_map(mesh) if name == "uv" else default_colors(mesh) if name == "vertex_color" else name
    attribute = mesh.attributes.get(name)
    # Before Blender 3.5, UV maps and positions were not attributes.
    if not attribute and name in mesh.uv_layers:
        return "CORNER", numpy.nan_to_num(rows(mesh.uv_layers[name].data, "uv", "f", 2))
    if not attribute and name == "position":
        return "POINT", rows(mesh.vertices, "co")
    values = values_of(attribute) if attribute else None
    if values is None or not len(values):
        return None
    if attribute.domain != "EDGE":
        return attribute.domain, values
    ends, count = read(mesh.edges, "vertices", "i", 2), len(mesh.vertices)
    means = sums(ends, values.repeat(2, 0), count) / numpy.bincount(ends, None, count).clip(1)[:, None]
    return "POINT", means > 0 if attribute.data_type == "BOOLEAN" else means


def texture_space(mesh):
    """The scale and offset that take the mesh's box to the unit cube."""
    size = numpy.array(mesh.texspace_size)
    scale = numpy.divide(0.5, size, out=numpy.zeros(3), where=size != 0)
    return scale, 0.5 - numpy.array(mesh.texspace_location) * scale


def pointiness(mesh):
    """The angle between a vertex's normal and its mean edge, in half turns, averaged with its neighbours'."""
    positions, welded = numpy.unique(rows(mesh.vertices, "co") + 0, axis=0, return_inverse=True)
    welded, count = welded.ravel(), len(positions)
    normals = unit(sums(welded, rows(mesh.vertices, "normal"), count))
    edges = numpy.unique(numpy.sort(welded[rows(mesh.edges, "vertices", "i", 2)]), axis=0)
    starts, ends = edges.ravel(), edges[:, ::-1].ravel()
    degrees = numpy.bincount(starts, None, count)
    mean_edges = sums(starts, unit(positions[ends] - positions[starts]), count) / degrees.clip(1)[:, None]
    angles = numpy.arccos((normals * mean_edges).sum(1).clip(-1, 1)) / numpy.pi
    return "POINT", ((angles + numpy.bincount(starts, angles[ends], count)) / (degrees + 1))[welded, None]


def islands(mesh):
    """Names each connected part by one of its vertices. Union by rank, edge by edge, picks the one that Cycles does."""
    parents, ranks = list(range(len(mesh.vertices))), [0] * len(mesh.vertices)

    def root_of(vertex):
        while parents[vertex] != vertex:
            vertex = parents[vertex]
        return vertex

    for edge in rows(mesh.edges, "vertices", "i", 2).tolist():
        first, second = map(root_of, edge)
        if ranks[first] < ranks[second]:
            parents[first] = second
        elif first != second:
            parents[second] = first
            ranks[first] += ranks[first] == ranks[second]
    return "POINT", numpy.array([root_of(vertex) for vertex in range(len(parents))])[:, None]


# These are computed once for a topology, from its first pose.
DERIVED = {"pointiness": pointiness, "mesh.island": islands}
