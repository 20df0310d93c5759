"""Light linking. Each linking collection becomes two groups: the objects that it includes, and those it excludes."""
import bpy

KINDS = {"receivers": "receiver_collection", "blockers": "blocker_collection"}


def collections_of(obj):
    """Blender 3 has no light linking."""
    linking = getattr(obj, "light_linking", None)
    collections = {kind: linking and getattr(linking, name) for kind, name in KINDS.items()}
    return {kind: collection for kind, collection in collections.items() if collection}


def members_of(collection):
    """Yields each object with its state. A child collection gives its own state to all that it holds."""
    for link, obj in zip(collection.collection_objects, collection.objects):
        yield obj, link.light_linking.link_state.lower()
    for link, child in zip(collection.collection_children, collection.children):
        for obj in child.all_objects:
            yield obj, link.light_linking.link_state.lower()


class Linking:
    def __init__(self):
        self.rules, self.groups = {}, {}
        for collection in dict.fromkeys(each for obj in bpy.data.objects for each in collections_of(obj).values()):
            for obj, state in members_of(collection):
                group = f"{collection.name_full}: {state}"
                self.rules.setdefault(collection, {})[state] = [group]
                self.groups.setdefault(obj, set()).add(group)

    def of(self, instance):
        """Its groups and its rules. An instance that lacks one of them has its instancer's."""
        found = {}
        for obj in (each.original for each in (instance.is_instance and instance.parent, instance.object) if each):
            found.update({kind: self.rules[each] for kind, each in collections_of(obj).items() if each in self.rules})
            if obj in self.groups:
                found["groups"] = sorted(self.groups[obj])
        return found
