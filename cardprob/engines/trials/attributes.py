"""Reading all that an object holds."""

from types import MemberDescriptorType
from typing import Any


def attributes_of(value: Any) -> Any:
    """Its `__dict__` and its slots, whatever its class says about pickling."""
    slots = [
        (key, slot)
        for kind in type(value).__mro__
        if "__slots__" in vars(kind)
        for key, slot in vars(kind).items()
    ]
    held = [
        (key, getattr(value, key))
        for key, slot in slots
        if type(slot) is MemberDescriptorType and hasattr(value, key)
    ]
    return (*getattr(value, "__dict__", {}).items(), *held)
