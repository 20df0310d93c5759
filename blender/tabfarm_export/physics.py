"""Runs simulations, so that frames can then be recorded in any order."""
import bpy

from .launch import report_progress


def point_caches(scene):
    if scene.rigidbody_world:
        yield scene.rigidbody_world.point_cache
    for obj in bpy.data.objects:
        yield from (each.point_cache for each in obj.modifiers if each.type in {"CLOTH", "SOFT_BODY"})
        yield from (system.point_cache for system in obj.particle_systems)


def bake_caches(job, last_frame):
    """Keeps bakes stored in the file. Disk caches are named after the .blend, so a copy must bake them again."""
    caches = [cache for cache in point_caches(job.scene) if not cache.use_external]
    if any(cache.use_disk_cache for cache in caches):
        # The open file may be the user's own, whose caches must stay as they are.
        bpy.ops.wm.save_as_mainfile(filepath=str(job.folder / "baked.blend"), compress=False, relative_remap=True)
    caches = [cache for cache in caches if cache.use_disk_cache or not cache.is_baked]
    for cache in caches:
        with bpy.context.temp_override(point_cache=cache):
            bpy.ops.ptcache.free_bake()
        cache.frame_end = max(cache.frame_start, min(cache.frame_end, last_frame))
    if caches:
        report_progress("baking physics")
        # A fluid has a cache of its own, and this bake would simulate it for the whole scene as well.
        fluids = [each for obj in bpy.data.objects for each in obj.modifiers if each.type == "FLUID"]
        domains = [each for each in fluids if each.fluid_type == "DOMAIN" and each.show_viewport]
        for domain in domains:
            domain.show_viewport = False
        bpy.ops.ptcache.bake_all(bake=True)
        for domain in domains:
            domain.show_viewport = True


def simulate(job):
    last_frame = max(job.frames.values())
    bake_caches(job, last_frame)
    groups = (group for group in bpy.data.node_groups if group.users)
    if any(node.bl_idname == "GeometryNodeSimulationOutput" for group in groups for node in group.nodes):
        # A render reads only the frames of a simulation zone that the viewport has played.
        report_progress("playing simulation zones")
        for frame in range(job.scene.frame_start, last_frame + 1):
            job.scene.frame_set(frame)
