"""Which rays meet an object: ray visibility, holdouts, the view layer, and the Light Path node."""
import bpy
from graphs import matte, node
from settings import chalk, cube, glass, glow, mirror, mirror_wall, plane, room, sky, small_light

BLUE = (0.1, 0.2, 0.9, 1)


def hidden_from_rays(scene):
    room()
    small_light(scene)
    mirror_wall(scene)
    cube(chalk(BLUE), 1.2, location=(-1.2, -1, 0.6)).visible_camera = False
    cube(chalk(BLUE), 1.2, location=(0.2, 0.2, 0.6)).visible_glossy = False
    cube(chalk(BLUE), 1.2, location=(1.5, -1, 0.6)).visible_shadow = False
    cube(glow(4, BLUE), 0.8, location=(0.2, -1.6, 0.5)).visible_diffuse = False


def hidden_behind_glass(_scene):
    room()
    cube(glass(), 2, location=(1, -3, 1.6), scale=(1, 0.05, 0.7))
    cube(chalk(BLUE), 2, location=(0, 0, 1)).visible_transmission = False


def glossy_share(scene):
    """A ray is of the kind of the lobe that was picked, so this shows how often each one is."""
    sky(scene, (2, 3, 5, 1))
    scene.world.cycles_visibility.diffuse = False
    plane(lambda tree: node(tree, "BsdfPrincipled"), 30)


def coincident_faces(scene):
    """Faces in one plane shadow each other, so a doubled cube is black, and so is the overlap of two slabs."""
    room()
    small_light(scene)
    for _ in range(2):
        cube(chalk(BLUE), 1.5, location=(-1.25, -1, 0.75))
    for x in (0.75, 1.5):
        cube(chalk(BLUE), 2, location=(x, -1, 0.5), scale=(0.75, 1, 0.25))


def mixed(factor, first, second):
    return lambda tree: node(tree, "MixShader", {0: factor(tree), 1: first(tree), 2: second(tree)})


def clear(tree):
    return node(tree, "BsdfTransparent")


def holdouts(scene):
    room()
    sky(scene)
    cube(mixed(lambda _: 0.6, chalk(BLUE), lambda tree: node(tree, "Holdout")), location=(-1, 0, 0.8))
    cube(mixed(lambda _: 0.5, glow(1, BLUE), clear), location=(1, -0.5, 0.8)).is_holdout = True


def in_collection(scene, obj, flag):
    collection = bpy.data.collections.new(flag)
    scene.collection.children.link(collection)
    scene.collection.objects.unlink(obj)
    collection.objects.link(obj)
    setattr(bpy.context.view_layer.layer_collection.children[flag], flag, True)


def view_layer(scene):
    room()
    scene.render.film_transparent = True
    in_collection(scene, cube(chalk(BLUE), location=(-1, 0, 0.8)), "holdout")
    in_collection(scene, cube(chalk(BLUE), location=(1, -0.5, 0.8)), "indirect_only")


def override(scene):
    sky(scene)
    plane(mirror, 8)
    bpy.context.view_layer.material_override = plane(chalk((0.9, 0.4, 0.1, 1)), location=(0, 0, -1)).data.materials[0]
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 1.1))


def light_path(output):
    return lambda tree: node(tree, "LightPath").node.outputs[output]


def kinds_of_ray(scene):
    room()
    mirror_wall(scene)
    cube(mixed(light_path("Is Shadow Ray"), chalk(), clear), 1.2, location=(1.5, -1, 0.7))
    cube(mixed(light_path("Is Camera Ray"), glow(2, BLUE), chalk()), 1, location=(-1.2, -1, 0.6))
    cube(mixed(light_path("Is Singular Ray"), chalk(), glow(2)), 1, location=(0, 0.3, 0.6))
    cube(mixed(light_path("Is Diffuse Ray"), chalk(), chalk((0, 0, 0, 1))), 0.8, location=(0, -1.5, 0.5))


def showing(*outputs):
    def build(tree):
        color = node(tree, "CombineXYZ", {axis: light_path(output)(tree) for axis, output in enumerate(outputs)})
        tint = node(tree, "VectorMath", {0: color, 1: (0.05, 0.05, 0.05)}, operation="MULTIPLY")
        return node(tree, "BsdfTransparent", {"Color": tint})

    return build


def readout(*outputs):
    """A clear box that three outputs tint. It is seen directly, through a sheet and glass, in a mirror and on chalk."""

    def build(scene):
        sky(scene, (5, 5, 5, 1))
        cube(showing(*outputs), 20)
        for place, surface in enumerate([clear, mirror, glass(), lambda tree: matte(tree, (1, 1, 1, 1))]):
            plane(surface, 1.1, location=(1.15 * place - 1.7, 0, 0.3), rotation=(1.15, 0, 0))

    return build


def scenes():
    yield "objects that are hidden from kinds of ray", hidden_from_rays
    yield "an object that is hidden behind glass", hidden_behind_glass
    yield "a sky that is hidden from diffuse rays, over a Principled floor", glossy_share
    yield "the Holdout shader and a holdout object", holdouts
    yield "a view layer's holdout and indirect only", view_layer
    yield "a view layer's material override", override
    yield "faces that lie in one plane", coincident_faces
    yield "Light Path chooses shaders", kinds_of_ray
    yield "Light Path's kinds", readout("Is Glossy Ray", "Is Reflection Ray", "Is Transmission Ray")
    yield "Light Path's depths", readout("Glossy Depth", "Transmission Depth", "Transparent Depth")
    yield "Light Path's length", readout("Ray Length", "Ray Depth", "Diffuse Depth")
