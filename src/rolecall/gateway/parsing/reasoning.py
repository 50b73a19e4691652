"""Moved to `base/reasoning.py`."""

from rolecall.base.reasoning import split_reasoning

__all__ = ["split_reasoning"]
