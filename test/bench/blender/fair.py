"""The settings under which Cycles and Tabfarm draw the same picture."""
import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF add-on uses this name, which newer numpy has dropped.


def empty_scene():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    return bpy.context.scene


def new_material(name):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    return material


def principled(material):
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


def make_lambertian(material):
    """With no specular layer glTF's material is Lambert's, while the Principled BSDF keeps Disney's diffuse lobe."""
    tree = material.node_tree
    diffuse = tree.nodes.new("ShaderNodeBsdfDiffuse")
    diffuse.inputs["Color"].default_value = principled(material).inputs["Base Color"].default_value
    output = next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL")
    tree.links.new(diffuse.outputs[0], output.inputs["Surface"])


def configure(scene, width, height, bounces):
    """One thread, samples spread over their own pixel, and no clamp, blur, adaptive sampling, denoiser or tone map."""
    render, cycles = scene.render, scene.cycles
    render.engine, render.threads_mode, render.threads = "CYCLES", "FIXED", 1
    render.resolution_x, render.resolution_y, render.dither_intensity = width, height, 0
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = bounces
    cycles.pixel_filter_type, cycles.sample_clamp_indirect = "BOX", 0
    cycles.blur_glossy = 0
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    scene.view_settings.view_transform = "Standard"
