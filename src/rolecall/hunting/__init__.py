"""Finding a character's faults, and making each small enough to keep as a test."""
