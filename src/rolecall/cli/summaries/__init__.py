"""Goes once its one caller has moved."""
