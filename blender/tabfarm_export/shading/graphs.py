"""The nodes of a material, a lamp or a world over time."""
from ..tracks import Fields, Track
from .node_losses import check_snapshot
from .readers import READERS
from .snapshots import Snapshot

MAX_VARIANTS = 16


def is_number(value):
    return type(value) in (int, float)


def is_trackable(value):
    return is_number(value) or (isinstance(value, (list, tuple)) and 0 < len(value) <= 4 and all(map(is_number, value)))


def leaves_of(part, path=""):
    """Each value in some JSON, by its path. A short list of numbers is one value."""
    if is_trackable(part) or not isinstance(part, (dict, list, tuple)):
        yield path, part
    else:
        for key, value in part.items() if isinstance(part, dict) else enumerate(part):
            yield from leaves_of(value, f"{path}/{key}")


class Variant:
    """The nodes for as long as only their numbers change. An animated menu, checkbox or mute gives another."""

    def __init__(self, snapshot, warn):
        self.json, self.fields = {"name": snapshot.owner.name, **snapshot.json}, Fields()
        for (node, _), written in zip(snapshot.found, self.json["nodes"]):
            if node.bl_idname in READERS:
                written["data"].update(READERS[node.bl_idname](node, snapshot.job, warn))

    def write(self, glb, pointer):
        glb.put(pointer, dict(self.json))
        for path, track in self.fields.items():
            if track.moves:
                glb.animate(pointer + path, track.frames, track.values)


class Graph:
    def __init__(self, job, warn):
        self.job, self.warn = job, warn
        self.variants, self.shown, self.may_change = {}, Track(), True

    @property
    def json(self):
        """As it is first seen. None if the owner has no output node."""
        return next((variant.json for variant in self.variants.values()), None)

    @property
    def nodes(self):
        return [node for variant in self.variants.values() for node in variant.json["nodes"]]

    def add(self, frame, owner):
        """Call it on every frame, with the evaluated owner."""
        if not self.may_change:
            return
        snapshot = Snapshot(owner, self.job)
        self.may_change = snapshot.may_change
        if not snapshot.json:
            return
        check_snapshot(snapshot, self.warn)
        leaves = dict(leaves_of(snapshot.json)) if self.may_change else {}
        numbers = {path: value for path, value in leaves.items() if is_trackable(value) and not path.endswith("/node")}
        structure = tuple((path, None if path in numbers else value) for path, value in leaves.items())
        if structure not in self.variants:
            if len(self.variants) == MAX_VARIANTS:
                self.warn(f"its nodes are switched in more than {MAX_VARIANTS} ways, and the later ones are left out")
                return
            self.variants[structure] = Variant(snapshot, self.warn)
        self.variants[structure].fields.add(frame, numbers)
        self.shown.add(frame, list(self.variants).index(structure))

    def write(self, glb, pointer):
        """Puts the graph at a JSON pointer, with a channel for each number that moves."""
        for index, variant in enumerate(self.variants.values()):
            if index == 1:
                glb.put(f"{pointer}/variants", [None] * (len(self.variants) - 1))
                # A switch falls halfway between two frames, where no shutter is open.
                frames = [max(0, frame - 0.5) for frame in self.shown.frames]
                glb.animate(f"{pointer}/shown", frames, self.shown.values, "STEP")
            variant.write(glb, f"{pointer}/variants/{index - 1}" if index else pointer)
