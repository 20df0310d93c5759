"""What the Render properties, the view layer and each object's Visibility panel tell Cycles."""
import bpy

SAMPLING = ["samples", "use_adaptive_sampling", "adaptive_threshold", "adaptive_min_samples", "use_denoising", "seed"]
LIGHT_PATHS = [
    "max_bounces", "diffuse_bounces", "glossy_bounces", "transmission_bounces", "volume_bounces",
    "transparent_max_bounces",
    "sample_clamp_direct", "sample_clamp_indirect", "blur_glossy", "caustics_reflective", "caustics_refractive",
    "pixel_filter_type", "filter_width", "film_transparent_glass", "film_transparent_roughness",
]
# Tabfarm's name for each kind of ray, and Blender's.
RAYS = {**{ray: ray for ray in ["camera", "diffuse", "glossy", "transmission", "shadow"]}, "volume": "volume_scatter"}


def overridden(materials, layer):
    """The override also covers a mesh that has no material."""
    return (layer.material_override,) * max(1, len(materials)) if layer.material_override else materials


def visibility_of(instance, job):
    """None for a plain object that every ray meets. An instance is also hidden wherever its instancer is."""
    layer, owner = job.view_layer, (instance.parent if instance.is_instance else instance.object).original
    seen = {ray: all(getattr(obj, f"visible_{name}") for obj in (instance.object, owner)) for ray, name in RAYS.items()}
    is_holdout = owner.is_holdout or owner.holdout_get(view_layer=layer)
    if not is_holdout and owner.indirect_only_get(view_layer=layer):
        seen["camera"] = False
    more = job.linking.of(instance)
    if instance.object.is_shadow_catcher or owner.is_shadow_catcher:
        more["shadowCatcher"] = True
    return {**seen, "holdout": is_holdout, **more} if is_holdout or more or not all(seen.values()) else None


def has_holdouts(layer):
    trees = [each.node_tree for each in bpy.data.materials if each.users] + list(bpy.data.node_groups)
    has_shader = any(node.type == "HOLDOUT" for tree in filter(None, trees) for node in tree.nodes)
    return has_shader or any(obj.is_holdout or obj.holdout_get(view_layer=layer) for obj in layer.objects)


def cycles_settings(scene, layer):
    cycles, render = scene.cycles, scene.render
    settings = {name: getattr(cycles, name) for name in SAMPLING + LIGHT_PATHS}
    if layer.samples and cycles.use_layer_samples != "IGNORE":
        is_bounded = cycles.use_layer_samples == "BOUNDED"
        settings["samples"] = min(layer.samples, cycles.samples) if is_bounded else layer.samples
    settings["use_denoising"] &= layer.cycles.use_denoising
    settings["has_alpha"] = render.image_settings.color_mode == "RGBA"
    settings["has_holdouts"] = has_holdouts(layer)
    if cycles.use_fast_gi and scene.world:
        light = scene.world.light_settings
        settings["fast_gi"] = {
            "method": cycles.fast_gi_method,
            "bounces": cycles.ao_bounces_render,
            "factor": light.ao_factor,
            "distance": light.distance,
        }
    if render.use_border:
        settings["border"] = {
            "x": (render.border_min_x, render.border_max_x),
            "y": (render.border_min_y, render.border_max_y),
            "crop": render.use_crop_to_border,
        }
    return settings


class Settings:
    def __init__(self, job):
        scene, layer, render = job.scene, job.view_layer, job.scene.render
        self.warn, self.looks = job.losses.of("Scene"), set()
        # Pixels become square, as a player would show them.
        stretch = render.pixel_aspect_x / render.pixel_aspect_y
        sides = (render.resolution_x, render.resolution_y)
        width, height = (side * render.resolution_percentage // 100 for side in sides)
        self.values = {
            "width": max(1, round(width * stretch)),
            "height": max(1, height),
            "fps": render.fps / render.fps_base,
            "transparent": render.film_transparent,
            "shutter": min(1, render.motion_blur_shutter) if render.use_motion_blur else 0,
            "cycles": cycles_settings(scene, layer),
        }
        scene.world = (getattr(layer, "world_override", None) or scene.world) if layer.use_sky else None

    def add(self, frame, depsgraph):
        cycles, render = depsgraph.scene_eval.cycles, depsgraph.scene_eval.render
        shutter = render.use_motion_blur and render.motion_blur_shutter
        self.looks.add((render.film_transparent, shutter, *(getattr(cycles, name) for name in LIGHT_PATHS)))
        if len(self.looks) > 1:
            self.warn("its light paths, film and motion blur do not change over time")

    def write(self, glb):
        glb.put("extras/tabfarm/settings", self.values)
