"""The list of what Tabfarm will draw differently from Cycles."""
import bpy

from .timeline import drivers_of, needs_python, used_data

MAX_OWNERS_NAMED = 4
UNDRAWN_TYPES = {
    "GPENCIL": "Grease Pencil is left out",
    "GREASEPENCIL": "Grease Pencil is left out",
}
# How much a difference matters: something is not in the picture, looks different, or takes a close look to see.
MISSING, CHANGED, SLIGHT = range(3)
OTHER_ENGINES = {"BLENDER_EEVEE": "Eevee", "BLENDER_EEVEE_NEXT": "Eevee", "BLENDER_WORKBENCH": "Workbench"}
# Tabfarm has a denoiser of its own.
NEUTRAL_COMPOSITOR_NODES = {"R_LAYERS", "COMPOSITE", "GROUP_OUTPUT", "REROUTE", "DENOISE"}


class Losses:
    def __init__(self):
        self.owners = {}

    def of(self, owner):
        """Returns a function that records a difference under this name."""

        def warn(what, rank=CHANGED):
            self.owners.setdefault((rank, what), set()).add(owner)

        return warn

    def lines(self):
        """By rank, and then with what concerns the whole scene or the most owners first."""

        def named(owners):
            more = len(owners) - MAX_OWNERS_NAMED
            return ", ".join(sorted(owners)[:MAX_OWNERS_NAMED]) + (f" and {more} more" if more > 0 else "")

        entries = self.owners.items()
        ranked = ((rank, "Scene" not in who, -len(who), f"{named(who)}: {what}") for (rank, what), who in entries)
        return [line for *_, line in sorted(ranked)]


def check_object(obj, layer, warn):
    modifiers = [each for each in obj.modifiers if each.show_render]
    for domain in (each.domain_settings for each in modifiers if each.type == "FLUID" and each.fluid_type == "DOMAIN"):
        if not domain.has_cache_baked_any:
            warn(f"its {domain.domain_type.lower()} is not baked, so it may be missing", MISSING)
    if obj.type != "LIGHT" and obj.is_shadow_catcher and layer.cycles.use_pass_shadow_catcher:
        warn("its shadows are drawn in the picture, and not in a Shadow Catcher pass")


def compositor_of(scene):
    if bpy.app.version >= (5, 0, 0):
        return scene.compositing_node_group
    return scene.node_tree if scene.use_nodes else None


def compositor_effects(scene):
    """The names of the compositor's nodes that change the picture, from its output back."""
    tree = scene.render.use_compositing and compositor_of(scene)
    nodes = [node for node in tree.nodes if node.type in {"COMPOSITE", "GROUP_OUTPUT"}] if tree else []
    for node in nodes:
        links = (link for link in tree.links if link.to_node == node and not link.is_muted)
        nodes.extend(each for each in dict.fromkeys(link.from_node for link in links) if each not in nodes)
    effects = (node for node in nodes if not node.mute and node.type not in NEUTRAL_COMPOSITOR_NODES)
    return list(dict.fromkeys(node.bl_label for node in effects))


def has_picture_strips(scene):
    editor = scene.render.use_sequencer and scene.sequence_editor
    strips = (editor.strips if bpy.app.version >= (4, 4, 0) else editor.sequences) if editor else []
    return any(strip.type != "SOUND" and not strip.mute for strip in strips)


def check_file(warn):
    if bpy.data.version[:2] > bpy.app.version[:2]:
        saved, own = ("{}.{}".format(*version) for version in (bpy.data.version, bpy.app.version))
        warn(f"it was saved by Blender {saved} and read by {own}, which drops what it does not know", MISSING)
    for library in bpy.data.libraries:
        if any(block.is_missing for block in library.users_id if hasattr(block, "is_missing")):
            warn(f'what it links from "{library.name}" was not found', MISSING)
    if bpy.app.autoexec_fail and any(needs_python(driver) for block in used_data() for driver in drivers_of(block)):
        remedy = "if you trust the file, turn on Auto Run Python Scripts and export it with the add-on"
        warn(f"its Python drivers did not run; {remedy}", MISSING)


def check_scene(scene, warn):
    render = scene.render
    check_file(warn)
    if render.engine in OTHER_ENGINES:
        warn(f"it is set to {OTHER_ENGINES[render.engine]}, and you get the picture that Cycles would draw", MISSING)
    if effects := compositor_effects(scene):
        named = ", ".join(effects[:MAX_OWNERS_NAMED])
        warn(f"the compositor's effects are left out until you use Composite Tabfarm Frames: {named}")
    if render.use_freestyle:
        warn("Freestyle lines are left out", MISSING)
    ignored = {
        "the sequencer": has_picture_strips(scene),
        "stereoscopy": render.use_multiview,
        "every view layer but the active one": sum(layer.use for layer in scene.view_layers) > 1,
    }
    for name, is_used in ignored.items():
        if is_used:
            warn(f"{name} is ignored")
