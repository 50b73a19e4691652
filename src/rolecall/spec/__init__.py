"""What a run is made of, as Pydantic models. Nothing here reads a file or asks a model."""
