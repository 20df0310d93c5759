"""What the second Blender runs: `blender -b FILE -P start.py -- FOLDER`. The folder has request.json in it."""
import importlib
import json
import os
import shutil
import sys
import threading
from pathlib import Path

import bpy

OLDEST_BLENDER = (3, 4, 0)


def end_with_caller(folder):
    """A caller that writes to standard input holds it open for as long as it wants the export."""
    if os.read(0, 1):
        os.read(0, 1)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)


def result_of(folder):
    if bpy.app.version < OLDEST_BLENDER:
        return {"error": f"Blender {bpy.app.version_string} is too old; Tabfarm needs 3.4 or later"}
    if not bpy.data.filepath:
        return None
    # An installer may rename the package, so it is imported by its folder's name.
    package = Path(__file__).parent
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(package.parent))
    baking, compositing = (importlib.import_module(f"{package.name}.{name}") for name in ("baking", "compositing"))
    request = json.loads((folder / "request.json").read_text())
    try:
        return compositing.composite(request) if "composite" in request else baking.export(folder)
    except baking.ExportError as error:
        return {"error": str(error)}


def main(folder):
    threading.Thread(target=end_with_caller, args=[folder], daemon=True).start()
    result = result_of(folder)
    if result:
        (folder / "result.json").write_text(json.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[-1]))
