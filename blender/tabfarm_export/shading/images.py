"""The images that nodes use. An image has one picture, or one for each UDIM tile or frame of a sequence."""
import os
import re
from pathlib import Path

import bpy

from ..launch import report_progress
from ..losses import MISSING, SLIGHT
from . import image_files

REC_709 = "Linear Rec.709"
# Blender 3 calls linear Rec. 709 "Linear".
COLOR_SPACES = {"sRGB": "srgb", "Linear": "linear", REC_709: "linear"}
# Tabfarm's limits.
MAX_SIDE, MAX_FLOAT_PIXELS, MAX_TOTAL_PIXELS = 16384, 8192 * 4096, 16384 * 16384
FIRST_TILE, TILES_ACROSS = 1001, 10


def picture_number(user, frame):
    """Which of a sequence's files an image user shows."""
    length, place = user.frame_duration, frame - user.frame_start + 1
    if not length:
        return 0
    return user.frame_offset + ((place - 1) % length + 1 if user.use_cyclic else max(0, min(length, place)))


def path_of(image, number):
    path = Path(bpy.path.abspath(image.filepath_raw, library=image.library).replace("\\", "/"))
    if image.source == "SEQUENCE":
        stem = re.sub(r"\d+(?=\D*$)", lambda digits: str(number).zfill(len(digits[0])), path.stem)
        return path.parent / (stem + path.suffix)
    if image.source == "TILED":
        row, column = divmod(number - FIRST_TILE, TILES_ACROSS)
        return Path(str(path).replace("<UDIM>", str(number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}"))
    return path


def color_space_of(image):
    """None for a space that Blender must convert."""
    space = image.colorspace_settings
    # An image has no colour space until Blender first reads it, which asking for its size does.
    if not space.name and not image.size[0]:
        return None
    if space.is_data:
        return "data"
    working_space = bpy.data.colorspace.working_space if bpy.app.version >= (5, 0, 0) else REC_709
    if space.name in {working_space, "scene_linear"} or (image.source == "GENERATED" and image.use_generated_float):
        return "linear"
    return COLOR_SPACES.get(space.name) if working_space == REC_709 else None


class Picture:
    """One file of an image, opened by itself so that its samples can be read as they are."""

    def __init__(self, image, number, folder):
        self.folder, self.is_converted = folder, not color_space_of(image)
        self.path, self.image, self.size = path_of(image, number), image, (0, 0)
        packed = [each for each in image.packed_files if image.source != "TILED" or each.tile_number == number]
        if packed:
            self.path = folder / f"packed-{id(self)}{self.path.suffix}"
            self.path.write_bytes(packed[0].packed_file.data)
        self.has_file = image.source != "GENERATED" and os.path.isfile(self.path) and os.access(self.path, os.R_OK)
        if self.has_file:
            self.image = bpy.data.images.load(str(self.path))
            self.image.alpha_mode = image.alpha_mode if self.is_converted else "CHANNEL_PACKED"
            if not self.is_converted:
                self.image.colorspace_settings.is_data = True
            elif image.colorspace_settings.name:
                self.image.colorspace_settings.name = image.colorspace_settings.name
        if self.has_file or image.source == "GENERATED":
            self.size, self.is_float = tuple(self.image.size), self.image.is_float or self.is_converted
            self.image.buffers_free()

    def size_within(self, side):
        width, height = self.size
        while max(width, height) > side or (self.is_float and width * height > MAX_FLOAT_PIXELS):
            width, height = max(1, width // 2), max(1, height // 2)
        return width, height

    def to_bytes(self, size):
        data = self.path.read_bytes() if self.has_file and self.image.source != "MOVIE" else b""
        if size != self.size:
            self.image.scale(*size)
        elif not self.is_converted and image_files.is_readable(data):
            return data
        data = (image_files.exr_of if self.is_converted else image_files.samples_of)(self.image, self.folder)
        self.image.buffers_free()
        return data


def side_that_fits(pictures):
    side = MAX_SIDE
    while sum(width * height for width, height in (each.size_within(side) for each in pictures)) > MAX_TOTAL_PIXELS:
        side //= 2
    return side


class Images:
    """Notes the pictures that each frame shows, and writes them once the scene has been played."""

    def __init__(self, job):
        self.job, self.frames = job, {}

    def use(self, image, frame):
        """Returns the image's number in the file."""
        self.frames.setdefault(image, set()).add(frame)
        return list(self.frames).index(image)

    def add(self, frame, depsgraph):
        """The nodes' readers call `use` instead."""

    def write(self, glb):
        if self.frames:
            report_progress("writing images")
            pictures = {image: self.pictures_of(image) for image in self.frames}
            side = side_that_fits([each for own in pictures.values() for each in own.values()])
            glb.put("extras/tabfarm/images", [self.describe(image, own, side) for image, own in pictures.items()])

    def pictures_of(self, image):
        warn = self.job.losses.of(image.name)
        numbers = [tile.number for tile in image.tiles] if image.source == "TILED" else sorted(self.frames[image])
        pictures = {number: Picture(image, number, self.job.folder) for number in numbers}
        found = {number: picture for number, picture in pictures.items() if picture.size[0]}
        if len(found) < len(pictures):
            warn(f"{'part of ' if found else ''}this image is missing, and is drawn pink as in Cycles", MISSING)
        if image.name in self.job.unsaved_images:
            warn("changes to this image are not saved, and are left out")
        if image.source == "MOVIE" and found:
            warn("this movie stays on its first frame; save it as an image sequence to play it")
        return found

    def describe(self, image, pictures, side):
        color_space, alpha_mode, blobs = color_space_of(image), image.alpha_mode, {}
        for number, picture in pictures.items():
            size = picture.size_within(side)
            if size != picture.size:
                self.job.losses.of(image.name)(f"this image was shrunk to {size[0]}x{size[1]} to fit in memory", SLIGHT)
            data = picture.to_bytes(size)
            blobs[number] = self.job.add_blob(data)
            # Cycles does not premultiply a grey picture from a file, and Blender has done so for the other two kinds.
            is_linear = picture.is_converted or (picture.is_float and not picture.has_file)
            if alpha_mode == "STRAIGHT" and (is_linear or image_files.is_grey_with_alpha(data)):
                alpha_mode = "PREMUL"
        meaning = {"colorSpace": color_space or "linear", "alphaMode": alpha_mode}
        return {"name": image.name, "source": image.source, **meaning, "pictures": blobs}
