"""Editing a card to remove a fault, and proving that the edit did."""
