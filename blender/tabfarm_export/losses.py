"""The list of what Tabfarm will draw differently from Cycles."""
import bpy

MOST_OWNERS_NAMED = 4
UNDRAWN_TYPES = {
    "CURVES": "hair curves are left out",
    "GPENCIL": "Grease Pencil is left out",
    "GREASEPENCIL": "Grease Pencil is left out",
    "POINTCLOUD": "point clouds are left out",
    "VOLUME": "volumes are left out",
}
REC_709 = "Linear Rec.709"
RAYS = ["camera", "diffuse", "glossy", "transmission", "shadow"]


class Losses:
    def __init__(self):
        self.owners = {}

    def of(self, *owners, within=None):
        """Gives a function that notes a loss under these names."""

        def lose(what):
            self.owners.setdefault(f"{within}: {what}" if within else what, set()).update(owners)

        return lose

    def lines(self):
        def named(owners):
            more = len(owners) - MOST_OWNERS_NAMED
            return ", ".join(sorted(owners)[:MOST_OWNERS_NAMED]) + (f" and {more} more" if more > 0 else "")

        return sorted(f"{named(owners)}: {what}" for what, owners in self.owners.items())


def note_object(thing, lose):
    if any(system.settings.render_type == "PATH" for system in thing.particle_systems):
        lose("particle hair is left out")
    if any(each.type == "FLUID" and each.fluid_type == "DOMAIN" for each in thing.modifiers):
        lose("a fluid shows only as the mesh that you have baked, with no smoke or fire")
    hidden = [ray for ray in RAYS if not getattr(thing, f"visible_{ray}")]
    if thing.type == "LIGHT":
        hidden = [ray for ray in hidden if ray != "camera"]
    if hidden:
        lose(f"it is not hidden from {', '.join(hidden)} rays")
    if thing.type != "LIGHT" and (thing.is_holdout or thing.is_shadow_catcher):
        lose("a holdout or shadow catcher is drawn as a plain surface")
    linking = getattr(thing, "light_linking", None)
    if linking and (linking.receiver_collection or linking.blocker_collection):
        lose("light linking is ignored")


def compositor_of(scene):
    if bpy.app.version >= (5, 0, 0):
        return scene.compositing_node_group
    return scene.node_tree if scene.use_nodes else None


def strips_of(editor):
    return editor.strips if bpy.app.version >= (4, 4, 0) else editor.sequences


def note_scene(scene, lose):
    render, view = scene.render, scene.view_settings
    plain_nodes = {"R_LAYERS", "COMPOSITE", "GROUP_INPUT", "GROUP_OUTPUT", "VIEWER", "REROUTE", "FRAME"}
    compositor = render.use_compositing and compositor_of(scene)
    space = bpy.data.colorspace.working_space if bpy.app.version >= (5, 0, 0) else REC_709
    ignored = {
        "the compositor": compositor and any(node.type not in plain_nodes for node in compositor.nodes),
        "the sequencer": render.use_sequencer and scene.sequence_editor and strips_of(scene.sequence_editor),
        "Freestyle": render.use_freestyle,
        "the render region": render.use_border,
        "stereoscopy": render.use_multiview,
        "every view layer but the active one": sum(layer.use for layer in scene.view_layers) > 1,
        f"the look {view.look}": view.look != "None",
        "the view's gamma": view.gamma != 1,
        "the view's curves": view.use_curve_mapping,
        "the view's white balance": getattr(view, "use_white_balance", False),
        f"the working colour space {space}": space != REC_709,
    }
    for name, is_used in ignored.items():
        if is_used:
            lose(f"{name} is ignored")
