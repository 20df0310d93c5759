"""Armatures that glTF can say are kept as skins, which are far smaller than a shape for each frame."""
import bpy

MOST_BONES_A_VERTEX = 16
# These give much the same before the bones as after them.
MAY_FOLLOW = {"SUBSURF", "TRIANGULATE", "WEIGHTED_NORMAL", "EDGE_SPLIT", "COLLISION"}
SIMULATED = {"CLOTH", "SOFT_BODY", "FLUID", "DYNAMIC_PAINT", "PARTICLE_SYSTEM", "NODES"}


def armature_modifier(thing):
    return next((each for each in thing.modifiers if each.type == "ARMATURE" and each.show_render), None)


def deforming_bones(thing):
    bones = armature_modifier(thing).object.pose.bones
    return [bone for bone in bones if bone.bone.use_deform and bone.name in thing.vertex_groups]


def is_plain_skin(thing):
    modifier = thing.type == "MESH" and armature_modifier(thing)
    if not modifier or not modifier.object or not modifier.object.pose or not modifier.use_vertex_groups:
        return False
    if modifier.use_deform_preserve_volume or modifier.use_bone_envelopes or modifier.vertex_group:
        return False
    stack = [each for each in thing.modifiers if each.show_render]
    bones = deforming_bones(thing)
    return (
        all(each.type in MAY_FOLLOW for each in stack[stack.index(modifier) + 1:])
        and not any(each.type in SIMULATED for each in stack)
        and not thing.rigid_body
        and bool(bones)
        and all(bone.bone.bbone_segments == 1 for bone in bones)
    )


def make_twins(scene):
    """For each skinned object, a copy that its bones leave at rest. The object stays for whatever follows it."""
    twins = {thing: thing.copy() for thing in list(bpy.data.objects) if is_plain_skin(thing)}
    for twin in twins.values():
        twin.modifiers.remove(armature_modifier(twin))
        scene.collection.objects.link(twin)
    return twins


def bones_of(thing):
    """How each bone moves the vertices of an evaluated object, in that object's space."""
    rig = armature_modifier(thing).object
    to_rig = rig.matrix_world.inverted_safe() @ thing.matrix_world
    back = to_rig.inverted_safe()
    return {
        bone.name: back @ bone.matrix @ bone.bone.matrix_local.inverted_safe() @ to_rig
        for bone in deforming_bones(thing)
    }


def attach(thing, stage, names):
    """Gives a mesh an armature of these bones, so that the exporter writes its weights."""
    rig = bpy.data.objects.new("rig", bpy.data.armatures.new("rig"))
    stage.collection.objects.link(rig)
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name in names:
        rig.data.edit_bones.new(name).tail = (0, 0, 1)
    bpy.ops.object.mode_set(mode="OBJECT")
    thing.parent = rig
    thing.modifiers.new("rig", "ARMATURE").object = rig
    bpy.context.view_layer.objects.active = thing
    bpy.ops.object.vertex_group_limit_total(group_select_mode="BONE_DEFORM", limit=MOST_BONES_A_VERTEX)
