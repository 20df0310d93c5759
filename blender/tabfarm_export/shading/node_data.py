"""Readers of colour ramps, curves, images and the mapping that every texture node hides in its sidebar."""
from .images import picture_number

# Cycles looks a curve up in a table of this many steps.
CURVE_STEPS = 256
CURVE_DIGITS = 6


def read_ramp(node, job):
    ramp = node.color_ramp
    stops = [{"position": each.position, "color": each.color[:3], "alpha": each.color[3]} for each in ramp.elements]
    modes = {name: getattr(ramp, name) for name in ("interpolation", "color_mode", "hue_interpolation")}
    return {"stops": stops, **modes}


def read_curves(node, job, warn):
    mapping = node.mapping
    mapping.initialize()
    curves = list(mapping.curves)
    start, end = min(each.points[0].location.x for each in curves), max(each.points[-1].location.x for each in curves)

    def sample(x):
        # Of RGB Curves' four, the last is applied to every channel first.
        x = mapping.evaluate(curves[3], x) if len(curves) > 3 else x
        values = [round(mapping.evaluate(curve, x), CURVE_DIGITS) for curve in curves[:3]]
        return values if len(values) > 1 else values[0]

    samples = [sample(start + (end - start) * step / CURVE_STEPS) for step in range(CURVE_STEPS + 1)]
    return {"samples": samples, "range": [start, end], "extrapolate": mapping.extend == "EXTRAPOLATED"}


def read_image(node, job):
    if not node.image:
        return {}
    image = node.image.original
    frame = picture_number(node.image_user, job.scene.frame_current) if image.source == "SEQUENCE" else 0
    return {"image": job.images.use(image, frame), "frame": frame}


def read_texture_mapping(node):
    """Gives nothing for a node that has none, or whose mapping changes nothing and never will."""
    mapping = getattr(node, "texture_mapping", None)
    if not mapping:
        return {}
    vectors = {"location": mapping.translation[:], "rotation": mapping.rotation[:], "scale": mapping.scale[:]}
    axes = [mapping.mapping_x, mapping.mapping_y, mapping.mapping_z]
    is_identity = list(vectors.values()) == [(0, 0, 0), (0, 0, 0), (1, 1, 1)] and axes == ["X", "Y", "Z"]
    if is_identity and not node.id_data.original.animation_data:
        return {}
    return {"texture_mapping": {"vector_type": mapping.vector_type, "axes": axes, **vectors}}
