"""True displacement."""
import bpy
from bsdfs import GOLD, even_sky
from graphs import matte, node, paint
from lamps import lamp


def displace(method, build):
    paint(lambda tree: matte(tree, GOLD))
    material = bpy.context.object.data.materials[0]
    material.displacement_method, tree = method, material.node_tree
    tree.links.new(build(tree), tree.get_output_node("CYCLES").inputs["Displacement"])


def hills(coordinates, scale):
    def build(tree):
        vector = node(tree, "TexCoord").node.outputs[coordinates]
        height = node(tree, "TexNoise", {"Vector": vector, "Scale": 1.5, "Detail": 0})
        return node(tree, "Displacement", {"Height": height, "Scale": scale})
    return build


def subdivide(kind, **settings):
    modifier = bpy.context.object.modifiers.new("fine", "SUBSURF")
    modifier.subdivision_type = kind
    for name, value in settings.items():
        setattr(modifier, name, value)


def lit(scene):
    scene.cycles.samples = 256
    even_sky(0.2)
    lamp("SUN", (1, 1, 1), (0, 0, 5), (0.3, -1, 0), energy=3, angle=0.2)


def vertices_move(scene):
    lit(scene)
    for x, method, coordinates in (-1.1, "DISPLACEMENT", "Generated"), (1.1, "BOTH", "Object"):
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, location=(x, 0, 0.5), rotation=(0.3, 0.5, 0))
        bpy.context.object.scale = (0.9, 0.9, 1.2)
        bpy.ops.object.shade_smooth()
        displace(method, hills(coordinates, 0.8))


def adaptive(scene):
    lit(scene)
    bpy.ops.mesh.primitive_plane_add(size=8)
    subdivide("SIMPLE", use_adaptive_subdivision=True, adaptive_pixel_size=0.2)
    displace("DISPLACEMENT", hills("Object", 1))


def copies(scene):
    """A linked copy has the first one's surface. A full copy has its own, though its vertices are the same."""
    lit(scene)
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=0.6, location=(-1.5, 0, 0.5))
    displace("DISPLACEMENT", lambda tree: node(tree, "Displacement", {"Height": along_x(tree), "Scale": 0.15}))
    for is_linked in (True, False):
        bpy.ops.object.duplicate(linked=is_linked)
        bpy.context.object.location.x += 1.5
    bpy.context.object.data.materials[0] = bpy.data.materials["paint"]


def along_x(tree):
    return node(tree, "SeparateXYZ", {0: node(tree, "NewGeometry")})


def scenes():
    yield "linked and full copies", copies
    yield "vertices move along their normals", vertices_move
    yield "a plane is diced by the view", adaptive
