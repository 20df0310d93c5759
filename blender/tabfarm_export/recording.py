"""
Plays the scene and records every frame. As a render engine it sees just what Cycles would: render visibility and
levels, instances, and the result of every constraint, driver and simulation.
"""
import bpy

from .geometry.hair import Hair
from .geometry.meshes import Meshes
from .geometry.volumes import Volumes, is_volume
from .launch import report_progress
from .losses import MISSING, UNDRAWN_TYPES
from .optics import Cameras
from .shading.lamps import Lamps
from .shading.materials import Materials


class Recording:
    def __init__(self, job, settings, parts):
        self.job, self.losses = job, job.losses
        self.shapes, self.lamps = Meshes(job), Lamps(job)
        self.volumes, self.hair = Volumes(job, self.shapes), Hair(job, self.shapes)
        self.cameras = Cameras(job.scene, settings["width"] / settings["height"], job.losses)
        self.materials = Materials(job, self.shapes.owners)
        self.parts = [self.cameras, self.materials, *parts]
        # The objects that appeared in any frame.
        self.sources = set()

    def add(self, frame, depsgraph):
        self.shapes.start_frame(depsgraph)
        for instance in depsgraph.object_instances:
            obj, source = instance.object, instance.object.original
            if self.shapes.is_helper(source):
                continue
            self.sources.add(source)
            key = (source, instance.parent.original, *instance.persistent_id) if instance.is_instance else source
            if obj.type == "MESH" and instance.show_particles:
                self.hair.add(frame, key, instance)
            if not instance.show_self:
                continue
            # Text, curves and metaballs come a second time, as meshes.
            if is_volume(obj):
                self.volumes.add(frame, key, instance)
            elif obj.type == "MESH":
                self.shapes.add(frame, key, instance)
            elif obj.type == "LIGHT":
                self.lamps.add(frame, key, instance)
            elif obj.type == "POINTCLOUD" or (obj.type == "CURVES" and source.type not in {"CURVE", "FONT"}):
                self.hair.add(frame, key, instance)
            elif obj.type in UNDRAWN_TYPES:
                self.losses.of(source.name)(UNDRAWN_TYPES[obj.type], MISSING)
        self.lamps.end_frame(frame)
        for part in self.parts:
            part.add(frame, depsgraph)

    def write(self, glb):
        for part in (self.shapes, self.volumes):
            part.write(glb, len(self.job.frames), lambda material: self.materials.index_of(glb, material))
        for part in [self.lamps, *self.parts]:
            part.write(glb)

    def play(self):
        recording, job, errors = self, self.job, []

        class Recorder(bpy.types.RenderEngine):
            bl_idname = bl_label = "TABFARM"

            def render(self, depsgraph):
                try:
                    for index, frame in enumerate(job.frames.values()):
                        report_progress(f"recording frame {index + 1} of {len(job.frames)}")
                        self.frame_set(frame, 0)
                        recording.add(index, depsgraph)
                except Exception as error:
                    # Blender would print it and carry on.
                    errors.append(error)

        bpy.utils.register_class(Recorder)
        scene, render = job.scene, job.scene.render
        render.engine = Recorder.bl_idname
        render.use_compositing = render.use_sequencer = render.use_freestyle = render.use_multiview = False
        render.use_border = False
        for layer in scene.view_layers:
            layer.use = layer == job.view_layer
        if not scene.camera:
            # Blender renders nothing without one.
            scene.camera = bpy.data.objects.new("Stand-in", bpy.data.cameras.new("Stand-in"))
        scene.frame_set(min(job.frames.values()))
        bpy.ops.render.render()
        if errors:
            raise errors[0]
