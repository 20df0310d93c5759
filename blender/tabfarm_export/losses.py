"""The list of what Tabfarm will draw differently from Cycles."""
MOST_OWNERS_NAMED = 4
UNDRAWN_TYPES = {
    "CURVES": "hair curves are left out",
    "GPENCIL": "Grease Pencil is left out",
    "GREASEPENCIL": "Grease Pencil is left out",
    "POINTCLOUD": "point clouds are left out",
    "VOLUME": "volumes are left out",
}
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


def note_scene(scene, lose):
    render, view = scene.render, scene.view_settings
    plain_nodes = {"R_LAYERS", "COMPOSITE", "VIEWER", "REROUTE", "FRAME"}
    compositor = getattr(scene, "node_tree", None) if scene.use_nodes and render.use_compositing else None
    ignored = {
        "the compositor": compositor and any(node.type not in plain_nodes for node in compositor.nodes),
        "the sequencer": render.use_sequencer and scene.sequence_editor and scene.sequence_editor.sequences,
        "Freestyle": render.use_freestyle,
        "the render region": render.use_border,
        "stereoscopy": render.use_multiview,
        "every view layer but the active one": sum(layer.use for layer in scene.view_layers) > 1,
        f"the look {view.look}": view.look != "None",
        "the view's gamma": view.gamma != 1,
        "the view's curves": view.use_curve_mapping,
    }
    for name, is_used in ignored.items():
        if is_used:
            lose(f"{name} is ignored")
