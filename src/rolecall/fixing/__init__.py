"""Editing a card to remove a fault, and proving that the edit did. Read `mending` first.

1. `jobs` finds each persona's cases and file, and a `desk` holds one job while it is worked on.
2. `search` proposes `edits` and picks one, while `unseen` gathers wordings that it never sees.
3. `proving` plays both cards: those wordings, a new hunt, and the `ordinary` script.
4. `deciding` judges the counts by `compare`'s rules. `silence` and `swaying` look for false gains.
5. `results` arranges the verdict, and `writing` saves a proven edit through `files`.
"""
