"""Turns one picture into the bytes of a file that Tabfarm reads: its own file if that will do, or else a PNG or EXR."""
import struct
import zlib

import bpy
import numpy

PNG, JPEG, EXR = b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"v/1\x01"
# The frame markers of baseline, extended and progressive JPEG.
JPEG_FRAMES, JPEG_SCAN, CMYK_CHANNELS = {0xC0, 0xC1, 0xC2}, 0xDA, 4
EXR_DEEP_OR_MULTIPART, EXR_COMPRESSION, EXR_DWAB = 0x18, b"compression\0compression\0\1\0\0\0", 9
EXR_CHANNELS = b"channels\0chlist\0"
PNG_RGB, PNG_GREY_ALPHA, PNG_RGBA, PNG_UP_FILTER = 2, 4, 6, 2


def is_plain_jpeg(data):
    at = 2
    while at + 9 < len(data) and data[at + 1] != JPEG_SCAN:
        if data[at + 1] in JPEG_FRAMES:
            return data[at + 9] != CMYK_CHANNELS
        at += 1 if data[at + 1] == 0xFF else 2 + struct.unpack_from(">H", data, at + 2)[0]
    return False


def is_plain_exr(data):
    if data[5] & EXR_DEEP_OR_MULTIPART or data[data.find(EXR_COMPRESSION) + len(EXR_COMPRESSION)] > EXR_DWAB:
        return False
    names, at = set(), data.find(EXR_CHANNELS) + len(EXR_CHANNELS) + 4
    while data[at]:
        end = data.index(0, at)
        names.add(data[at:end])
        at = end + 17
    return names in ({b"Y"}, {b"R", b"G", b"B"}, {b"R", b"G", b"B", b"A"})


def is_readable(data):
    if data.startswith(JPEG):
        return is_plain_jpeg(data)
    return is_plain_exr(data) if data.startswith(EXR) else data.startswith((PNG, b"#?RADIANCE", b"#?RGBE"))


def is_grey_with_alpha(data):
    return data.startswith(PNG) and data[25] == PNG_GREY_ALPHA


def png_of(pixels, sample_type):
    """`pixels` are RGBA from 0 to 1, in rows from the top."""
    height, width, _ = pixels.shape
    is_opaque, white = (pixels[..., 3] == 1).all(), numpy.iinfo(sample_type).max
    samples = ((pixels[..., :3] if is_opaque else pixels) * white + 0.5).astype(sample_type, order="C")
    rows = samples.reshape(height, -1).view(numpy.uint8)
    rows[1:] -= rows[:-1].copy()
    header = struct.pack(">IIBB3x", width, height, 8 * samples.itemsize, PNG_RGB if is_opaque else PNG_RGBA)
    packed = zlib.compress(numpy.insert(rows, 0, PNG_UP_FILTER, axis=1).tobytes(), 3)
    chunks = [b"IHDR" + header, b"IDAT" + packed, b"IEND"]
    return PNG + b"".join(struct.pack(f">I{len(each)}sI", len(each) - 4, each, zlib.crc32(each)) for each in chunks)


def exr_of(image, folder):
    """Blender converts the image to linear light, with premultiplied alpha."""
    scene, path = bpy.data.scenes.new("Image"), folder / "converted.exr"
    settings = scene.render.image_settings
    settings.file_format, settings.color_mode = "OPEN_EXR", "RGBA"
    settings.color_depth, settings.exr_codec = "32" if image.is_float else "16", "ZIP"
    image.save_render(str(path), scene=scene)
    bpy.data.scenes.remove(scene)
    return path.read_bytes()


def samples_of(image, folder):
    """The samples that Blender holds, unchanged."""
    width, height = image.size
    pixels = numpy.empty(width * height * image.channels, numpy.float32)
    image.pixels.foreach_get(pixels)
    if image.channels != 4 or not 0 <= pixels.min() <= pixels.max() <= 1:
        return exr_of(image, folder)
    return png_of(pixels.reshape(height, width, 4)[::-1], numpy.dtype(">u2" if image.is_float else "u1"))
