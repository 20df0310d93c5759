"""The values that shader nodes read of an object or an instance, under the names that the kernel has for them."""
import numpy

from .layers import values_of

# Blender fills the unused places of an instance's id with this.
NO_ID = 2**31 - 1
PARTICLE_FIELDS = {"angularVelocity": "angular_velocity"}


def as_color(value):
    """None for what is neither a number nor up to four of them."""
    if isinstance(value, (int, float)):
        return [float(value)] * 3 + [1]
    try:
        parts = [] if isinstance(value, str) else [float(part) for part in value]
    except (TypeError, ValueError):
        return None
    return parts + [0, 0, 0, 1][len(parts):] if 0 < len(parts) <= 4 else None


def property_of(owners, name):
    """The first of these that has a custom property, or else a built-in one, of this name."""
    for owner in filter(None, owners):
        try:
            color = as_color(owner[name] if name in owner.keys() else owner.path_resolve(name))
        except ValueError:
            continue
        if color:
            return numpy.nan_to_num(numpy.array(color, "f")).tolist()
    return [0, 0, 0, 0]


def particle_value(instance, name, frame):
    """Cycles knows nothing of child particles."""
    system, index = instance.particle_system, instance.persistent_id[0]
    if not system or index >= len(system.particles):
        return None
    particle = system.particles[index]
    if name in {"index", "age"}:
        return index if name == "index" else frame - particle.birth_time
    return numpy.nan_to_num(getattr(particle, PARTICLE_FIELDS.get(name, name), 0)).tolist()


class ObjectAttributes:
    """It serves for one frame."""

    def __init__(self, depsgraph, losses):
        self.frame, self.losses, self.geometries, self.columns = depsgraph.scene_eval.frame_current, losses, {}, {}

    def of(self, instance, needs):
        values = {}
        for kind, name in needs:
            if kind == "object":
                values[name] = self.built_in(instance, name)
            elif kind == "property":
                values[name] = property_of([instance.object, instance.object.data], name)
            else:
                values[f"instancer.{name}"] = self.of_instancer(instance, name)
        return {name: value for name, value in values.items() if value is not None}

    def built_in(self, instance, name):
        if name == "info.color":
            return list(instance.object.color)
        if name == "info.index":
            return instance.object.pass_index
        # An object that is no instance gets its random number from its name.
        if not instance.is_instance or name == "name":
            return None
        if name == "info.random":
            return instance.random_id % 2**32 / 2**32
        if name == "instance.generated":
            return [part / 2 - 0.5 for part in instance.orco]
        if name == "instance.uv":
            return list(instance.uv)
        return particle_value(instance, name[len("particle."):], self.frame)

    def of_instancer(self, instance, name):
        owners = [instance.object, instance.object.data]
        if not instance.is_instance:
            return property_of(owners, name)
        system = instance.particle_system
        value = not system and self.of_geometry_nodes(instance, name)
        return value or property_of([system and system.settings, instance.parent, *owners], name)

    def of_geometry_nodes(self, instance, name):
        """The attribute of the innermost instance that has it."""
        parent, found = instance.parent, None
        if not any(modifier.type == "NODES" for modifier in parent.modifiers):
            return None
        if not hasattr(parent, "evaluated_geometry"):
            self.losses.of(parent.name)("its instances' attributes are left out; export from Blender 4.5 or later")
            return None
        path = (parent.original,)
        for index in reversed([each for each in instance.persistent_id if each != NO_ID]):
            if path not in self.geometries:
                self.geometries[path] = self.geometry_at(parent, path)
            references, values = (self.column(path, each) for each in (".reference_index", name))
            if references is None or index >= len(references):
                break
            if values is not None:
                found = as_color(values[index].tolist() if values.shape[1] > 1 else float(values[index, 0]))
            path += (int(references[index, 0]),)
        return found

    def geometry_at(self, parent, path):
        """`path` is the instancer, and then the number of a reference at each level."""
        return self.geometries[path[:-1]].instance_references()[path[-1]] if path[1:] else parent.evaluated_geometry()

    def column(self, path, name):
        if (path, name) not in self.columns:
            geometry = self.geometries[path]
            points = hasattr(geometry, "instances_pointcloud") and geometry.instances_pointcloud()
            attribute = points and points.attributes.get(name)
            self.columns[path, name] = values_of(attribute) if attribute else None
        return self.columns[path, name]
