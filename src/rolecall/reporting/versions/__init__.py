"""Two versions side by side: models or snapshots, on the same items."""
