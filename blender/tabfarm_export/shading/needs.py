"""Works out what a material's nodes read of a mesh and its object, so that nothing else is exported."""
from .snapshots import Snapshot

# The textures that do not default to generated coordinates.
NOT_GENERATED = {"TexImage", "TexEnvironment", "TexWhiteNoise", "TexIES", "TexCoord"}
# For each node and output, the need that it has. The names are those of worker/kernel/graph/points/attributes.ts.
OF_OUTPUT = {
    ("TexCoord", "Generated"): ("vertex", "generated"),
    ("TexCoord", "UV"): ("vertex", "uv"),
    ("NewGeometry", "Tangent"): ("vertex", "generated"),
    ("NewGeometry", "Pointiness"): ("vertex", "pointiness"),
    ("NewGeometry", "Random Per Island"): ("vertex", "mesh.island"),
    ("HairInfo", "Intercept"): ("vertex", "strand.intercept"),
    ("HairInfo", "Length"): ("vertex", "strand.length"),
    ("HairInfo", "Random"): ("vertex", "strand.number"),
    ("PointInfo", "Random"): ("vertex", "strand.number"),
    ("ObjectInfo", "Color"): ("object", "info.color"),
    ("ObjectInfo", "Alpha"): ("object", "info.color"),
    ("ObjectInfo", "Object Index"): ("object", "info.index"),
    ("ObjectInfo", "Material Index"): ("material", "info.materialIndex"),
    ("ObjectInfo", "Random"): ("object", "info.random"),
    ("ParticleInfo", "Random"): ("object", "particle.index"),
    ("ParticleInfo", "Angular Velocity"): ("object", "particle.angularVelocity"),
}


def is_linked(node, identifier):
    return "node" in (node["inputs"].get(identifier) or {})


def is_used(node, *identifiers):
    """Whether any of these inputs is linked, or other than 0."""
    return any((node["inputs"].get(each) or {"value": 0}).get("value") != 0 for each in identifiers)


def is_anisotropic(node):
    return "Tangent" in node["inputs"] and is_used(node, "Anisotropic", "Anisotropy") and not is_linked(node, "Tangent")


def has_subsurface(node):
    return node["type"] == "ShaderNodeSubsurfaceScattering" or is_used(node, "Subsurface Weight", "Subsurface")


def need_of(node, output):
    """A kind and a name, or None."""
    kind, properties = node["type"][len("ShaderNode"):], node["properties"]
    if properties.get("from_instancer") and output in {"Generated", "UV"}:
        return "object", f"instance.{output.lower()}"
    if (kind, output) in OF_OUTPUT:
        return OF_OUTPUT[kind, output]
    if kind == "ParticleInfo":
        return "object", f"particle.{output.lower()}"
    if kind == "VolumeInfo":
        return "grid", output.lower()
    if kind == "BsdfHairPrincipled" and is_used(node, "Random Color", "Random Roughness"):
        return "vertex", "strand.number"
    if kind == "UVMap":
        return "vertex", properties["uv_map"] or "uv"
    if kind == "VertexColor":
        return "vertex", properties["layer_name"] or "vertex_color"
    if kind == "Attribute":
        name = properties["attribute_name"]
        needs = {"GEOMETRY": ("vertex", name), "OBJECT": ("property", name), "INSTANCER": ("instancer", name)}
        return needs.get(properties["attribute_type"])
    if properties.get("space") == "TANGENT" or properties.get("direction_type") == "UV_MAP":
        return "tangent", properties.get("uv_map", "")
    if kind == "Bevel" or properties.get("only_local"):
        return "object", "name"
    if kind == "TexImage" and not is_linked(node, "Vector"):
        return "vertex", "uv"
    is_solid_texture = kind.startswith("Tex") and kind not in NOT_GENERATED and not is_linked(node, "Vector")
    return ("vertex", "generated") if is_solid_texture or kind == "Tangent" or is_anisotropic(node) else None


class Needs:
    def __init__(self, job):
        self.job, self.known, self.depsgraph = job, {None: set()}, None

    def of(self, materials, *kinds):
        """The kinds and names that these materials need, in a fixed order."""
        for material in materials:
            if material not in self.known:
                self.known[material] = self.find(material)
        return sorted({need for material in materials for need in self.known[material] if need[0] in kinds})

    def find(self, material):
        snapshot = Snapshot(material.evaluated_get(self.depsgraph), self.job)
        tree = snapshot.json
        sources = [*tree["outputs"].values(), *(each for node in tree["nodes"] for each in node["inputs"].values())]
        links = (source for source in sources if source and "node" in source)
        needs = {need_of(tree["nodes"][link["node"]], link["output"]) for link in links} - {None}
        needs |= {("grid", name) for node in tree["nodes"] for name in node.get("texts", {}).values()}
        if any(map(has_subsurface, tree["nodes"])):
            needs.add(("object", "name"))
        if "Volume" in tree["outputs"]:
            needs.add(("volume", ""))
        if "Displacement" in tree["outputs"]:
            needs.add(("displacement", ""))
        # A keyed mute or menu may bring in more nodes on a later frame.
        return needs | {("vertex", "generated"), ("vertex", "uv")} if snapshot.may_change else needs
