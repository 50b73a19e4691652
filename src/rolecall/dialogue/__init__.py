"""The dialogue pipeline's logic: what a model is told, and how its replies are judged."""
