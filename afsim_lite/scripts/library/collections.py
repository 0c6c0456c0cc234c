"""`Array`, `Map` and `Set`. A set is a dictionary too, so that no order depends on hashing."""

from operator import contains, not_
from typing import Any

from afsim_lite.limits import Limits
from afsim_lite.scripts.classes import ScriptClass
from afsim_lite.scripts.ordering import in_order
from afsim_lite.scripts.runtime import (
    fail,
    missing_key,
    out_of_range,
    set_entry,
    set_item,
    too_large,
)


def _get(items: list[Any], index: int) -> Any:
    return items[index] if 0 <= index < len(items) else out_of_range(items, index)


def _filled(items: list[Any]) -> list[Any]:
    return items or fail("the array is empty", "test it with Empty() first")


def _push(items: list[Any], value: Any, limits: Limits) -> None:
    if len(items) >= limits.collection_size:
        too_large(limits)
    items.append(value)


def _insert(items: list[Any], index: int, value: Any, limits: Limits) -> None:
    if not 0 <= index <= len(items):
        out_of_range(items, index)
    if len(items) >= limits.collection_size:
        too_large(limits)
    items.insert(index, value)


def _erase_at(items: list[Any], index: int) -> None:
    _get(items, index)
    del items[index]


def _contains(items: list[Any], value: Any) -> bool:
    """As with `==`, a collection equals only itself."""
    if isinstance(value, list | dict):
        return any(each is value for each in items)
    return value in items


def _sort(items: list[Any], is_ascending: bool = True) -> None:
    items[:] = in_order(items)[:: 1 if is_ascending else -1]


def _erase(entries: dict[Any, Any], key: Any) -> bool:
    return entries.pop(key, entries) is not entries


def _declare(name: str, description: str) -> ScriptClass[Any]:
    collection = ScriptClass[Any](name, description)
    collection.method("int Size()", "The number of elements.", len)
    collection.method("bool Empty()", "Whether there are none.", not_)
    collection.method("void Clear()", "Removes them all.", lambda items: items.clear())
    return collection


array = _declare("Array", "`Array<T>`: a sequence, indexed from 0.")
array.method("T Get(int index)", "The same as `a[index]`.", _get)
array.method("void Set(int index, T value)", "Replaces an element.", set_item)
array.method("void PushBack(T value)", "Adds an element at the end.", _push, grows=True)
array.method(
    "T PopBack()", "Removes the last element and gives it.", lambda items: _filled(items).pop()
)
array.method("T Front()", "The first element.", lambda items: _filled(items)[0])
array.method("T Back()", "The last element.", lambda items: _filled(items)[-1])
array.method(
    "void Insert(int index, T value)", "Adds an element before `index`.", _insert, grows=True
)
array.method("void EraseAt(int index)", "Removes an element.", _erase_at)
array.method("bool Contains(T value)", "Whether an element equals `value`.", _contains)
array.method("void Sort()", "Puts it in ascending order.", _sort)
array.method("void Sort(bool ascending)", "Puts it in ascending or descending order.", _sort)

mapping = _declare("Map", "`Map<K, V>`: values by key. `foreach` goes in key order.")
mapping.method("bool Exists(K key)", "Whether the key is there.", contains)
mapping.method("bool Erase(K key)", "Removes an entry; false if there was none.", _erase)
mapping.method(
    "V Get(K key)",
    "The same as `m[key]`. A missing key stops the run.",
    lambda entries, key: entries[key] if key in entries else missing_key(key),
)
mapping.method("void Set(K key, V value)", "Adds or replaces an entry.", set_entry, grows=True)
mapping.method("Set<K> KeySet()", "Its keys, as a new set.", dict.fromkeys)

members = _declare("Set", "`Set<T>`: distinct values. `foreach` goes in ascending order.")
members.method("bool Exists(T value)", "Whether the value is there.", contains)
members.method("bool Erase(T value)", "Removes a value; false if it was not there.", _erase)
members.method(
    "void Insert(T value)",
    "Adds a value.",
    lambda entries, value, limits: set_entry(entries, value, None, limits),
    grows=True,
)
