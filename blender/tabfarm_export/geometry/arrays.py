"""Reads a mesh's attributes in bulk."""
import numpy


def read(items, name, kind, width=1):
    values = numpy.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values
