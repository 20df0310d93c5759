"""Volume objects and gas domains. Each becomes a box around all of its grids, and a grid file for each frame."""
import numpy

from ..losses import MISSING
from ..settings import visibility_of
from ..tracks import Track
from .grids import gas_grids, grid_file, openvdb, volume_grids
from .instances import Instance
from .layers import texture_space
from .primitives import add_integers, add_positions, y_up

# A corner's number has a bit for each axis.
BOX_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
# A box is this much larger than its grids, so that it does not lie in the plane of a floor that they stand on.
MARGIN = 0.002
DEFAULT_GRAPH = {
    "nodes": [{"type": "ShaderNodeVolumePrincipled", "name": "Volume", "properties": {}, "inputs": {}}],
    "outputs": {"Volume": {"node": 0, "output": "Volume"}},
}


def gas_domain_of(obj):
    domains = (each.domain_settings for each in obj.modifiers if each.type == "FLUID" and each.fluid_type == "DOMAIN")
    return next((domain for domain in domains if domain and domain.domain_type == "GAS"), None)


def is_volume(obj):
    return obj.type == "VOLUME" or (obj.type == "MESH" and bool(gas_domain_of(obj)))


def is_static(source):
    return source.type == "VOLUME" and not source.modifiers and not source.data.is_sequence


class VolumeInstance(Instance):
    def __init__(self, name, material, needs, visibility):
        super().__init__(name, needs, visibility)
        self.material, self.blob, self.corners = material, Track(), []

    def write_box(self, glb, frame_count, material):
        low, high = numpy.min(self.corners, 0), numpy.max(self.corners, 0)
        ends = low - MARGIN * (high - low), high + MARGIN * (high - low)
        positions = numpy.array([[ends[corner >> axis & 1][axis] for axis in range(3)] for corner in range(8)], "f")
        primitive = {
            "attributes": {"POSITION": add_positions(glb, y_up(positions))},
            "indices": add_integers(glb, numpy.array(BOX_FACES)[:, [0, 1, 2, 0, 2, 3]].ravel(), "SCALAR"),
            "material": material,
        }
        node = self.write(glb, frame_count, glb.append("meshes", {"primitives": [primitive]}))
        pointer, blobs = f"nodes/{node}/extras/tabfarm/grids", list(dict.fromkeys(self.blob.values))
        glb.put(f"{pointer}/blobs", blobs)
        # A grid changes halfway between two frames, where no shutter is open.
        frames = [max(0, frame - 0.5) for frame in self.blob.frames]
        glb.animate(f"{pointer}/step", frames, [blobs.index(blob) for blob in self.blob.values], "STEP")


class Volumes:
    def __init__(self, job, meshes):
        """It shares what `meshes` knows of materials and of the frame."""
        self.job, self.meshes, self.instances, self.static = job, meshes, {}, {}
        # Whether each object has had any voxels.
        self.is_filled = {}

    def add(self, frame, key, instance):
        obj, source, meshes = instance.object, instance.object.original, self.meshes
        material = meshes.materials_of(obj, source)[0]
        known, which = (self.static, source) if is_static(source) else (meshes.seen, (source, obj.data.as_pointer()))
        if which not in known:
            known[which] = self.read(obj, source, material)
        blob, corners = known[which]
        self.is_filled[source] = self.is_filled.get(source) or bool(corners)
        if not corners:
            return
        if (key, material) not in self.instances:
            needs = meshes.needs.of([material], "object", "property", "instancer")
            visibility = visibility_of(instance, self.job)
            self.instances[key, material] = VolumeInstance(source.name, material, needs, visibility)
        own = self.instances[key, material]
        own.add(frame, instance.matrix_world.copy())
        own.blob.add(frame, blob)
        own.corners += corners
        own.attributes.add(frame, {**meshes.attributes.of(instance, own.needs), **self.mapping_of(instance)})

    @staticmethod
    def mapping_of(instance):
        """Its generated coordinates, and what keeps a volume in object space as opaque at any scale."""
        obj = instance.object
        scale, offset = ([1, 1, 1], [0, 0, 0]) if obj.type == "VOLUME" else texture_space(obj.data)
        is_relative = obj.type == "VOLUME" and obj.data.render.space == "OBJECT"
        stretch = numpy.linalg.norm(numpy.array(instance.matrix_world)[:3, :3].sum(1)) / 3**0.5 if is_relative else 1
        mapping = {"generated.scale": list(scale), "generated.offset": list(offset)}
        return {**mapping, "volume.density": 1 / float(stretch or 1)}

    def read(self, obj, source, material):
        """The number of its grid file's blob, and the corners of its grids."""
        names = {name for _, name in self.meshes.needs.of([material], "grid", "vertex")} | {"density"}
        warn = self.job.losses.of(source.name)
        if obj.type != "VOLUME":
            grids = gas_grids(obj, gas_domain_of(obj), names)
        elif openvdb():
            grids = volume_grids(obj.data, names, self.job.folder, lambda what: warn(what, MISSING))
        else:
            warn("its volume is left out, since this Blender lacks OpenVDB's Python module", MISSING)
            grids = []
        corners = [corner for grid in grids for corner in grid.corners()]
        return corners and self.job.add_blob(grid_file(grids)), corners

    def check(self):
        for source in (source for source, is_filled in self.is_filled.items() if not is_filled):
            self.job.losses.of(source.name)("its volume is empty, so its cache or its file may be missing", MISSING)

    def write(self, glb, frame_count, material_index):
        for instance in self.instances.values():
            default = {"doubleSided": True, "extras": {"tabfarm": {"graph": DEFAULT_GRAPH}}}
            material = material_index(instance.material) if instance.material else glb.append("materials", default)
            instance.write_box(glb, frame_count, material)
