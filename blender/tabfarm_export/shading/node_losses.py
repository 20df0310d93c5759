"""The nodes that Tabfarm leaves out, or draws only roughly."""
from ..losses import CHANGED, MISSING, SLIGHT
from .nodes import displacement_method

# An input that one of these feeds keeps its own value.
LEFT_OUT = {
    "NodeUndefined": "a node that this Blender does not know",
    "ShaderNodeBsdfRayPortal": "Ray Portal BSDF",
    "ShaderNodeRaycast": "Raycast",
    "ShaderNodeScript": "an OSL script",
    "ShaderNodeTexPointDensity": "Point Density",
}
UNUSED_BY_CYCLES = {"ShaderNodeEeveeSpecular", "ShaderNodeShaderToRGB", "ShaderNodeSqueeze", "ShaderNodeUVAlongStroke"}


def constant_in(node, identifier):
    """None if the input is linked."""
    return (node["inputs"].get(identifier) or {"value": 0}).get("value")


def nodes_in_effect(graph):
    """The written nodes, without the side of a Mix Shader that has no weight."""
    numbers = list({source["node"] for source in graph["outputs"].values() if source and "node" in source})
    for number in numbers:
        node = graph["nodes"][number]
        factor = constant_in(node, "Fac") if node["type"] == "ShaderNodeMixShader" else None
        unused = "Shader_001" if factor == 0 else "Shader" if factor == 1 else None
        for identifier, source in node["inputs"].items():
            if identifier != unused and source and "node" in source and source["node"] not in numbers:
                numbers.append(source["node"])
    return [graph["nodes"][number] for number in numbers]


def check_material(snapshot, types, warn):
    material, outputs = snapshot.owner, snapshot.json["outputs"]
    is_displaced = displacement_method(material) != "BUMP" and "node" in (outputs.get("Displacement") or {})
    if is_displaced and snapshot.may_change:
        warn("its true displacement keeps the shape that it has in the first frame", CHANGED)
    if "Volume" in outputs and material.cycles.volume_interpolation == "CUBIC":
        warn("its grids are interpolated linearly", SLIGHT)
    has_bump = types & {"ShaderNodeBump", "ShaderNodeNormalMap", "ShaderNodeDisplacement"}
    if has_bump and not getattr(material.cycles, "use_bump_map_correction", True):
        warn("Bump Map Correction is always on", SLIGHT)
    owner = material if hasattr(material, "use_transparent_shadow") else material.cycles
    if "ShaderNodeBsdfTransparent" in types and not owner.use_transparent_shadow:
        warn("Transparent Shadows is always on", CHANGED)


def check_snapshot(snapshot, warn):
    for node in snapshot.left_out:
        if node.bl_idname in LEFT_OUT:
            warn(f"{LEFT_OUT[node.bl_idname]} is left out", MISSING)
    nodes = nodes_in_effect(snapshot.json)
    for node in nodes:
        if node["properties"].get("model") == "HUANG":
            warn("its Principled Hair is drawn with Chiang's model, and not Huang's", CHANGED)
    if snapshot.owner.bl_rna.identifier == "Material":
        check_material(snapshot, {node["type"] for node in nodes}, warn)
