"""A minimal Realm database of file format 22, written without the Realm library."""

import struct

FORMAT = 22
HEADER_SIZE = 24
HAS_REFS, CONTEXT, BLOB, WIDTH_64 = 0x40, 0x20, 0x10, 0x07
STRING_TYPE = 2
CLUSTER_SIZE = 256


def tagged(number: int) -> int:
    """A number in a slot that could also hold a ref."""
    return number << 1 | 1


class Nodes:
    """Appends nodes to a file. Each method returns the new node's ref, which is its offset."""

    def __init__(self) -> None:
        self.data = bytearray(HEADER_SIZE)

    def node(self, flags: int, count: int, payload: bytes) -> int:
        ref = len(self.data)
        self.data += b"AAAA" + bytes([flags]) + count.to_bytes(3, "big") + payload + bytes(-len(payload) % 8)
        return ref

    def integers(self, values: list[int], flags: int = 0) -> int:
        return self.node(flags | WIDTH_64, len(values), struct.pack(f"<{len(values)}q", *values))

    def refs(self, values: list[int]) -> int:
        return self.integers(values, HAS_REFS)

    def string(self, text: str) -> int:
        stored = text.encode() + b"\0"
        return self.node(BLOB, len(stored), stored)

    def strings(self, texts: list[str]) -> int:
        """A leaf with a node for each string, which takes strings of any length."""
        return self.integers([self.string(text) for text in texts], HAS_REFS | CONTEXT)

    def names(self, names: list[str]) -> int:
        """A leaf of 64-byte cells, each ending in the length of its padding."""
        encoded = [name.encode() for name in names]
        cells = b"".join(name + bytes(63 - len(name)) + bytes([63 - len(name)]) for name in encoded)
        return self.node(0x08 | WIDTH_64, len(names), cells)


def realm_file(class_name: str, columns: dict[str, list[str]], deleted: str) -> bytes:
    """One class with these string properties, and `deleted` left behind in a free block."""
    counts = {len(values) for values in columns.values()}
    if len(counts) != 1 or max(counts) > CLUSTER_SIZE:
        raise ValueError(f"the columns must have one length, of at most {CLUSTER_SIZE}")

    nodes = Nodes()
    stale = nodes.string(deleted)
    stale_size = len(nodes.data) - stale

    types = nodes.integers([STRING_TYPE] * len(columns))
    attributes = nodes.integers([0] * len(columns))
    keys = nodes.integers([STRING_TYPE << 16 | index for index in range(len(columns))])
    spec = nodes.refs([types, nodes.names(list(columns)), attributes, 0, 0, keys])
    cluster = nodes.refs([tagged(max(counts)), *(nodes.strings(values) for values in columns.values())])
    table = nodes.refs([spec, 0, cluster, tagged(0)])

    names, tables = nodes.names([f"class_{class_name}"]), nodes.refs([table])
    free_list = [nodes.integers([stale]), nodes.integers([stale_size]), nodes.integers([1])]
    size = len(nodes.data) + 8 + 7 * 8  # With the top node: its header and seven slots.
    top = nodes.refs([names, tables, tagged(size), *free_list, tagged(2)])

    nodes.data[:HEADER_SIZE] = struct.pack("<QQ4sBBBB", top, 0, b"T-DB", FORMAT, FORMAT, 0, 0)
    return bytes(nodes.data)
