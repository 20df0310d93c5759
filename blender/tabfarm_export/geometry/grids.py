"""Writes Tabfarm's grid files, which src/scene/geometry/grids.ts describes, from OpenVDB grids and from gas domains."""
import importlib.util
import struct

import bpy
import numpy
from numpy.lib.stride_tricks import sliding_window_view

from ..glb import Y_UP
from .layers import texture_space

CELLS, SIDE, MAX_SAMPLE = 8, 9, 0xFFFF
GAS_GRIDS = {"density": 1, "flame": 1, "temperature": 1, "color": 4, "heat": 1, "velocity": 3}
# The others are refined by the domain's noise.
COARSE_GAS_GRIDS = {"heat", "velocity"}
VDB_WIDTHS = {"float": 1, "double": 1, "vec3s": 3, "vec3d": 3}


class Grid:
    """Its samples fall to 0 just beyond `size`. The matrix takes object space to the indices of those samples."""

    def __init__(self, name, size, to_indices, layers_of):
        """`layers_of(first, count)` gives some layers along z, as an array by x, y, z and channel."""
        self.name, self.counts = name, [-(-(samples + 1) // CELLS) for samples in size]
        # The bricks start one voxel early.
        self.to_voxels = numpy.array(to_indices, float)
        self.to_voxels[:3, 3] += 1
        slabs = [self.slab(size, layers_of, place * CELLS - 1) for place in range(self.counts[2])]
        self.is_stored = numpy.array([is_stored for is_stored, _ in slabs])
        self.bricks = [bricks for _, bricks in slabs]

    def slab(self, size, layers_of, start):
        """Which bricks of one layer are not all zeros, and those bricks by channel, z, y and x."""
        first, end = max(0, start), min(size[2], start + SIDE)
        layers = numpy.nan_to_num(layers_of(first, end - first))
        padded = numpy.zeros((self.counts[0] * CELLS + 1, self.counts[1] * CELLS + 1, SIDE, layers.shape[3]), "f")
        padded[1:size[0] + 1, 1:size[1] + 1, first - start:end - start] = layers
        bricks = sliding_window_view(padded, (SIDE, SIDE), (0, 1))[::CELLS, ::CELLS].transpose(1, 0, 3, 2, 5, 4)
        is_stored = bricks.any((2, 3, 4, 5))
        return is_stored, bricks[is_stored]

    def corners(self):
        """Those of the box around its stored bricks, in object space."""
        places = numpy.argwhere(self.is_stored)[:, ::-1]
        if not len(places):
            return []
        ends = places.min(0) * CELLS, (places.max(0) + 1) * CELLS
        voxels = [[ends[corner >> axis & 1][axis] for axis in range(3)] + [1] for corner in range(8)]
        return list((voxels @ numpy.linalg.inv(self.to_voxels).T)[:, :3])

    def to_bytes(self):
        name, width = self.name.encode(), self.bricks[0].shape[1]
        low = min(bricks.min(initial=0) for bricks in self.bricks)
        high = max(bricks.max(initial=0) for bricks in self.bricks)
        samples = (((bricks - low) / ((high - low) or 1) * MAX_SAMPLE).round().astype("<u2") for bricks in self.bricks)
        stored = self.is_stored.ravel()
        return b"".join([
            struct.pack("<I", len(name)) + name + bytes(-len(name) % 4),
            struct.pack("<5I14f", width, stored.sum(), *self.counts, low, high, *(self.to_voxels @ Y_UP.T)[:3].ravel()),
            (stored.cumsum() * stored).astype("<u4").tobytes(),
            *(numpy.pad(bricks, [(0, 0)] * 4 + [(0, 1)]).tobytes() for bricks in samples),
        ])


def grid_file(grids):
    return b"".join([struct.pack("<4sII", b"TFGR", 1, len(grids)), *(grid.to_bytes() for grid in grids)])


def openvdb():
    """None if this Blender was built without the module."""
    name = "openvdb" if bpy.app.version >= (4, 4, 0) else "pyopenvdb"
    return importlib.util.find_spec(name) and importlib.import_module(name)


def of_vdb(grid):
    is_empty = grid.empty()
    low, high = ((0, 0, 0), (0, 0, 0)) if is_empty else grid.evalActiveVoxelBoundingBox()
    size, width = [last - first + 1 for first, last in zip(low, high)], VDB_WIDTHS[grid.valueTypeName]
    origin, *ends = (numpy.array(grid.transform.indexToWorld(tuple(low + step))) for step in numpy.eye(4, 3, -1))
    to_object = numpy.vstack([numpy.column_stack([*(end - origin for end in ends), origin]), [0, 0, 0, 1]])

    def layers_of(first, count):
        layers = numpy.zeros((size[0], size[1], count) + (3,) * (width == 3), "f")
        grid.copyToArray(layers, (low[0], low[1], low[2] + first))
        return layers.reshape(size[0], size[1], count, width)

    return Grid(grid.name, size, numpy.linalg.inv(to_object), layers_of)


def volume_grids(volume, names, folder, warn):
    """The named grids of an evaluated Volume. Blender gives their values only by way of a file."""
    path = folder / "volume.vdb"
    if not volume.grids.load() or not volume.grids.save(str(path)):
        warn(f"its volume could not be read: {volume.grids.error_message}")
        return []
    module = openvdb()
    present = [each.name for each in volume.grids if each.name in names]
    grids = [module.read(str(path), name) for name in dict.fromkeys(present)]
    for grid in grids:
        if grid.valueTypeName not in VDB_WIDTHS:
            warn(f'its grid "{grid.name}" is left out, since it holds no floats')
    return [of_vdb(grid) for grid in grids if grid.valueTypeName in VDB_WIDTHS]


def gas_grids(obj, domain, names):
    """The named grids of an evaluated gas domain. They fill its mesh's texture space."""
    scale, offset = texture_space(obj.data)
    grids = []
    for name in (each for each in GAS_GRIDS if each in names):
        refinement = domain.noise_scale if domain.use_noise and name not in COARSE_GAS_GRIDS else 1
        size, source = numpy.array(domain.domain_resolution) * refinement, getattr(domain, f"{name}_grid")
        values = numpy.empty(len(source), "f")
        if not len(values) or len(values) != size.prod() * GAS_GRIDS[name]:
            continue
        source.foreach_get(values)
        dense = values.reshape(*size[::-1], -1).transpose(2, 1, 0, 3)
        if name == "color":
            # It is stored times its alpha, which is the density.
            dense = dense[..., :3] / numpy.where(dense[..., 3:] > 1e-6, dense[..., 3:], 1)
        to_indices = numpy.diag([*(scale * size), 1])
        to_indices[:3, 3] = offset * size - 0.5
        grids.append(Grid(name, size, to_indices, lambda first, count, dense=dense: dense[:, :, first:first + count]))
    return grids
