"""Armatures that glTF can express are kept as skins, which are far smaller than a shape for each frame."""
import bpy

MAX_BONES_PER_VERTEX = 16
# These modifiers give about the same result before the armature as after it.
MAY_FOLLOW = {"SUBSURF", "TRIANGULATE", "WEIGHTED_NORMAL", "EDGE_SPLIT", "COLLISION"}
SHADING_NODES = {"NodeGroupInput", "NodeReroute", "GeometryNodeSwitch", "GeometryNodeSetShadeSmooth"}
SIMULATED = {"CLOTH", "SOFT_BODY", "FLUID", "DYNAMIC_PAINT", "PARTICLE_SYSTEM", "NODES"}


def armature_modifier(obj):
    return next((each for each in obj.modifiers if each.type == "ARMATURE" and each.show_render), None)


def deforming_bones(obj):
    bones = armature_modifier(obj).object.pose.bones
    return [bone for bone in bones if bone.bone.use_deform and bone.name in obj.vertex_groups]


def only_shades(modifier):
    """Whether it is geometry nodes that do no more than mark what is smooth, as Shade Auto Smooth's do."""
    if modifier.type != "NODES" or not modifier.node_group:
        return False
    sources = (node for node in modifier.node_group.nodes if any(each.type == "GEOMETRY" for each in node.outputs))
    return all(node.bl_idname in SHADING_NODES for node in sources)


def is_plain_skin(obj):
    modifier = obj.type == "MESH" and armature_modifier(obj)
    if not modifier or not modifier.object or not modifier.object.pose or not modifier.use_vertex_groups:
        return False
    if modifier.use_deform_preserve_volume or modifier.use_bone_envelopes or modifier.vertex_group:
        return False
    stack = [each for each in obj.modifiers if each.show_render and not only_shades(each)]
    bones = deforming_bones(obj)
    return (
        all(each.type in MAY_FOLLOW for each in stack[stack.index(modifier) + 1:])
        and not any(each.type in SIMULATED for each in stack)
        and not obj.rigid_body
        and bool(bones)
        and all(bone.bone.bbone_segments == 1 for bone in bones)
    )


def make_rest_copies(scene):
    """A copy of each skinned object in its rest pose. The original stays, since other objects may follow it."""
    rest_copies = {obj: obj.copy() for obj in list(bpy.data.objects) if is_plain_skin(obj)}
    for rest_copy in rest_copies.values():
        rest_copy.modifiers.remove(armature_modifier(rest_copy))
        scene.collection.objects.link(rest_copy)
    return rest_copies


def bones_of(obj):
    """How each bone moves the vertices of an evaluated object, in that object's space."""
    rig = armature_modifier(obj).object
    to_rig = rig.matrix_world.inverted_safe() @ obj.matrix_world
    back = to_rig.inverted_safe()
    return {
        bone.name: back @ bone.matrix @ bone.bone.matrix_local.inverted_safe() @ to_rig
        for bone in deforming_bones(obj)
    }
