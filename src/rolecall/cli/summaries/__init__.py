"""What a finished run prints. Every number comes from its tables."""
