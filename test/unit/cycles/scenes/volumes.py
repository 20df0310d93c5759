"""Volumes: even and uneven, inside objects and around them."""
import bpy
from bsdfs import BLUE, GOLD, WHITE, even_sky, panel
from graphs import half_clear, matte, node, paint
from lamps import lamp, output


def fill(build, owner=None):
    """Gives the newest object, or the world, a volume. An object that has no material yet gets no surface."""
    if not owner and not bpy.context.object.data.materials:
        bpy.context.object.data.materials.append(bpy.data.materials.new("volume"))
        bpy.context.object.data.materials[0].node_tree.links.clear()
    tree = (owner or bpy.context.object.data.materials[0]).node_tree
    tree.links.new(build(tree), tree.get_output_node("CYCLES").inputs["Volume"])


def volume(kind, properties=None, **inputs):
    def shader(tree):
        values = {name.replace("_", " "): each(tree) if callable(each) else each for name, each in inputs.items()}
        return node(tree, f"Volume{kind}", values, **(properties or {}))
    return shader


def stage(scene, bounces=0, sky=0.2):
    scene.cycles.samples, scene.cycles.volume_bounces, scene.cycles.sample_clamp_indirect = 256, bounces, 0
    even_sky(sky)
    panel(12, (0, 0, -0.3), (0, 0, 0), lambda tree: matte(tree, (0.5, 0.5, 0.5, 1)))


def cube(shader, location, size=1.4):
    bpy.ops.mesh.primitive_cube_add(size=size, location=location, rotation=(0, 0, 0.3))
    fill(shader)


def cubes(*shaders, bounces=0, sun=(0.5, -0.8, 0)):
    def build(scene):
        stage(scene, bounces)
        lamp("SUN", (1, 1, 1), (0, 0, 5), sun, energy=3, angle=0.1)
        for place, shader in enumerate(shaders):
            cube(shader, (1.9 * (place - 1), 0, 0.5))
    return build


def clouds(density, low=0.5, high=0.6):
    def socket(tree):
        noise = node(tree, "TexNoise", {"Scale": 3})
        return node(tree, "MapRange", {0: noise, 1: low, 2: high, 3: 0, 4: density})
    return socket


def shafts(scene):
    stage(scene, sky=0)
    fill(volume("Scatter", Density=0.1, Anisotropy=0.3), scene.world)
    lamp("SPOT", (1, 0, 0), (-1.5, 0, 2.5), (0, -0.4, 0), energy=400, spot_size=0.7, shadow_soft_size=0.05)
    lamp("POINT", (0, 1, 0), (1.2, 0, 0.8), energy=60, shadow_soft_size=0)
    lamp("AREA", (0, 0, 1), (0, 1, 2), energy=80, size=1.5)
    panel(0.5, (-1.1, 0, 1.5), (0, 0, 0), lambda tree: matte(tree, WHITE))


def overlapping(scene):
    stage(scene, bounces=2)
    lamp("POINT", (1, 1, 1), (0, -2, 3), energy=400, visible_volume_scatter=False)
    lamp("SUN", (1, 0.5, 0.2), (0, 0, 5), (0.5, -0.8, 0), energy=2)
    cube(volume("Scatter", Density=0.05, Anisotropy=-0.3), (0, -1, 1), size=13)
    cube(volume("Scatter", Color=BLUE, Density=2, Anisotropy=0.5), (-0.4, 0, 0.6))
    cube(volume("Absorption", Color=GOLD, Density=clouds(4, 0.3, 0.7)), (0.4, 0.2, 0.7))


def in_glass(scene):
    stage(scene, bounces=8, sky=0.8)
    scene.cycles.blur_glossy = 0
    shaders = volume("Absorption", Color=BLUE, Density=2), volume("Principled", Color=GOLD, Density=3)
    for x, shader in zip((-1.1, 1.1), shaders):
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=2, location=(x, 0, 0.8))
        paint(lambda tree: node(tree, "BsdfGlass", {"IOR": 1.33}))
        fill(shader)


def over_clear_film(scene):
    """One is hidden from shadows by Light Path, one by its visibility, and one lies inside a half-clear surface."""
    def unless_shadow(tree):
        return node(tree, "Math", {0: 2, 1: output(tree, "LightPath", "Is Camera Ray")}, operation="MULTIPLY")
    cubes(volume("Principled", Density=unless_shadow), volume("Absorption", Color=BLUE, Density=2))(scene)
    bpy.context.object.visible_shadow = False
    bpy.ops.mesh.primitive_cube_add(size=1.4, location=(1.9, 0, 0.5))
    paint(half_clear)
    fill(volume("Scatter", Density=2))
    scene.objects["Plane"].scale, scene.render.film_transparent = (0.5, 0.1, 1), True


def scenes():
    yield "absorption, scattering and emission", cubes(
        volume("Absorption", Color=BLUE, Density=2),
        volume("Scatter", Color=GOLD, Density=2, Anisotropy=0.4),
        volume("Principled", Color=BLUE, Absorption_Color=GOLD, Emission_Strength=0.3,
               Blackbody_Intensity=0.5, Temperature=1400),
    )
    yield "many bounces", cubes(
        volume("Scatter", Color=WHITE, Density=6),
        volume("Principled", Color=GOLD, Density=5, Anisotropy=0.7),
        volume("Coefficients", Scatter_Coefficients=(1, 3, 6), Absorption_Coefficients=(0.1, 0, 1)),
        bounces=12,
    )
    yield "phase functions", cubes(
        volume("Scatter", {"phase": "MIE"}, Density=2, Diameter=3),
        volume("Scatter", {"phase": "FOURNIER_FORAND"}, Density=2, Backscatter=0.2),
        volume("Scatter", {"phase": "DRAINE"}, Density=2, Anisotropy=0.3, Alpha=4),
        bounces=2, sun=(-1.1, 0, 0),
    )
    yield "density from a graph", cubes(
        volume("Principled", Color=GOLD, Density=clouds(30)),
        volume("Scatter", Density=clouds(3, 0.3, 0.7), Anisotropy=0.3),
        lambda tree: node(tree, "Emission", {"Color": BLUE, "Strength": clouds(3)(tree)}),
        bounces=2,
    )
    yield "lamps in the world's fog", shafts
    yield "volumes overlap around the camera", overlapping
    yield "volumes in glass", in_glass
    yield "volumes over a clear film", over_clear_film
