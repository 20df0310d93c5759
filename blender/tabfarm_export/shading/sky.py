"""Finds the coefficients of Hosek / Wilkie skies. Tabfarm has the formula but not the data set, which Cycles has."""
import math

import bpy
import numpy

SIZE = 96
# The sun's elevations for a sky whose sun moves. The sky changes fastest when it is low.
ELEVATIONS = [math.radians(88) * (step / 31) ** 2.5 for step in range(32)]
XYZ_OF_RGB = numpy.array([[0.412391, 0.357584, 0.180481], [0.212639, 0.715169, 0.072192],
                          [0.019331, 0.119195, 0.950532]])
# First guesses for the four coefficients that the formula is not linear in: A, B, E and H.
GUESSES = [(-1.1, -0.2, -3, 0.6), (-1.1, -0.2, -10, 0.3), (-1.3, -0.5, -0.5, 0.8)]
MAX_STEPS, GOOD_ERROR = 40, 2e-4


def terms_of(guess, cos_zenith, gamma):
    """What multiplies C, D, F, G and I in equation 8 of the paper."""
    a, b, e, h = guess
    cosine = numpy.cos(gamma)
    aureole = (1 + cosine ** 2) / (1 + h * h - 2 * h * cosine) ** 1.5
    terms = [numpy.ones_like(gamma), numpy.exp(e * gamma), cosine ** 2, aureole, numpy.sqrt(cos_zenith)]
    return (numpy.array(terms) * (1 + a * numpy.exp(b / (cos_zenith + 0.01)))).T


def fit(cos_zenith, gamma, radiance):
    """The coefficients A to I, by Levenberg and Marquardt's method with variable projection."""
    scale = radiance + 0.1 * radiance.mean()

    def solve(guess):
        terms = terms_of(guess, cos_zenith, gamma) / scale[:, None]
        linear = numpy.linalg.lstsq(terms, radiance / scale, rcond=1e-6)[0]
        return terms @ linear - radiance / scale, linear

    def refine(guess):
        errors, damping = solve(guess)[0], 1e-3
        for _ in range(MAX_STEPS):
            slopes = numpy.array([solve(guess + step)[0] - errors for step in numpy.eye(4) * 1e-5]).T / 1e-5
            square = slopes.T @ slopes
            step = numpy.linalg.solve(square + numpy.diag(damping * square.diagonal() + 1e-12), slopes.T @ errors)
            trial = numpy.clip(guess - step, (-100, -100, -200, -0.99), (100, 0.01, 2, 0.99))
            own = solve(trial)[0]
            is_better = own @ own < errors @ errors
            guess, errors, damping = (trial, own, damping / 5) if is_better else (guess, errors, damping * 10)
            if abs(errors).max() < GOOD_ERROR:
                break
        return abs(errors).max(), guess

    best = (math.inf, None)
    for guess in GUESSES:
        best = min(best, refine(numpy.array(guess)), key=lambda result: result[0])
        if best[0] < GOOD_ERROR:
            break
    (a, b, e, h), (c, d, f, g, i) = best[1], solve(best[1])[1]
    return [float(part) for part in (a, b, c, d, e, f, g, h, i)]


def layer_of(elevation, pixels):
    """`pixels` is a panorama with the sun in its middle column."""
    middles = (numpy.arange(SIZE) + 0.5) / SIZE - 0.5
    azimuth, height = numpy.meshgrid(middles * math.tau, middles * math.pi)
    across = numpy.cos(height) * numpy.cos(azimuth)
    gamma = numpy.arccos(across * math.cos(elevation) + numpy.sin(height) * math.sin(elevation))
    # One side tells all, and few pixels are needed far from the sun. Cycles clips a colour that is out of gamut.
    is_sparse = numpy.arange(SIZE * SIZE).reshape(SIZE, SIZE) % 11 == 0
    kept = (azimuth > 0) & (is_sparse | (gamma < 0.15)) & (pixels.min(axis=2) > 0)
    cos_zenith = numpy.maximum(0.001, numpy.sin(height))
    channels = (pixels[kept] @ XYZ_OF_RGB.T).T
    coefficients = [part for channel in channels for part in fit(cos_zenith[kept], gamma[kept], channel)]
    return {"sunHeight": math.sin(elevation), "coefficients": coefficients}


def layers_of(turbidity, albedo, elevations, path):
    scene, world = bpy.data.scenes.new("Sky"), bpy.data.worlds.new("Sky")
    scene.world, world.use_nodes = world, True
    with bpy.context.temp_override(scene=scene):
        world.cycles.sampling_method = "NONE"
    sky = world.node_tree.nodes.new("ShaderNodeTexSky")
    sky.sky_type, sky.turbidity, sky.ground_albedo = "HOSEK_WILKIE", turbidity, albedo
    world.node_tree.links.new(sky.outputs[0], world.node_tree.get_output_node("CYCLES").inputs["Surface"])
    camera = scene.camera = bpy.data.objects.new("Sky", bpy.data.cameras.new("Sky"))
    scene.collection.objects.link(camera)
    camera.rotation_euler, camera.data.type = (math.pi / 2, 0, -math.pi / 2), "PANO"
    (camera.data if bpy.app.version >= (4, 0, 0) else camera.data.cycles).panorama_type = "EQUIRECTANGULAR"
    render, cycles = scene.render, scene.cycles
    render.engine, render.filepath, render.image_settings.file_format = "CYCLES", str(path), "OPEN_EXR"
    render.resolution_x, render.resolution_y, render.resolution_percentage = SIZE, SIZE, 100
    cycles.samples, cycles.filter_width, cycles.use_denoising, cycles.use_adaptive_sampling = 1, 0.01, False, False
    layers = []
    for elevation in elevations:
        sky.sun_direction = (math.cos(elevation), 0, math.sin(elevation))
        bpy.ops.render.render(write_still=True, scene=scene.name)
        image = bpy.data.images.load(str(path))
        layers.append(layer_of(elevation, numpy.array(image.pixels[:]).reshape(SIZE, SIZE, 4)[:, :, :3]))
        bpy.data.images.remove(image)
    bpy.data.batch_remove([scene, world, camera.data, camera])
    return layers


def read_sky(node, job, warn):
    """Nodes are read during a render, so the layers are filled in afterwards."""
    if node.sky_type != "HOSEK_WILKIE":
        return {}
    x, y, z = node.sun_direction
    may_move = node.id_data.original.animation_data
    elevations = ELEVATIONS if may_move else [math.atan2(max(0, z), math.hypot(x, y))]
    layers, air = [], (node.turbidity, node.ground_albedo)
    job.afterwards.append(lambda: layers.extend(layers_of(*air, elevations, job.folder / "sky.exr")))
    return {"layers": layers}
