"""Light linking, shadow linking and shadow catchers."""
import bpy
import lamps
from graphs import node
from settings import chalk, cube, glass, glow, mirror, plane, sky
from volumes import fill

BLUE, RED = (0.1, 0.2, 0.9, 1), (1, 0.3, 0.2)


def lamp(kind, energy, location, color=(1, 1, 1), **values):
    lamps.lamp(kind, color, location, energy=energy, **values)
    return bpy.context.object


def linked(name, include=(), exclude=()):
    collection = bpy.data.collections.new(name)
    for state, members in (("INCLUDE", include), ("EXCLUDE", exclude)):
        for member in members:
            kind = "objects" if isinstance(member, bpy.types.Object) else "children"
            getattr(collection, kind).link(member)
            getattr(collection, f"collection_{kind}")[-1].light_linking.link_state = state
    return collection


def stage():
    """A floor, and three boxes in a row."""
    return plane(chalk(), 12), *(cube(chalk(), 1.1, location=(x, 0, 0.6)) for x in (-1.5, 0, 1.5))


def receivers(_scene):
    floor, left, middle, right = stage()
    pair = bpy.data.collections.new("pair")
    for obj in (left, right):
        pair.objects.link(obj)
    lamp("AREA", 150, (0, -2, 4), RED, size=3).light_linking.receiver_collection = linked("a", [pair, floor], [right])
    lamp("POINT", 300, (1, -3, 2), (0.2, 1, 0.2)).light_linking.receiver_collection = linked("b", exclude=[floor, left])
    lamp("SUN", 1, (0, 0, 5), (0.2, 0.2, 1)).light_linking.receiver_collection = linked("empty")


def glowing_receivers(scene):
    scene.cycles.samples = 512
    _, left, *_ = stage()
    wall = plane(mirror, 6, location=(0, 2, 1), rotation=(1.4, 0, 0))
    cube(glow(12), 1, location=(0.7, -1.6, 0.8)).light_linking.receiver_collection = linked("a", exclude=[left, wall])


def blockers(_scene):
    _, left, middle, _ = stage()
    veil = plane(lambda tree: node(tree, "BsdfTransparent", {"Color": BLUE}), 3, location=(1.5, 0.5, 3.4))
    lamp("AREA", 200, (0, 1, 4), RED, size=4).light_linking.blocker_collection = linked("a", exclude=[left, veil])
    lamp("POINT", 200, (-1, 2, 2), (0.2, 1, 0.2)).light_linking.blocker_collection = linked("b", [middle])


def instanced(_scene):
    floor, left, *_ = stage()
    source = bpy.data.collections.new("source")
    source.objects.link(left)
    bpy.ops.object.empty_add(location=(2.2, -1.5, 0))
    copy = bpy.context.object
    copy.instance_type, copy.instance_collection = "COLLECTION", source
    lamp("POINT", 600, (0, -4, 3)).light_linking.receiver_collection = linked("a", [copy, floor])


def misty(_scene):
    """The blocker scatters nothing, since in Cycles a shadow ray that starts in such a volume never leaves it."""
    stage()
    boxes = []
    for x, kind in ((-1.4, "Scatter"), (0, "Scatter"), (1.4, "Absorption")):
        bpy.ops.mesh.primitive_cube_add(size=1.3, location=(x, -1.6, 1))
        fill(lambda tree: node(tree, f"Volume{kind}", {"Density": 0.8, "Color": (0.5, 0.5, 0.5, 1)}))
        boxes.append(bpy.context.object)
    light = lamp("POINT", 600, (0, -1, 4))
    light.light_linking.receiver_collection = linked("a", exclude=boxes[:1])
    light.light_linking.blocker_collection = linked("b", exclude=boxes[2:])


def catching(*more, is_clear=True):
    def build(scene):
        sky(scene, (0.2, 0.3, 0.5, 1))
        scene.render.film_transparent = is_clear
        if not is_clear:
            # Cycles darkens the sky in pixels that an object partly covers. So narrow a filter leaves none such.
            scene.cycles.filter_width = 0.01
        plane(chalk((0.8, 0.5, 0.3, 1)), 7).is_shadow_catcher = True
        cube(chalk(), 1, location=(-1.6, 0.5, 0.5)).is_shadow_catcher = True
        cube(chalk(BLUE), 1.2, location=(0.2, 0.3, 1))
        lamp("AREA", 200, (-1, 2.5, 4), size=1)
        for add in more:
            add()

    return build


def reflected():
    plane(mirror, 1.6, location=(1.7, 0, 0.9), rotation=(1.9, 0, -0.4))
    cube(glass(), 0.8, location=(-0.8, -1.6, 0.5))


def synthetic_lights():
    lamp("POINT", 40, (0.6, -1.2, 0.6)).is_shadow_catcher = False
    cube(glow(2), 0.4, location=(-0.8, -1, 0.5))


def smoke():
    bpy.ops.mesh.primitive_cube_add(size=1.4, location=(1.6, -0.5, 1.2))
    fill(lambda tree: node(tree, "VolumeAbsorption", {"Density": 1.5, "Color": (0.3, 0.3, 0.3, 1)}))


def scenes():
    yield "shadow catchers on a clear film", catching()
    yield "shadow catchers before a sky", catching(is_clear=False)
    yield "shadow catchers in a mirror and through glass", catching(reflected)
    yield "lights that are no shadow catchers", catching(synthetic_lights)
    yield "smoke over a shadow catcher", catching(smoke)
    yield "lamps that are linked to receivers", receivers
    yield "a glowing object that is linked to receivers", glowing_receivers
    yield "lamps that are linked to blockers", blockers
    yield "an instancer that is a receiver", instanced
    yield "volumes that are receivers and blockers", misty
