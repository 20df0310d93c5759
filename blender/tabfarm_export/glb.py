"""Writes a .glb."""
import hashlib
import json
import struct

import numpy
from mathutils import Matrix

FLOAT = 5126
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
Y_UP = numpy.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], float)
MAX_SHEAR = 1e-4


def quaternions(rotations):
    """Converts rotation matrices, choosing each quaternion's sign to be nearest to the one before."""
    rows = numpy.array([Matrix(rotation).to_quaternion() for rotation in rotations.tolist()])[:, [1, 2, 3, 0]]
    rows[1:] *= numpy.cumprod(numpy.where((rows[1:] * rows[:-1]).sum(1) < 0, -1, 1))[:, None]
    return rows


def decompose(matrices):
    """TRS nodes, outermost first, whose product is each matrix. A shear takes three nodes."""
    linear = matrices[:, :3, :3]
    left, _, right = numpy.linalg.svd(linear)
    rotation = left @ right
    rotation[numpy.linalg.det(rotation) < 0, :, 0] *= -1
    stretch = rotation.transpose(0, 2, 1) @ linear
    scale = numpy.diagonal(stretch, axis1=1, axis2=2)
    outer = {"translation": matrices[:, :3, 3], "rotation": quaternions(rotation)}
    if abs(stretch - scale[:, None] * numpy.eye(3)).max() <= MAX_SHEAR * abs(scale).max():
        return [{**outer, "scale": scale}]
    # Moving any reflection to the outer node leaves a symmetric matrix, which is a scale along its eigenvectors.
    mirror = numpy.ones_like(scale)
    mirror[numpy.linalg.det(stretch) < 0, 0] = -1
    scale, axes = numpy.linalg.eigh(mirror[:, :, None] * stretch)
    axes[numpy.linalg.det(axes) < 0, :, 0] *= -1
    along = quaternions(axes)
    return [{**outer, "scale": mirror}, {"rotation": along, "scale": scale}, {"rotation": along * [-1, -1, -1, 1]}]


class Glb:
    def __init__(self, fps, frames):
        """`frames` are Tabfarm's numbers for the frames that were recorded."""
        self.json = {"asset": {"version": "2.0", "generator": "Tabfarm export"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.binary = bytearray()
        self.fps, self.frames = fps, [frames[0] - 1, *frames, frames[-1] + 1]
        self.channels, self.samplers, self.inputs = [], [], {}
        self.views, self.accessors = {}, {}

    def append(self, pointer, item):
        *path, key = pointer.split("/")
        items = self.at(path).setdefault(key, [])
        items.append(item)
        return len(items) - 1

    def at(self, path):
        part = self.json
        for key in path:
            part = part[int(key)] if isinstance(part, list) else part.setdefault(key, {})
        if "extensions" in path:
            self.use(path[path.index("extensions") + 1])
        return part

    def put(self, pointer, value):
        *path, key = pointer.split("/")
        parent = self.at(path)
        parent[int(key) if isinstance(parent, list) else key] = value

    def use(self, extension):
        if extension not in self.json.setdefault("extensionsUsed", []):
            self.json["extensionsUsed"].append(extension)

    def add_view(self, data):
        """Equal bytes are stored once."""
        key = hashlib.sha256(data).digest()
        if key not in self.views:
            view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
            self.binary += data + bytes(-len(data) % 4)
            self.views[key] = self.append("bufferViews", view)
        return self.views[key]

    def add_array(self, values, **accessor):
        """Equal arrays share an accessor, so that equal meshes are also read once."""
        accessor = {"bufferView": self.add_view(values.tobytes()), "count": len(values), **accessor}
        key = json.dumps(accessor)
        if key not in self.accessors:
            self.accessors[key] = self.append("accessors", accessor)
        return self.accessors[key]

    def add_accessor(self, rows, **more):
        rows = numpy.array(rows, "<f4").reshape(len(rows), -1)
        return self.add_array(rows, componentType=FLOAT, type=TYPES[rows.shape[1]], **more)

    def animate(self, pointer, frames, values, interpolation="LINEAR"):
        """Sets the first value, and adds a channel if the others differ."""
        values = numpy.array(values)
        self.put(pointer, values[0].tolist())
        if (values == values[0]).all():
            return
        if tuple(frames) not in self.inputs:
            numbers = numpy.interp(frames, range(-1, len(self.frames) - 1), self.frames)
            times = (numbers / self.fps).astype("<f4").tolist()
            self.inputs[tuple(frames)] = self.add_accessor(times, min=times[:1], max=times[-1:])
        kind, index, path = pointer.split("/", 2)
        if kind == "nodes":
            target = {"node": int(index), "path": path}
        else:
            self.use("KHR_animation_pointer")
            target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": f"/{pointer}"}}}
        output = self.add_accessor(values.ravel() if path == "weights" else values)
        self.channels.append({"sampler": len(self.samplers), "target": target})
        self.samplers.append({"input": self.inputs[tuple(frames)], "output": output, "interpolation": interpolation})

    def animate_fields(self, pointer, fields):
        for path, track in fields.items():
            if isinstance(track.values[0], str):
                self.put(f"{pointer}/{path}", track.values[0])
            else:
                self.animate(f"{pointer}/{path}", track.frames, track.values)

    def add_node(self, parent, **node):
        index = self.append("nodes", node)
        self.append("scenes/0/nodes" if parent is None else f"nodes/{parent}/children", index)
        return index

    def add_moving_node(self, parent, track, is_aimed=False, **node):
        """Takes a track of Blender's matrices. A lamp or camera `is_aimed`: it faces its own -Z in both programs."""
        matrices = Y_UP @ numpy.array(track.values if track.moves else track.values[:1])
        for factor in decompose(matrices if is_aimed else matrices @ Y_UP.T):
            parent = self.add_node(parent)
            for path, values in factor.items():
                self.animate(f"nodes/{parent}/{path}", track.frames, values)
        self.json["nodes"][parent].update(node)
        return parent

    def to_bytes(self):
        if self.channels:
            self.json["animations"] = [{"name": "Scene", "channels": self.channels, "samplers": self.samplers}]
        self.json["buffers"] = [{"byteLength": len(self.binary)}]
        text = json.dumps(self.json, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self.binary), len(text), b"JSON")
        return b"".join([header, text, struct.pack("<I4s", len(self.binary), b"BIN"), self.binary])
