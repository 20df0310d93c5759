"""The Scene Time node."""


def read_scene_time(_node, job):
    frame, render = job.scene.frame_current, job.scene.render
    return {"Frame": frame, "Seconds": frame * render.fps_base / render.fps}
