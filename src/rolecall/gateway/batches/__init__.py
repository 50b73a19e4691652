"""Calls sent through OpenAI's and Anthropic's batch APIs, at half the price."""
