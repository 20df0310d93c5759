"""The whole export. It runs in a second Blender, which modifies the scene freely and never saves over the file."""
import bpy

from .glb import Glb
from .job import Job
from .launch import ExportError, report_progress
from .losses import check_object, check_scene
from .physics import simulate
from .proof import Proof
from .recording import Recording
from .settings import Settings
from .shading.world import World
from .view import View

EXTRAS_VERSION = 2


def export(folder):
    job = Job(folder)
    scene, losses = job.scene, job.losses
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    check_scene(scene, losses.of("Scene"))
    simulate(job)
    # A part is made while the scene is as its author left it. It is shown each frame by `add`, and then it writes.
    proof = Proof(job)
    settings = Settings(job)
    parts = [settings, View(job), proof, World(job), job.images]
    recording = Recording(job, settings.values, parts)
    recording.play()
    for task in job.afterwards:
        task()
    recording.volumes.check()
    if not recording.shapes.instances and not recording.volumes.instances:
        hint = ", and its volumes are empty, so a cache or a file may be missing" if recording.volumes.is_filled else ""
        raise ExportError(f"the scene has no surface that shows in a render{hint}")
    for source in recording.sources:
        check_object(source, job.view_layer, losses.of(source.name))

    report_progress("writing meshes")
    glb = Glb(settings.values["fps"], list(job.frames))
    own = glb.json.setdefault("extras", {})["tabfarm"] = {"version": EXTRAS_VERSION, "blender": bpy.app.version}
    recording.write(glb)
    own["blobs"] = [glb.add_view(blob) for blob in job.blobs]
    own["frames"] = job.frame_count if glb.channels or "frames" in job.request else 1
    own["lost"] = losses.lines()
    (folder / "scene.glb").write_bytes(glb.to_bytes())
    linked_files = bpy.utils.blend_paths(absolute=True, packed=False)
    return {"lost": own["lost"], "linkedFiles": sorted(set(linked_files))}
