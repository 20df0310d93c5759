"""What input nodes read from elsewhere in the scene. Each function gives keys of the node in Tabfarm's graph."""
from ..geometry.object_attributes import property_of


def read_coordinates(node, _job):
    return {"objectMatrix": [list(row) for row in node.object.matrix_world[:3]]} if node.object else {}


def read_attribute(node, job):
    if node.attribute_type != "VIEW_LAYER":
        return {}
    return {"viewLayerValue": property_of([job.view_layer, job.scene, job.scene.world], node.attribute_name)}


def read_occlusion(node, job):
    """A distance of 0 means the world's."""
    socket, world = node.inputs["Distance"], job.scene.world
    is_global = world and not socket.is_linked and socket.default_value == 0
    return {"distance": world.light_settings.distance} if is_global else {}
