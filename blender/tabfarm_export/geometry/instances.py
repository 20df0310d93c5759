"""An object over time: where it is, when it shows, and what its materials read of it."""
from ..tracks import Fields, Track


class Instance:
    """One object or instance. `needs` are the values that its materials read of it."""

    def __init__(self, name, needs, visibility):
        self.name, self.needs, self.visibility = name, needs, visibility
        self.transform, self.attributes = Track(), Fields()
        # The first and last frames of each span in which it is visible.
        self.spans = []

    def add(self, frame, matrix):
        self.transform.add(frame, matrix)
        if self.spans and self.spans[-1][1] == frame - 1:
            self.spans[-1][1] = frame
        else:
            self.spans.append([frame, frame])

    def add_visibility(self, glb, frame_count):
        """A node that shrinks to nothing while this is hidden, if it ever is."""
        if self.spans == [[0, frame_count - 1]]:
            return None
        sizes = {0: 0}
        for first, last in self.spans:
            sizes.update({max(0, first - 0.5): 1, last + 0.5: 0})
        sizes.pop(frame_count - 0.5, None)
        node = glb.add_node(None)
        glb.animate(f"nodes/{node}/scale", list(sizes), [[size] * 3 for size in sizes.values()], "STEP")
        return node

    def write(self, glb, frame_count, mesh):
        """Returns its node."""
        node = glb.add_moving_node(self.add_visibility(glb, frame_count), self.transform, name=self.name, mesh=mesh)
        if self.visibility:
            glb.put(f"nodes/{node}/extras/tabfarm/visibility", self.visibility)
        if self.attributes or self.needs:
            self.write_attributes(glb, f"nodes/{node}/extras/tabfarm/attributes")
        return node

    def write_attributes(self, glb, pointer):
        for name, track in self.attributes.items():
            if track.moves:
                glb.animate(f"{pointer}/{name.replace('~', '~0').replace('/', '~1')}", track.frames, track.values)
        glb.put(pointer, {name: track.values[0] for name, track in self.attributes.items()})
