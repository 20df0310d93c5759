"""Reads hair curves, particle hair and point clouds into one form: points with radii, in strands."""
from itertools import chain

import numpy

from .arrays import read
from .layers import default_colors, default_uv_map, rows, texture_space, unit, values_of

DEFAULT_RADIUS = {"CURVES": 0.005, "POINTCLOUD": 0.01}
# Strands are drawn as straight segments. These are split until most of them bend by less than this many radians.
MAX_BEND, MAX_SPLITS = 0.25, 4


class Strands:
    """`counts` has the points in each strand, and `layers` a row for each point. A cloud has strands of one point."""

    def __init__(self, form, counts, positions, radii, slots):
        self.form, self.counts, self.slots = form, counts, slots
        self.positions, self.radii = numpy.nan_to_num(positions), numpy.nan_to_num(radii).clip(0)
        self.layers, self.starts = {}, counts.cumsum() - counts

    def for_each_point(self, values):
        return values.repeat(self.counts, 0)

    def distances(self):
        """How far along its strand each point lies, and each strand's length."""
        steps = numpy.linalg.norm(numpy.diff(self.positions, axis=0, prepend=self.positions[:1]), axis=1)
        steps[self.starts] = 0
        sums = steps.cumsum(dtype=float)
        distances = sums - self.for_each_point(sums[self.starts])
        return distances, distances[self.starts + self.counts - 1]

    def intercepts(self):
        distances, lengths = self.distances()
        return distances / self.for_each_point(numpy.where(lengths > 0, lengths, 1))

    def add_built_in(self, names, space):
        """`space` is the scale and offset that give generated coordinates, which are those of a strand's root."""
        built_in = {
            "strand.intercept": self.intercepts,
            "strand.length": lambda: self.for_each_point(self.distances()[1]),
            "strand.number": lambda: self.for_each_point(numpy.arange(len(self.counts))),
            "generated": lambda: self.for_each_point(self.positions[self.starts] * space[0] + space[1]),
        }
        self.layers.update({name: built_in[name]().reshape(len(self.radii), -1) for name in names if name in built_in})

    def splits_needed(self):
        """Into how many straight parts each span between two points should be split."""
        directions = unit(numpy.diff(self.positions, axis=0))
        is_inner = numpy.ones(len(self.radii), bool)
        is_inner[self.starts] = is_inner[self.starts + self.counts - 1] = False
        cosines = (directions[1:] * directions[:-1]).sum(1)[is_inner[1:-1]]
        bend = numpy.percentile(numpy.arccos(cosines.clip(-1, 1)), 75) if len(cosines) else 0
        return int(min(MAX_SPLITS, max(1, numpy.ceil(bend / MAX_BEND))))


class Splitting:
    """Places points along the Catmull-Rom splines that Cycles draws through the strands' own."""

    def __init__(self, strands, splits):
        counts = (strands.counts - 1) * splits + 1
        self.strand = numpy.arange(len(counts)).repeat(counts)
        place = numpy.arange(counts.sum()) - (counts.cumsum() - counts)[self.strand]
        self.is_last, self.splits = place == counts[self.strand] - 1, splits
        self.first, self.last = strands.starts[self.strand], (strands.starts + strands.counts - 1)[self.strand]
        self.before, self.share = self.first + place // splits, (place % splits / splits).astype("f")[:, None]

    def near(self, values, offset):
        return values[(self.before + offset).clip(self.first, self.last)]

    def linear(self, values):
        return self.near(values, 0) + self.share * (self.near(values, 1) - self.near(values, 0))

    def smooth(self, values):
        if self.splits == 1:
            return values
        a, b, c, d = (self.near(values, offset) for offset in range(-1, 3))
        share = self.share
        return b + share / 2 * (c - a + share * (2 * a - 5 * b + 4 * c - d + share * (3 * (b - c) + d - a)))


def form_of(scene):
    return "ribbons" if scene.cycles_curves.shape == "RIBBONS" else "tubes"


def of_data(obj, scene, names):
    """Hair curves or a point cloud. None if it is empty."""
    data, is_cloud = obj.data, obj.type == "POINTCLOUD"
    if not len(data.points):
        return None

    def column(name, fallback, length):
        return values_of(data.attributes[name])[:, 0] if name in data.attributes else numpy.full(length, fallback, "f")

    positions = rows(data.attributes["position"].data, "vector")
    counts = numpy.ones(len(positions), int) if is_cloud else numpy.diff(read(data.curve_offset_data, "value", "i"))
    radii = column("radius", DEFAULT_RADIUS[obj.type], len(positions))
    slots = column("material_index", 0, len(counts))[:len(counts)].astype(int)
    strands = Strands("spheres" if is_cloud else form_of(scene), counts, positions, radii, slots)
    for name in names:
        attribute = data.attributes.get("surface_uv_coordinate" if name == "uv" else name)
        values = values_of(attribute) if attribute else None
        if values is not None:
            strands.layers[name] = strands.for_each_point(values) if attribute.domain == "CURVE" else values
    strands.add_built_in(names, (1, 0))
    return strands


def hair_modifiers(obj):
    modifiers = (each for each in obj.modifiers if each.type == "PARTICLE_SYSTEM" and each.show_render)
    settings = ((each, each.particle_system.settings) for each in modifiers)
    return [each for each, own in settings if own.type == "HAIR" and own.render_type == "PATH"]


def root_layer(obj, modifier, numbers, name):
    """The emitter's UV map or colours of this name, under each strand's root. None if it has none."""
    mesh, system = obj.data, modifier.particle_system
    name = default_uv_map(mesh) if name == "uv" else default_colors(mesh) if name == "vertex_color" else name
    particles = list(system.particles)
    uv_map, colors = mesh.uv_layers.find(name), mesh.vertex_colors.find(name)
    if uv_map < 0 and colors < 0:
        return None
    function = system.uv_on_emitter if uv_map >= 0 else system.mcol_on_emitter
    layer = {"uv_no": uv_map} if uv_map >= 0 else {"vcol_no": colors}
    values = numpy.array([
        function(modifier, particle=particles[min(number, len(particles) - 1)], particle_no=number, **layer)[:]
        for number in numbers
    ], "f")
    # Colours come in sRGB.
    return values if uv_map >= 0 else numpy.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def of_particles(obj, modifier, scene, names):
    """One system's hair, in the object's space. Where there are children, only they are drawn."""
    system = modifier.particle_system
    settings, parents, children = system.settings, len(system.particles), len(system.child_particles)
    numbers = range(parents, parents + children) if children and settings.child_type != "NONE" else range(parents)
    if not numbers:
        return None
    steps = 2**settings.render_step + 1 + settings.kink_extra_steps * (settings.kink == "SPIRAL")
    keys = (system.co_hair(obj, particle_no=number, step=step) for number in numbers for step in range(steps))
    in_world = numpy.fromiter(chain.from_iterable(keys), "f", 3 * steps * len(numbers)).reshape(-1, steps, 3)
    # A strand that ends early has zeros for its other points, and one that was culled has nothing else.
    is_given = numpy.logical_and.accumulate(in_world.any(2) | (numpy.arange(steps) == 0), 1)
    is_given &= is_given[:, 1:2]
    kept = numpy.flatnonzero(is_given[:, 0])
    if not len(kept):
        return None
    to_object = numpy.array(obj.matrix_world.inverted_safe(), "f")
    positions = in_world[is_given] @ to_object[:3, :3].T + to_object[:3, 3]
    slots = numpy.full(len(kept), settings.material - 1)
    strands = Strands(form_of(scene), is_given[kept].sum(1), positions, numpy.zeros(len(positions), "f"), slots)
    exponent = 1 + settings.shape if settings.shape < 0 else 1 / max(1e-6, 1 - settings.shape)
    root, tip = (each * settings.radius_scale / 2 for each in (settings.root_radius, settings.tip_radius))
    strands.radii = (tip + (root - tip) * (1 - strands.intercepts()).clip(0) ** exponent).astype("f")
    if settings.use_close_tip:
        strands.radii[strands.starts + strands.counts - 1] = 0
    for name in names:
        values = root_layer(obj, modifier, (kept + numbers[0]).tolist(), name)
        if values is not None:
            strands.layers[name] = strands.for_each_point(values)
    strands.add_built_in(names, texture_space(obj.data))
    return strands
