"""Finds where the nodes of a material, a lamp or a world end."""
import bpy


def uses_nodes(owner):
    """From Blender 5 on, nodes cannot be turned off."""
    return bpy.app.version >= (5, 0, 0) or owner.use_nodes


def output_of(owner):
    return owner.node_tree.get_output_node("CYCLES") if owner.node_tree and uses_nodes(owner) else None


def displacement_method(material):
    return getattr(material, "displacement_method", None) or material.cycles.displacement_method
