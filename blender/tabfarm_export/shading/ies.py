"""The text of an IES Texture node's file."""
from pathlib import Path

import bpy


def read_ies(node, job, warn):
    if node.mode == "INTERNAL":
        return {"blob": job.add_blob(node.ies.as_string().encode())} if node.ies else {}
    path = Path(bpy.path.abspath(node.filepath, library=node.id_data.original.library))
    if path.is_file():
        return {"blob": job.add_blob(path.read_bytes())}
    warn(f'the IES file "{node.filepath}" is missing')
    return {}
