"""The menu items. The work is done on a copy of the file by a second Blender, so the open scene is never touched."""
import os

import bpy
from bpy_extras.io_utils import ExportHelper, ImportHelper

from .background import InBackground
from .launch import Export, Task

bl_info = {
    "name": "Tabfarm export",
    "description": "Writes the scene as Cycles sees it to one .glb, for the Tabfarm render farm",
    "version": (2, 0, 0),
    "blender": (3, 4, 0),
    "location": "Render > Export to Tabfarm, and File > Export > Tabfarm (.glb)",
    "category": "Import-Export",
}

MAX_LINES_SHOWN = 25
# Keyed by .blend file and scene. Storing it as a property of the scene would modify the file.
last_paths = {}


def scene_key(context):
    return bpy.data.filepath, context.scene.name


def default_path(context):
    """Empty for a file that has been neither saved nor exported."""
    scene = f".{bpy.path.clean_name(context.scene.name)}" if len(bpy.data.scenes) > 1 else ""
    beside = bpy.data.filepath and f"{os.path.splitext(bpy.data.filepath)[0]}{scene}.tabfarm.glb"
    return last_paths.get(scene_key(context), beside)


def show_losses(context, losses):
    def draw(menu, _context):
        for line in losses[:MAX_LINES_SHOWN]:
            menu.layout.label(text=line, translate=False)
        if len(losses) > MAX_LINES_SHOWN:
            menu.layout.label(text=f"{len(losses) - MAX_LINES_SHOWN} more are in the Info editor")

    context.window_manager.popup_menu(draw, title="Exported to Tabfarm, with these differences", icon="INFO")


class ExportToTabfarm(InBackground, bpy.types.Operator, ExportHelper):
    """Write the scene, with its motion baked, to a .glb for Tabfarm"""

    bl_idname = "export_scene.tabfarm"
    bl_label = "Export to Tabfarm"
    filename_ext = ".glb"
    filter_glob: bpy.props.StringProperty(default="*.glb", options={"HIDDEN"})
    proof: bpy.props.BoolProperty(
        name="Proof", description="Add a few small Cycles pictures, with which Tabfarm compares its own", default=True
    )
    ask: bpy.props.BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})
    on_cancel, on_failure = "The export to Tabfarm was cancelled", "Nothing was exported"

    def invoke(self, context, event):
        self.waits = False
        self.filepath = default_path(context)
        return self.execute(context) if self.filepath and not self.ask else ExportHelper.invoke(self, context, event)

    def start(self, context):
        return Export(bpy.path.abspath(self.filepath or default_path(context)), self.proof)

    def succeed(self, context, result):
        last_paths[scene_key(context)] = self.task.path
        for line in result["lost"]:
            self.report({"WARNING"}, line)
        self.report({"INFO"}, f"Exported {self.task.path}")
        if result["lost"] and not self.waits:
            show_losses(context, result["lost"])


class CompositeFrames(InBackground, bpy.types.Operator, ImportHelper):
    """Run this scene's compositor over a farm's EXR frames. Choose any one of them"""

    bl_idname = "render.tabfarm_composite"
    bl_label = "Composite Frames"
    filter_glob: bpy.props.StringProperty(default="*.exr", options={"HIDDEN"})
    on_cancel, on_failure = "Compositing was cancelled", "The frames were not composited"

    def invoke(self, context, event):
        self.waits = False
        return ImportHelper.invoke(self, context, event)

    def start(self, _context):
        path = os.path.abspath(bpy.path.abspath(self.filepath))
        return Task({"composite": path, "folder": os.path.dirname(bpy.data.filepath or path)})

    def succeed(self, _context, result):
        self.report({"INFO"}, f"The composited frames are in {result['output']}")


def export_item(menu, _context):
    menu.layout.operator(ExportToTabfarm.bl_idname, text="Tabfarm (.glb)")


def render_item(menu, _context):
    menu.layout.separator()
    menu.layout.operator(ExportToTabfarm.bl_idname, icon="EXPORT").ask = False
    menu.layout.operator(CompositeFrames.bl_idname, text="Composite Tabfarm Frames...", icon="NODE_COMPOSITING")


def register():
    bpy.utils.register_class(ExportToTabfarm)
    bpy.utils.register_class(CompositeFrames)
    bpy.types.TOPBAR_MT_file_export.append(export_item)
    bpy.types.TOPBAR_MT_render.append(render_item)


def unregister():
    bpy.types.TOPBAR_MT_render.remove(render_item)
    bpy.types.TOPBAR_MT_file_export.remove(export_item)
    bpy.utils.unregister_class(CompositeFrames)
    bpy.utils.unregister_class(ExportToTabfarm)
