"""Reads what a node holds besides its sockets and plain properties. A reader returns keys for the node's `data`."""
from .ies import read_ies
from .node_data import read_curves, read_image, read_ramp
from .node_inputs import read_attribute, read_coordinates, read_occlusion
from .scene_time import read_scene_time
from .sky import read_sky

# By bl_idname. Each is called once for a node, as `read(node, job, warn)`, and may call `job.add_blob`.
READERS = {
    "ShaderNodeFloatCurve": read_curves,
    "ShaderNodeRGBCurve": read_curves,
    "ShaderNodeTexIES": read_ies,
    "ShaderNodeTexSky": read_sky,
    "ShaderNodeVectorCurve": read_curves,
}

# Each is called as `read(node, job)` on every frame in which the node may have changed. Numbers that differ between
# frames, alone or in lists of up to four, become tracks.
FRAME_READERS = {
    "GeometryNodeInputSceneTime": read_scene_time,
    "ShaderNodeAmbientOcclusion": read_occlusion,
    "ShaderNodeAttribute": read_attribute,
    "ShaderNodeTexCoord": read_coordinates,
    "ShaderNodeTexEnvironment": read_image,
    "ShaderNodeTexImage": read_image,
    "ShaderNodeValToRGB": read_ramp,
}
