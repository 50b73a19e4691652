"""Character cards, from the files that people share to the one `Card`."""
