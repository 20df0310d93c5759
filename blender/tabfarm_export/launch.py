"""Runs start.py in a second Blender, on a copy of the open file."""
import json
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import bpy

PROGRESS = "tabfarm: "


class ExportError(Exception):
    pass


def report_progress(step):
    print(PROGRESS + step, flush=True)


def replace_atomically(source, path):
    """A watcher sees the old file or the new one. The temporary file is beside it, as a rename cannot cross disks."""
    temporary = Path(path).with_name(f".{uuid.uuid4().hex}.part")
    try:
        shutil.copyfile(source, temporary)
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def save_copy(path):
    """Saving even a copy clears the dirty flag, and Blender would then quit without asking about unsaved work."""

    def mark_unsaved():
        # Blender clears the flag after this iteration of its event loop.
        yield 0
        if not bpy.data.is_dirty:
            with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
                bpy.ops.ed.undo_push(message="Export to Tabfarm")
        yield None

    if bpy.data.is_dirty and not bpy.app.background:
        steps = mark_unsaved()
        bpy.app.timers.register(lambda: next(steps))
    try:
        bpy.ops.wm.save_as_mainfile(filepath=path, copy=True, compress=False, relative_remap=True)
    except RuntimeError as error:
        raise ExportError(f"a working copy could not be saved: {error}") from error


class Task:
    def __init__(self, request):
        self.scratch = tempfile.TemporaryDirectory(prefix="tabfarm-")
        self.folder = Path(self.scratch.name)
        copy = str(self.folder / "copy.blend")
        request = {
            **request,
            "viewLayer": bpy.context.view_layer.name,
            "unsavedImages": [image.name for image in bpy.data.images if image.is_dirty],
        }
        (self.folder / "request.json").write_text(json.dumps(request))
        save_copy(copy)
        # A file's own scripts run there only if they are trusted here.
        is_trusted = bpy.context.preferences.filepaths.use_scripts_auto_execute and not bpy.app.autoexec_fail
        trust = "--enable-autoexec" if is_trusted else "--disable-autoexec"
        command = [bpy.app.binary_path, "--background", "--factory-startup", "-noaudio", trust, copy]
        script = str(Path(__file__).with_name("start.py"))
        command += ["--python-exit-code", "1", "--python", script, "--", self.scratch.name]
        with open(self.folder / "log", "wb") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def is_running(self):
        return self.process.poll() is None

    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def progress(self):
        _, found, rest = self.log().rpartition(PROGRESS)
        return rest.partition("\n")[0] if found else "starting"

    def cancel(self):
        self.process.kill()
        self.process.wait()
        self.scratch.cleanup()

    def finish(self):
        """Waits for the task, and returns its result."""
        with self.scratch:
            self.process.wait()
            if not (self.folder / "result.json").exists():
                print(self.log())
                raise ExportError(f"Blender stopped while {self.progress()}; its log is in the system console")
            result = json.loads((self.folder / "result.json").read_text())
            if "error" in result:
                raise ExportError(result["error"])
            self.collect()
            return result

    def collect(self):
        """Takes what is wanted from the scratch folder, before that is deleted."""


class Export(Task):
    def __init__(self, path, proof):
        if not path:
            raise ExportError("give a filepath, or save the .blend first")
        self.path = os.path.abspath(bpy.path.ensure_ext(path, ".glb"))
        if not os.access(os.path.dirname(self.path), os.W_OK):
            raise ExportError(f"the folder {os.path.dirname(self.path)} is missing, or cannot be written to")
        super().__init__({"proof": proof})

    def collect(self):
        try:
            replace_atomically(self.folder / "scene.glb", self.path)
        except OSError as error:
            raise ExportError(f"{self.path} cannot be written: {error.strerror}") from error
