"""What every part of the export shares."""
import json

import bpy

from .linking import Linking
from .losses import Losses
from .shading.images import Images
from .timeline import frames_to_export


class Job:
    def __init__(self, folder):
        """`folder` holds the request, and takes any temporary files."""
        self.folder, self.request = folder, json.loads((folder / "request.json").read_text())
        self.scene, self.losses = bpy.context.scene, Losses()
        self.view_layer = self.scene.view_layers[self.request.get("viewLayer", bpy.context.view_layer.name)]
        self.unsaved_images = self.request.get("unsavedImages", [])
        # Blender's number for each frame that is exported, by Tabfarm's, which counts from 0.
        self.frames, self.frame_count = frames_to_export(self.scene, self.request)
        # The graph of each material that has been seen.
        self.graphs = {}
        self.blobs = {}
        # What must wait until the frames have been played, such as another render.
        self.afterwards = []
        self.images, self.linking = Images(self), Linking()

    def add_blob(self, data):
        """Puts bytes in the file, and returns the number by which the importer finds them. Equal bytes share one."""
        return self.blobs.setdefault(bytes(data), len(self.blobs))
