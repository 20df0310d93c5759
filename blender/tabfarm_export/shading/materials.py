"""Materials are carried as graphs. To other programs, each is just its viewport colour."""
from .graphs import Graph
from .nodes import displacement_method


class Materials:
    def __init__(self, job, owners):
        """`owners` has the names of the objects that use each material, and grows as the scene is played."""
        self.job, self.owners, self.indices = job, owners, {}

    def add(self, frame, depsgraph):
        for material in self.owners:
            if material not in self.job.graphs:
                self.job.graphs[material] = Graph(self.job, self.job.losses.of(f'material "{material.name}"'))
            self.job.graphs[material].add(frame, material.evaluated_get(depsgraph))

    def index_of(self, glb, material):
        if material not in self.indices:
            color = [min(1, part) for part in material.diffuse_color[:3]]
            plain = {"baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": 0.5}
            written = {"name": material.name, "doubleSided": True, "pbrMetallicRoughness": plain}
            self.indices[material] = glb.append("materials", written)
        return self.indices[material]

    def write(self, glb):
        for material, index in self.indices.items():
            self.job.graphs[material].write(glb, f"materials/{index}/extras/tabfarm/graph")
            if displacement_method(material) != "BUMP":
                glb.put(f"materials/{index}/extras/tabfarm/graph/displacement_method", displacement_method(material))
