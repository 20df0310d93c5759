"""MikkTSpace's tangents (Mikkelsen 2008). Blender's own function refuses n-gons, and does not split quads as Cycles
does."""
import numpy

from .layers import sums, unit


def distinct_rows(columns):
    """The first of each set of equal rows, in order, and for each row the number of its set."""
    # Sorting a 64-bit hash is many times as fast as sorting the rows.
    key = numpy.zeros(len(columns[0]), "u8")
    for column in columns:
        words = column if column.dtype.kind in "iub" else (column.astype("f") + numpy.float32(0)).view("u4")
        for word in words.reshape(len(key), -1).T:
            key = (key ^ key >> numpy.uint64(32) ^ word.astype("u8")) * numpy.uint64(0x9E3779B97F4A7C15)
    _, firsts, sets = numpy.unique(key, return_index=True, return_inverse=True)
    order = firsts.argsort()
    return firsts[order], order.argsort()[sets]


def spherical_uvs(positions):
    """What Cycles takes for the tangents of a mesh that has no UV map."""
    x, y, z = unit(positions).T
    around = numpy.where((x == 0) & (y == 0), 0, 0.5 - numpy.arctan2(x, y) / (2 * numpy.pi))
    return numpy.stack([around, 1 - numpy.arccos(z.clip(-1, 1)) / numpy.pi], 1)


def tangents_of(positions, normals, uvs):
    """Each argument has three rows for each triangle, and so has the result. Its fourth column is the handedness."""
    corners, normal, uv = positions.reshape(-1, 3, 3), normals.reshape(-1, 3, 3), uvs.reshape(-1, 3, 2)
    edges, steps = corners[:, 1:] - corners[:, :1], uv[:, 1:] - uv[:, :1]
    turn = steps[:, 0, 0] * steps[:, 1, 1] - steps[:, 0, 1] * steps[:, 1, 0]
    along_u = (edges[:, 0] * steps[:, 1, 1:] - edges[:, 1] * steps[:, 0, 1:]) * numpy.sign(turn)[:, None]

    def across(vectors):
        return unit(vectors - normal * (vectors * normal).sum(2, keepdims=True))

    to_next, to_last = (across(numpy.roll(corners, shift, 1) - corners) for shift in (-1, 1))
    angles = numpy.arccos((to_next * to_last).sum(2, keepdims=True).clip(-1, 1))
    handedness = numpy.where(turn < 0, -1.0, 1.0).repeat(3)[:, None]
    firsts, sets = distinct_rows([positions, normals, uvs, handedness])
    axes = unit(sums(sets, (across(along_u[:, None]) * angles).reshape(-1, 3), len(firsts)))
    axes[~axes.any(1), 0] = 1
    return numpy.hstack([axes[sets], handedness])
