"""A node tree in one frame, as a flat list of Blender's own nodes. Tabfarm gives them their meaning."""
import math

import bpy

from .links import Links, trees_in
from .node_data import read_texture_mapping
from .nodes import output_of, uses_nodes
from .readers import FRAME_READERS

PLAIN_PROPERTIES = {"BOOLEAN", "ENUM", "FLOAT", "INT", "STRING"}
# What every node has, such as its place in the editor.
COMMON_PROPERTIES = set(bpy.types.ShaderNode.bl_rna.properties.keys())
VALUE_SOCKETS = {"VALUE", "INT", "BOOLEAN", "RGBA", "VECTOR"}
MAX_FLOAT = 3e38
# Blender 5 flattens a tree itself before Cycles sees it, by rules that differ a little from those of earlier versions.
INLINES = bpy.app.version >= (5, 0, 0)
# Only that flattening can follow these. It also folds constants, so it is used only where it is needed.
INLINED_NODES = {
    "GeometryNodeMenuSwitch",
    "GeometryNodeRepeatOutput",
    "NodeEvaluateClosure",
    "NodeImplicitConversion",
    "NodeSeparateBundle",
}


def plain(value):
    """A driver can make a number infinite, and JSON has no way to say so."""
    if isinstance(value, float):
        return 0 if math.isnan(value) else max(-MAX_FLOAT, min(MAX_FLOAT, value))
    return value if isinstance(value, (int, str)) else [plain(part) for part in value]


def properties_of(node):
    own = (each for each in node.bl_rna.properties if each.identifier not in COMMON_PROPERTIES)
    return {each.identifier: plain(getattr(node, each.identifier)) for each in own if each.type in PLAIN_PROPERTIES}


def value_of(socket):
    if socket.type not in VALUE_SOCKETS or not hasattr(socket, "default_value"):
        return None
    value = plain(socket.default_value)
    return {"value": int(value) if socket.type == "BOOLEAN" else value, "type": socket.type}


def is_constant(socket):
    return socket and (not socket.is_output or socket.node.type in {"RGB", "VALUE"})


def follows_scene(node):
    image = getattr(node, "image", None)
    is_timed = node.bl_idname == "GeometryNodeInputSceneTime" or (image and image.source in {"SEQUENCE", "MOVIE"})
    return is_timed or getattr(node, "object", None) or getattr(node, "attribute_type", None) == "VIEW_LAYER"


class Snapshot:
    """`json` is None for a lamp or a world that has no output node."""

    def __init__(self, owner, job):
        self.owner, self.job, self.links = owner, job, Links()
        self.json, self.numbers, self.found = None, {}, []
        has_nodes = owner.node_tree and uses_nodes(owner)
        trees = trees_in(owner.node_tree) if has_nodes else []
        output = output_of(owner)
        if output and any(node.bl_idname in INLINED_NODES for tree in trees for node in tree.nodes):
            # The nodes last only as long as this does.
            self.inlined = owner.inline_shader_nodes()
            output = self.inlined.node_tree.get_output_node("CYCLES")
        if output:
            self.read(output)
        elif isinstance(owner, bpy.types.Material):
            self.json = {"nodes": [], "outputs": {}} if has_nodes else nodeless_graph(owner)
        is_animated = any(each.animation_data for each in trees or [owner])
        self.may_change = is_animated or any(follows_scene(node) for node, _ in self.found)

    @property
    def left_out(self):
        return self.links.left_out

    def read(self, output):
        nodes, outputs = [], {}
        self.json = {"nodes": nodes, "outputs": outputs}
        for socket in output.inputs:
            if socket.identifier in {"Surface", "Volume", "Displacement"} and socket.is_linked:
                outputs[socket.identifier] = self.source_of(socket, ())
        self.describe_new_nodes()

    def describe_new_nodes(self):
        # The list grows as it is read, so a long chain needs no recursion.
        nodes = self.json["nodes"]
        while len(nodes) < len(self.found):
            nodes.append(self.describe(*self.found[len(nodes)]))

    def source_of(self, socket, groups):
        """A link, a value, or None. Tabfarm converts it from its own type, by way of the types that it passes."""
        found, groups, types = self.links.trace(socket, groups)
        if found and found.type == "SHADER" and socket.type != "SHADER":
            # Cycles makes no link from a shader to anything else.
            return value_of(socket)
        if not found:
            return {"value": 0, "type": "VALUE"} if socket.type in VALUE_SOCKETS else None
        via = [kind for kind in types if kind in VALUE_SOCKETS]
        via = {"via": via} if set(via) - {found.type} else {}
        if not found.is_output:
            value = value_of(found)
            # An input that shows no value, such as a texture's Vector, takes one from a group's socket that does.
            overrides = {"overrides": True} if INLINES and socket.hide_value and not found.hide_value else {}
            return value and {**value, **via, **overrides}
        key = (found.node, groups)
        if key not in self.numbers:
            self.numbers[key] = len(self.found)
            self.found.append(key)
        converts = not INLINES or is_constant(found)
        return {"node": self.numbers[key], "output": found.identifier, **(via if converts else {})}

    def describe(self, node, groups):
        inputs = {socket.identifier: self.source_of(socket, groups) for socket in node.inputs if socket.enabled}
        if node.type in {"RGB", "VALUE", "NORMAL"}:
            # These keep their value in an output.
            own = node.outputs[0]
            inputs["Direction" if node.type == "NORMAL" else own.identifier] = value_of(own)
        data = FRAME_READERS[node.bl_idname](node, self.job) if node.bl_idname in FRAME_READERS else {}
        data.update(read_texture_mapping(node))
        name = node.label or node.name
        own = {"type": node.bl_idname, "name": name, "properties": properties_of(node), "inputs": inputs, "data": data}
        texts = {socket.identifier: socket.default_value for socket in node.inputs if socket.type == "STRING"}
        return {**own, "texts": texts} if texts else own


def nodeless_graph(material):
    color = {"value": list(material.diffuse_color), "type": "RGBA"}
    node = {"type": "ShaderNodeBsdfDiffuse", "name": "Color", "properties": {}, "inputs": {"Color": color}, "data": {}}
    return {"nodes": [node], "outputs": {"Surface": {"node": 0, "output": "BSDF"}}}
