"""Writes a persona's file again with some of its texts changed, and all else as it was."""
