"""Hair curves, particle hair and point clouds."""
import bpy
import numpy
from bsdfs import BLUE, GOLD, RED, WHITE, bsdf, even_sky, panel
from graphs import matte, node, paint
from lamps import lamp, output


def stage(scene, shape):
    scene.cycles.samples, scene.cycles_curves.shape, scene.cycles.sample_clamp_indirect = 256, shape, 0
    even_sky(0.5)
    panel(12, (0, 0, -0.3), (0, 0, 0), lambda tree: matte(tree, (0.4, 0.4, 0.4, 1)))
    lamp("SUN", (1, 1, 1), (0, 0, 5), (0.2, -0.8, 0), energy=2, angle=0.5)


def add(data, location):
    obj = bpy.data.objects.new(data.name, data)
    bpy.context.collection.objects.link(obj)
    obj.location, bpy.context.view_layer.objects.active = location, obj
    return obj


def tuft(location, shader, count=120, keys=5):
    random = numpy.random.default_rng(1)
    share = numpy.linspace(0, 1, keys)[None, :, None]
    roots, leans = (random.uniform(-0.5, 0.5, (count, 1, 3)) * [1, 1, 0] for _ in range(2))
    curves = bpy.data.hair_curves.new("tuft")
    curves.add_curves([keys] * count)
    positions = roots + share * [0, 0, 1.6] + share**2 * leans * 1.5
    curves.attributes["position"].data.foreach_set("vector", positions.ravel())
    radii = numpy.tile(numpy.linspace(0.02, 0.008, keys), count)
    curves.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", radii)
    obj = add(curves, location)
    paint(shader)
    return obj


def tufts(shape, *shaders):
    def build(scene):
        stage(scene, shape)
        for place, shader in enumerate(shaders):
            tuft((1.6 * (place - 1), 0, -0.3), shader)
    return build


def painted_by_strand(tree):
    parts = [output(tree, "HairInfo", name) for name in ("Intercept", "Random", "Thickness")]
    thickness = node(tree, "Math", {0: parts[2], 1: 20}, operation="MULTIPLY")
    return matte(tree, node(tree, "CombineXYZ", {0: parts[0], 1: parts[1], 2: thickness}))


def instanced(scene):
    stage(scene, "THICK")
    first = tuft((-1.3, 0, -0.3), painted_by_strand)
    second = add(first.data, (1, 0, -0.3))
    second.scale, second.rotation_euler = (1.4, 1.4, 1.4), (0, 0.3, 1)
    # Moving keeps it an instance.
    second.keyframe_insert("location", frame=1)
    second.location.x += 1
    second.keyframe_insert("location", frame=2)
    scene.frame_end = 2
    scene.frame_set(1)


def particles(scene):
    stage(scene, "RIBBONS")
    bpy.ops.mesh.primitive_uv_sphere_add(segments=12, ring_count=6, radius=0.5, location=(0, 0, 0.6))
    obj = bpy.context.object
    obj.rotation_euler, obj.scale = (0.4, 0, 0), (1.3, 1.3, 1.3)
    paint(lambda tree: matte(tree, output(tree, "TexCoord", "UV")))
    settings = obj.modifiers.new("fur", "PARTICLE_SYSTEM").particle_system.settings
    settings.type, settings.count, settings.hair_length, settings.render_step = "HAIR", 40, 0.8, 2
    settings.child_type, settings.rendered_child_count, settings.roughness_2 = "INTERPOLATED", 10, 0.1
    settings.radius_scale, settings.shape = 0.04, -0.4


def points(scene):
    stage(scene, "RIBBONS")
    random = numpy.random.default_rng(2)
    cloud = bpy.data.pointclouds.new("cloud")
    cloud.resize(150)
    cloud.attributes["position"].data.foreach_set("vector", (random.uniform(-1, 1, (150, 3)) * [2, 1, 0.6]).ravel())
    cloud.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", random.uniform(0.03, 0.2, 150))
    add(cloud, (0, 0, 0.5))
    paint(lambda tree: node(tree, "BsdfPrincipled", {"Base Color": node(tree, "CombineXYZ", {
        0: output(tree, "PointInfo", "Random"), 1: output(tree, "PointInfo", "Radius"), 2: 0.5,
    })}))


def scenes():
    principled = [
        bsdf("HairPrincipled", {"parametrization": "MELANIN"}, Melanin=0.3, Random_Color=0.8, Coat=0.4),
        bsdf("HairPrincipled", Color=BLUE, Roughness=0.6, Radial_Roughness=0.8),
        bsdf("HairPrincipled", {"parametrization": "ABSORPTION"}, Offset=0.15, IOR=1.8, Random_Roughness=0.5),
    ]
    yield "Principled Hair on ribbons", tufts("RIBBONS", *principled)
    yield "Principled Hair on round strands", tufts("THICK", *principled)
    yield "other shaders on ribbons", tufts(
        "RIBBONS",
        bsdf("Hair", Color=GOLD, RoughnessU=0.3, RoughnessV=0.4, Offset=0.1),
        bsdf("Principled", Base_Color=RED),
        bsdf("Hair", {"component": "Transmission"}, Color=WHITE, RoughnessU=0.3, RoughnessV=0.4),
    )
    yield "Curves Info on instances", instanced
    yield "particle hair with children", particles
    yield "a point cloud", points
