"""An index's entries by slot. Those from a snapshot stay packed in its file until they are read."""

import msgspec
import numpy as np
from numpy.typing import NDArray

from index.entry import IndexedDocument, decode_entry


class Entries:
    def __init__(self) -> None:
        self.packed: NDArray[np.uint8] = np.zeros(0, np.uint8)
        self.starts: NDArray[np.int64] = np.zeros(1, np.int64)
        self.added: list[bytes] = []

    def __getitem__(self, slot: int) -> IndexedDocument:
        if (later := slot - len(self.starts) + 1) >= 0:
            return decode_entry(self.added[later])
        return decode_entry(self.packed[self.starts[slot] : self.starts[slot + 1]].data)

    def append(self, entry: IndexedDocument) -> None:
        self.added.append(msgspec.msgpack.encode(entry))

    def pack(self) -> None:
        ends = self.starts[-1] + np.cumsum(list(map(len, self.added)), dtype=np.int64)
        self.packed = np.frombuffer(b"".join([self.packed.data, *self.added]), np.uint8)
        self.starts, self.added = np.append(self.starts, ends), []
