"""Follows links through reroutes, muted nodes and groups. `groups` are the group nodes entered, outermost first."""
from collections import namedtuple

from .node_losses import LEFT_OUT, UNUSED_BY_CYCLES

# `socket` is an output, an input that holds a value, or None for a group that is missing or has no output.
# `types` are those of the sockets between it and the input that reads it.
Source = namedtuple("Source", "socket groups types")


def named(sockets, identifier):
    return next((socket for socket in sockets if socket.identifier == identifier), None)


def is_live(link):
    """Blender marks the links of a cycle as invalid, and keeps those of sockets that a node's mode has hidden."""
    return link.is_valid and not link.is_muted and link.from_socket.enabled


def is_group(node):
    """Add-ons have group nodes of their own types."""
    return node.type == "GROUP" or hasattr(node, "node_tree")


def output_in(group):
    inside = group.node_tree.nodes if group.node_tree else []
    return next((node for node in inside if node.type == "GROUP_OUTPUT" and node.is_active_output), None)


def trees_in(tree):
    """A tree, and the groups at any depth in it."""
    trees = [tree]
    for each in trees:
        groups = (node.node_tree for node in each.nodes if is_group(node) and node.node_tree)
        trees.extend(group for group in dict.fromkeys(groups) if group not in trees)
    return trees


class Links:
    def __init__(self):
        # A socket's own `links` searches the whole tree each time.
        self.trees = {}
        # The nodes that were reached, and that Tabfarm does not have.
        self.left_out = []

    def into(self, socket):
        tree = socket.id_data
        if tree not in self.trees:
            self.trees[tree] = {link.to_socket: link.from_socket for link in tree.links if is_live(link)}
        return self.trees[tree].get(socket)

    def trace(self, socket, groups):
        """A chain that ends at a reroute or a muted node counts as no link."""
        source, types = Source(socket, groups, []), []
        while output := self.into(socket):
            node = output.node
            if node.type == "REROUTE":
                socket = node.inputs[0]
            elif node.mute:
                socket = next((each.from_socket for each in node.internal_links if each.to_socket == output), None)
            elif node.type == "GROUP_INPUT":
                socket, groups = groups and named(groups[-1].inputs, output.identifier), groups[:-1]
            elif is_group(node):
                end = output_in(node)
                if not end:
                    return Source(None, groups, [])
                socket, groups = named(end.inputs, output.identifier), (*groups, node)
            elif node.bl_idname in LEFT_OUT or node.bl_idname in UNUSED_BY_CYCLES:
                self.left_out.append(node)
                break
            else:
                return Source(output, groups, types)
            if not socket:
                break
            if node.type != "REROUTE" and not node.mute:
                source = Source(socket, groups, types)
            types = [socket.type, *types]
        return source
