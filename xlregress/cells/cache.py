"""Remembers recent fits, since a sheet holds many formulas over the same data."""

import pickle
import threading
from collections import OrderedDict
from typing import Generic, TypeVar

Entry = TypeVar("Entry")


class Key(list[bytes]):
    """The arguments themselves, types included, and not a digest: two inputs cannot share one.

    They are kept in the pieces that pickle writes, since joining would copy every byte again.
    """

    write = list.append  # so that a Pickler takes the key for a file

    def __hash__(self) -> int:  # type: ignore[override]
        """A sample spreads the keys well enough; equality compares every byte."""
        return hash((self[0][:256], self[-1][-256:]))


# Making a Pickler takes as long as writing a short range, so each is kept for the next key.
_idle: list[tuple[pickle.Pickler, Key]] = []


def content_key(*arguments: object) -> Key | None:
    """The key for these arguments, or None if they hold what no cell can. It is never unpickled."""
    try:
        pickler, written = _idle.pop()
    except IndexError:
        written = Key()
        pickler = pickle.Pickler(written, 4)  # protocol 5 would hand over an array's own memory
        pickler.fast = True  # no table of repeated objects, so equal cells give equal bytes
    try:
        pickler.dump(arguments)
    except (pickle.PicklingError, TypeError, AttributeError):
        return None
    key = Key(written)
    written.clear()
    _idle.append((pickler, written))
    return key


class Cache(Generic[Entry]):
    """Drops the least recently used entries to stay within a number of bytes."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = 0
        self._entries: OrderedDict[Key, tuple[Entry, int]] = OrderedDict()
        self._lock = threading.Lock()
        self._newest: tuple[Key, Entry] | None = None

    def get(self, key: Key) -> Entry | None:
        # Most formulas of a sheet ask for the newest, which is last in line already.
        if (newest := self._newest) and newest[0] == key:
            return newest[1]
        with self._lock:
            found = self._entries.pop(key, None)
            if found is None:
                return None
            self._entries[key], self._newest = found, (key, found[0])
            return found[0]

    def put(self, key: Key, entry: Entry, size: int) -> None:
        size += sum(map(len, key))
        with self._lock:
            if size > self.capacity or key in self._entries:
                return
            self._entries[key], self._newest = (entry, size), (key, entry)
            self.size += size
            while self.size > self.capacity:
                _, (_, freed) = self._entries.popitem(last=False)
                self.size -= freed
