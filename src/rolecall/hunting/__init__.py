"""Finding a character's faults, and making each small enough to keep as a test.

The steps are `reading` a card, `trying` with a `pushing` user, and `shrinking`. Hunts, kept cases
and fixes all hold their conversations on a `bench`, where a `referee` gives the verdicts.
"""
