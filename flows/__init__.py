"""The DAGs: which stage feeds which."""
