"""What a failed request means, and what the gateway does next."""
