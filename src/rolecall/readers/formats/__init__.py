"""From bytes to text, values and rows. Nothing here knows what the rows mean."""
