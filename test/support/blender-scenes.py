"""Builds scenes, exports them with the add-on, and leaves beside each what Blender itself makes of it.

    blender -b --factory-startup -P blender-scenes.py -- ADDON_ZIP FOLDER SCENE...
"""
import json
import math
import os
import sys

import bpy
import numpy
from mathutils import Vector

sys.dont_write_bytecode = True
sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), "../bench/blender"))
import fair  # noqa: E402

ADDON, FOLDER, *WANTED = sys.argv[sys.argv.index("--") + 1:]
mesh = bpy.ops.mesh


def made(name, **values):
    """Names the newest object, and sets its properties."""
    thing = bpy.context.object
    thing.name = name
    return assign(thing, **values)


def assign(owner, **values):
    for key, value in values.items():
        setattr(owner, key, value)
    return owner


def keyed(owner, path, keys):
    for frame, value in keys.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def node(tree, kind, **inputs):
    """An input may be given a value or another node."""
    new = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in inputs.items():
        socket = next(each for each in new.inputs if each.identifier == name)
        if isinstance(value, bpy.types.Node):
            tree.links.new(value.outputs[0], socket)
        else:
            socket.default_value = value
    return new


def shade(thing, make, output="Surface"):
    material = thing.active_material or fair.new_material(thing.name.lower())
    tree = material.node_tree
    tree.links.new(make(tree).outputs[0], tree.get_output_node("ALL").inputs[output])
    thing.active_material = material
    return thing


def shader(thing, kind, **inputs):
    return shade(thing, lambda tree: node(tree, kind, **inputs))


def aimed(name, target):
    place = bpy.context.object.location
    return made(name, rotation_euler=(Vector(target) - place).to_track_quat("-Z", "Y").to_euler())


def lamp(kind, location, target, **values):
    bpy.ops.object.light_add(type=kind, location=location)
    return assign(aimed(kind.title(), target).data, **values)


def camera(name, location, target, **values):
    bpy.ops.object.camera_add(location=location)
    assign(aimed(name, target).data, **values)
    return bpy.context.object


def world(scene, **inputs):
    scene.world = assign(bpy.data.worlds.new("World"), use_nodes=True)
    tree = scene.world.node_tree
    inputs = {name: value(tree) if callable(value) else value for name, value in inputs.items()}
    tree.links.new(node(tree, "Background", **inputs).outputs[0], tree.get_output_node("ALL").inputs[0])


def table(scene):
    mesh.primitive_plane_add(size=9)
    shader(made("Floor"), "BsdfDiffuse", Color=(0.6, 0.6, 0.6, 1))
    mesh.primitive_cube_add(size=1, location=(-1.5, 0.5, 0.501), rotation=(0, 0, 0.5))
    shader(made("Cube"), "BsdfDiffuse", Color=(0.7, 0.2, 0.15, 1))
    fair.configure(scene, width=80, height=48, bounces=6)
    scene.frame_start = scene.frame_end = 1
    scene.cycles.blur_glossy = 0


def startup(_scene):
    """What Blender shows when it starts."""
    bpy.ops.wm.read_homefile(use_factory_startup=True)


def studio(scene):
    """Old shaders, area lamps, a plain world, exposure, and a second camera that is active, shifted and wide open."""
    table(scene)
    mesh.primitive_uv_sphere_add(radius=0.6, location=(0, -0.5, 0.61))
    bpy.ops.object.shade_smooth()
    shader(made("Ball"), "BsdfGlass", IOR=1.33)
    shade(bpy.context.object, lambda tree: node(tree, "VolumeAbsorption", Color=(0.3, 0.8, 0.9, 1)), "Volume")
    mesh.primitive_plane_add(size=1.6, location=(0.6, 1.6, 0.8), rotation=(1.5, 0, -0.5))
    shader(made("Mirror"), "BsdfGlossy", Color=(0.9, 0.9, 0.9, 1), Roughness=0)
    mesh.primitive_plane_add(size=0.7, location=(2.2, 0, 0.5), rotation=(0, 1.2, 0.5))
    shader(made("Sign"), "Emission", Color=(0.3, 1, 0.4, 1), Strength=1.2)
    lamp("AREA", (-2, -1, 2.5), (-1.5, 0, 0), energy=45, color=(1, 0.8, 0.5), shape="RECTANGLE", size=2, size_y=0.8)
    bpy.context.object.scale = (1.5, 1, 1)
    lamp("AREA", (2, -2, 1.6), (1.5, -1, 0), energy=20, color=(0.5, 0.6, 1), shape="DISK", size=1.2)
    world(scene, Color=(0.2, 0.3, 0.5, 1), Strength=0.6)
    camera("A camera", (5, 5, 5), (0, 0, 0))
    scene.camera = camera("Wide", (0, -6.5, 3), (0, 0.3, 0.5), lens=42, shift_x=0.04, shift_y=-0.03)
    assign(scene.camera.data.dof, use_dof=True, focus_distance=3, aperture_fstop=0.15)
    # Dark enough that few sparks of the caustics are clipped.
    scene.view_settings.exposure = -1.5


def outdoors(scene):
    """A turned panorama, soft lamps, an image, used and unused vertex colours, and an orthographic camera."""
    table(scene)
    across, up = numpy.meshgrid(numpy.linspace(0, 1, 64), numpy.linspace(0, 1, 32))
    glow = 4 * numpy.exp(-((across - 0.3) ** 2 + (up - 0.8) ** 2) * 120)
    sky = bpy.data.images.new("sky", 64, 32, float_buffer=True)
    sky.pixels = numpy.dstack([0.4 * across + glow, 0.3 * up + glow, 0.4 - 0.4 * across, up * 0 + 1]).ravel()
    assign(sky, filepath_raw=os.path.join(FOLDER, "sky.exr"), file_format="OPEN_EXR").save()

    def panorama(tree):
        turned = node(tree, "Mapping", Vector=node(tree, "TexCoord"), Rotation=(0, 0, 1))
        return assign(node(tree, "TexEnvironment", Vector=turned), image=sky)

    world(scene, Color=panorama, Strength=1.2)
    bpy.data.objects["Cube"].data.color_attributes.new("unused", "FLOAT_COLOR", "POINT").data[0].color = (0, 0, 0, 1)
    mesh.primitive_cube_add(size=1, location=(-0.6, -1.5, 0.501))
    for index, corner in enumerate(made("Dice").data.color_attributes.new("faces", "BYTE_COLOR", "CORNER").data):
        corner.color = (index // 4 / 7, 0.8 - index // 4 / 7, index % 4 / 5, 1)
    shade(bpy.context.object, lambda tree: node(tree, "BsdfDiffuse", Color=node(tree, "VertexColor")))
    bpy.context.object.data.color_attributes.render_color_index = 0
    picture = bpy.data.images.new("picture", 8, 8)
    picture.pixels = [part for y in range(8) for x in range(8) for part in (x / 8, y / 8, 0.3, 1)]
    picture.pack()
    mesh.primitive_plane_add(size=2, location=(1.2, 0, 0.8), rotation=(0.7, 0, 0))

    def poster(tree):
        paint = node(tree, "BsdfDiffuse", Color=assign(node(tree, "TexImage"), image=picture, extension="EXTEND"))
        return node(tree, "MixShader", Fac=0.7, Shader=node(tree, "BsdfTransparent"), Shader_001=paint)

    shade(made("Poster"), poster)
    lamp("SUN", (3, -1, 2), (0, 0, 0), energy=1, angle=0.4)
    scene.camera = camera("Camera", (0, -6, 4), (0, 0, 0.5), type="ORTHO", ortho_scale=6)


def motion(scene):
    """Each object has a material of its own, by whose red the test knows it."""
    scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base = 3, 14, 30, 1.001
    scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = 128, 96, 50
    scene.render.engine, scene.view_settings.view_transform = "CYCLES", "Standard"
    mesh.primitive_plane_add(size=9)
    made("Floor")
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    mesh.primitive_cube_add(size=0.6, location=(-2, 0, 0.8), rotation=(0.5, 0.4, 0))
    made("Rigid body")
    bpy.ops.rigidbody.object_add()
    mesh.primitive_cone_add(vertices=5, radius1=0.3, depth=1, location=(-1, 1, 2))
    made("Constraint").constraints.new("TRACK_TO").target = bpy.data.objects["Rigid body"]
    mesh.primitive_cube_add(size=0.3, location=(0, 1, 2))
    made("Driver").driver_add("location", 0).driver.expression = "sin(frame / 3)"
    mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=4, size=1, location=(1, 0, 1.5))
    cloth = made("Cloth")
    cloth.vertex_groups.new(name="pins").add([0, 4], 1, "REPLACE")
    cloth.modifiers.new("Cloth", "CLOTH").settings.vertex_group_mass = "pins"
    bpy.ops.object.empty_add(location=(2, 1, 1))
    stretched = made("Stretched", scale=(-2, 1, 0.5))
    mesh.primitive_cube_add(size=0.4)
    keyed(made("Sheared", parent=stretched), "rotation_euler", {3: (0, 0, 0), 14: (1, 2, 0)})
    mesh.primitive_cube_add(size=0.4, location=(0, -1, 1))
    keyed(made("Blinking"), "hide_render", {1: True, 6: False, 12: True})
    mesh.primitive_cube_add(size=0.4, location=(-1, -1, 1))
    assign(made("Built").modifiers.new("Build", "BUILD"), frame_start=1, frame_duration=12)
    bpy.ops.object.text_add(location=(2, -2, 0.1))
    assign(made("Text").data, body="T", extrude=0.1)

    bpy.ops.object.armature_add(location=(0, 2, 0), rotation=(0.2, 0, 0))
    rig = made("Rig")
    bpy.ops.object.mode_set(mode="EDIT")
    assign(rig.data.edit_bones.new("Tip"), head=(0, 0, 1), tail=(0, 0, 2), parent=rig.data.edit_bones[0])
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones["Tip"].constraints.new("DAMPED_TRACK").target = bpy.data.objects["Driver"]
    mesh.primitive_cube_add(size=1, location=(0, 2, 1), scale=(0.3, 0.3, 2))
    skin = made("Skin")
    skin.vertex_groups.new(name="Bone").add([0, 1, 2, 4], 0.4, "REPLACE")
    skin.vertex_groups.new(name="Tip").add([1, 3, 5, 7], 0.9, "REPLACE")
    skin.modifiers.new("Rig", "ARMATURE").object = rig
    # Debian's Blender 4 lacks the node group that this adds.
    if bpy.app.version >= (5, 0, 0):
        bpy.ops.object.shade_auto_smooth()
        assert skin.modifiers[-1].type == "NODES"
    skin.shape_key_add()
    swell = skin.shape_key_add()
    swell.data[3].co.x -= 0.5
    keyed(swell, "value", {3: 0, 14: 1})

    kit = bpy.data.collections.new("Kit")
    mesh.primitive_cone_add(vertices=3, radius1=0.2, depth=0.4)
    keyed(made("Instance"), "location", {3: (0, 0, 0), 14: (0, 0, 1)})
    kit.objects.link(bpy.context.object)
    scene.collection.objects.unlink(bpy.context.object)
    for x in (-3, 3):
        bpy.ops.object.collection_instance_add(collection="Kit", location=(x, 2, 1), rotation=(0, x, 0))

    for index, thing in enumerate(each for each in bpy.data.objects if each.type in {"MESH", "FONT"}):
        shader(thing, "BsdfDiffuse", Color=(0.2 + index / 20, 0.5, 0.5, 1))
    paint = next(each for each in cloth.active_material.node_tree.nodes if each.type == "BSDF_DIFFUSE").inputs["Color"]
    keyed(paint, "default_value", {3: (paint.default_value[0], 0, 0, 1), 14: (paint.default_value[0], 1, 0, 1)})
    keyed(lamp("AREA", (0, -2, 5), (0, 0, 0), size=2), "energy", {3: 200, 14: 400})
    world(scene, Color=(0.1, 0.1, 0.2, 1))
    scene.camera = camera("Near", (0, -7, 3), (0, 0, 1))
    keyed(scene.camera.data, "lens", {3: 30, 8: 40})
    scene.timeline_markers.new("", frame=3).camera = scene.camera
    scene.timeline_markers.new("", frame=9).camera = camera("Side", (7, -2, 3), (0, 0, 1))


def fading(scene):
    table(scene)
    scene.frame_end = scene.frame_start + 1
    for step in range(2):
        frame = scene.frame_start + step
        assign(scene.cycles, max_bounces=1 + step).keyframe_insert("max_bounces", frame=frame)
        assign(scene.view_settings, exposure=step).keyframe_insert("exposure", frame=frame)


def lossy(scene):
    table(scene)
    scene.view_settings.view_transform = "Filmic"
    for name in ("Rock", "Stone"):
        mesh.primitive_cube_add()
        made(name).active_material = bpy.data.materials.get("rock")
        shade(bpy.context.object, lambda tree: node(tree, "BsdfTransparent", Color=node(tree, "TexNoise")))
    mesh.primitive_cube_add()
    # Neither of these changes the picture.
    shade(made("Wax"), lambda tree: node(tree, "MixShader", Fac=0, Shader_001=node(tree, "BsdfTransparent")))
    for material in (made("Wax").active_material, bpy.data.materials["rock"]):
        (material if hasattr(material, "use_transparent_shadow") else material.cycles).use_transparent_shadow = False
    fur = made("Wax").modifiers.new("Fur", "PARTICLE_SYSTEM")
    assign(fur, show_render=False).particle_system.settings.type = "HAIR"
    mesh.primitive_cube_add()
    shade(made("Fog"), lambda tree: node(tree, "VolumeScatter"), "Volume")
    bpy.data.objects["Cube"].modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system.settings.type = "HAIR"
    bpy.data.objects["Floor"].is_shadow_catcher = bpy.context.view_layer.cycles.use_pass_shadow_catcher = True
    gone = assign(bpy.data.images.new("gone", 1, 1), source="FILE", filepath=os.path.join(FOLDER, "gone.png"))
    mesh.primitive_plane_add()
    shade(made("Poster"), lambda tree: node(tree, "Emission", Color=assign(node(tree, "TexImage"), image=gone)))
    editor = scene.sequence_editor_create()
    (editor.strips if bpy.app.version >= (4, 4, 0) else editor.sequences).new_scene("strip", scene, 1, 1)
    if bpy.app.version >= (5, 0, 0):
        compositor = scene.compositing_node_group = bpy.data.node_groups.new("Compositor", "CompositorNodeTree")
    else:
        compositor = assign(scene, use_nodes=True).node_tree
    end = compositor.nodes.new("NodeGroupOutput" if bpy.app.version >= (5, 0, 0) else "CompositorNodeComposite")
    if bpy.app.version >= (5, 0, 0):
        compositor.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    compositor.links.new(compositor.nodes.new("CompositorNodeBlur").outputs[0], end.inputs[0])
    compositor.nodes.new("CompositorNodeGlare")


def group_of(tree, kind):
    """A group node that gives its one input, of this kind, as a colour."""
    group = bpy.data.node_groups.new("Group", "ShaderNodeTree")
    if bpy.app.version >= (4, 0, 0):
        group.interface.new_socket("In", socket_type=f"NodeSocket{kind}")
        group.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketColor")
    else:
        group.inputs.new(f"NodeSocket{kind}", "In")
        group.outputs.new("NodeSocketColor", "Out")
    group.links.new(group.nodes.new("NodeGroupInput").outputs[0], group.nodes.new("NodeGroupOutput").inputs[0])
    return assign(node(tree, "Group"), node_tree=group)


def nodes(scene):
    """A row of glowing squares, in which only nodes move, and Cycles' pictures of them."""

    def keyed_value(tree):
        value = node(tree, "Value")
        keyed(value.outputs[0], "default_value", {1: 0.1, 3: 0.9})
        return value

    def driven_in_group(tree):
        group = group_of(tree, "Float")
        inside = group.node_tree
        product = assign(node(inside, "Math", Value=inside.nodes["Group Input"]), operation="MULTIPLY")
        product.inputs[1].driver_add("default_value").driver.expression = "frame / 4"
        inside.links.new(product.outputs[0], inside.nodes["Group Output"].inputs[0])
        group.inputs[0].default_value = 0.8
        return group

    def keyed_mute(tree):
        invert = node(tree, "Invert", Color=node(tree, "Value"), Fac=1)
        invert.inputs["Color"].links[0].from_socket.default_value = 0.2
        if invert.bl_rna.properties["mute"].is_animatable:
            keyed(invert, "mute", {1: False, 2: True, 3: False})
        return invert

    def keyed_structure(tree):
        math_node = node(tree, "Math", Value=keyed_value(tree))
        # Blender cannot fold this away.
        tree.links.new(node(tree, "LightPath").outputs["Is Shadow Ray"], math_node.inputs[1])
        if math_node.bl_rna.properties["operation"].is_animatable:
            keyed(math_node, "operation", {1: "ADD", 3: "MULTIPLY"})
        if bpy.app.version < (5, 0, 0):
            return math_node
        start, end = (tree.nodes.new(f"GeometryNodeRepeat{side}") for side in ("Input", "Output"))
        start.pair_with_output(end)
        end.repeat_items.clear()
        end.repeat_items.new("FLOAT", "Sum")
        tree.links.new(math_node.outputs[0], start.inputs["Sum"])
        step = assign(node(tree, "Math", Value_001=0.9), operation="MULTIPLY")
        tree.links.new(start.outputs["Sum"], step.inputs[0])
        tree.links.new(step.outputs[0], end.inputs["Sum"])
        keyed(start.inputs["Iterations"], "default_value", {1: 1, 3: 4})
        return end

    def keyed_ramp(tree):
        ramp = node(tree, "ValToRGB", Fac=0.25)
        keyed(ramp.color_ramp.elements[1], "position", {1: 1, 3: 0.3})
        return ramp

    def through_float(tree):
        group, paint = group_of(tree, "Float"), node(tree, "TexChecker", Color1=(1, 0.2, 0, 1), Color2=(1, 0.2, 0, 1))
        tree.links.new(paint.outputs[0], group.inputs[0])
        return group

    def from_shader(tree):
        return node(tree, "Invert", Color=node(tree, "Emission"))

    def with_cycle(tree):
        first = node(tree, "Math")
        tree.links.new(node(tree, "Math", Value=first).outputs[0], first.inputs[0])
        return first

    colors = [keyed_value, driven_in_group, keyed_mute, keyed_structure, keyed_ramp, through_float, from_shader]
    for index, color in enumerate(colors):
        mesh.primitive_plane_add(size=1, location=(index - 3.5, 0, 0))
        shade(made(color.__name__), lambda tree: node(tree, "Emission", Color=color(tree)))
    mesh.primitive_plane_add(size=1, location=(3.5, 0, 0))
    shade(made("Empty"), lambda tree: node(tree, "Emission")).active_material.node_tree.nodes.clear()
    # What a cycle gives depends on which of its links Blender breaks, so this one is out of view.
    mesh.primitive_plane_add(location=(0, 9, 0))
    shade(made("Cycle"), lambda tree: node(tree, "Emission", Color=with_cycle(tree)))
    scene.camera = camera("Camera", (0, 0, 5), (0, 0, 0), type="ORTHO", ortho_scale=8)
    scene.camera.rotation_euler = (0, 0, 0)
    fair.configure(scene, width=32, height=4, bounces=0)
    scene.frame_start, scene.frame_end = 1, 3


def old_shaders(scene):
    """What only Blender 3 has."""
    principled = {"Specular": 0.3, "Clearcoat": 0.8, "Sheen": 0.5, "Transmission": 0.25, "Emission": (1, 0, 0, 1)}
    shaders = [
        lambda tree: node(tree, "BsdfPrincipled", **principled, **{"Clearcoat Roughness": 0.2}),
        lambda tree: assign(node(tree, "BsdfGlossy"), distribution="SHARP"),
        lambda tree: assign(node(tree, "BsdfGlass", Roughness=0.4), distribution="SHARP"),
        lambda tree: node(tree, "BsdfAnisotropic", Anisotropy=0.3),
        lambda tree: node(tree, "BsdfVelvet", Sigma=0.7),
    ]
    for index, make in enumerate(shaders):
        mesh.primitive_plane_add()
        shade(made(f"Square {index}"), make)


def empty(scene):
    """The export must fail, and leave the last one alone."""
    with open(os.path.join(FOLDER, "empty.glb"), "w") as file:
        file.write("the last export")


def state():
    """Enough of the open file to show an export that had changed it."""
    kinds = [getattr(bpy.data, kind) for kind in ("objects", "meshes", "materials", "images", "actions", "scenes")]
    scene = bpy.context.scene
    return [
        [[each.name for each in kind] for kind in kinds],
        [[each.name for each in material.node_tree.nodes] for material in bpy.data.materials if material.node_tree],
        [[thing.select_get(), thing.mode, str(thing.matrix_world)] for thing in scene.objects],
        [image.filepath for image in bpy.data.images],
        [scene.frame_current, scene.render.engine, bpy.data.filepath],
        scene.rigidbody_world and scene.rigidbody_world.point_cache.is_baked,
    ]


def red_of(material):
    return next(each for each in material.node_tree.nodes if each.type == "BSDF_DIFFUSE").inputs[0].default_value[0]


def play(scene):
    """The corners of every face in each frame, with Y up, as the viewport plays them."""
    frames = []
    for frame in range(1, scene.frame_end + 1):
        scene.frame_set(frame)
        shapes = {}
        for instance in bpy.context.evaluated_depsgraph_get().object_instances:
            thing = instance.object
            if thing.type == "MESH" and not thing.hide_render:
                corners = (instance.matrix_world @ thing.data.vertices[at.vertex_index].co for at in thing.data.loops)
                shape = shapes.setdefault(thing.name, {"red": red_of(thing.active_material), "points": []})
                shape["points"] += [[x, z, -y] for x, y, z in corners]
        frames.append({"shapes": shapes, "fov": math.degrees(2 * math.atan(18 * 0.75 / scene.camera.data.lens))})
    return frames[scene.frame_start - 1:]


def render(scene, name):
    """Twice, so that the pictures show their own noise."""
    scene.cycles.samples, scene.render.image_settings.color_mode = 64, "RGB"
    for seed in (1, 2):
        scene.cycles.seed, scene.render.filepath = seed, os.path.join(FOLDER, f"{name}-{seed}.png")
        bpy.ops.render.render(write_still=True)


def middles_of_squares(scene):
    """For each frame, the light in the middle of each square of the `nodes` scene."""
    scene.cycles.samples, scene.render.image_settings.file_format = 1, "OPEN_EXR"
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        scene.render.filepath = os.path.join(FOLDER, f"nodes-{frame}.exr")
        bpy.ops.render.render(write_still=True)
        pixels = numpy.array(bpy.data.images.load(scene.render.filepath).pixels).reshape(4, 32, 4)
        yield pixels[2, 2::4, :3].tolist()


def install():
    """Returns the module's name. From Blender 4.2 on, the zip is an extension."""
    if bpy.app.version < (4, 2, 0):
        bpy.ops.preferences.addon_install(filepath=ADDON)
        return "tabfarm_export"
    bpy.ops.extensions.package_install_files(filepath=ADDON, repo="user_default")
    return "bl_ext.user_default.tabfarm_export"


MODULE = install()
for name in WANTED:
    globals()[name](fair.empty_scene())
    scene = bpy.context.scene
    bpy.ops.preferences.addon_enable(module=MODULE)
    scene.frame_set(1)
    facts = {"before": state()}
    try:
        bpy.ops.export_scene.tabfarm(filepath=os.path.join(FOLDER, f"{name}.glb"), proof=False)
    except RuntimeError as error:
        facts["error"] = str(error)
    facts["after"] = state()
    bpy.ops.wm.save_as_mainfile(filepath=os.path.join(FOLDER, f"{name}.blend"), copy=True)
    if name == "nodes":
        facts["light"] = list(middles_of_squares(scene))
    elif name == "motion":
        facts["frames"] = play(scene)
    elif name in ("studio", "outdoors"):
        render(scene, name)
    with open(os.path.join(FOLDER, f"{name}.json"), "w") as file:
        json.dump(facts, file)
