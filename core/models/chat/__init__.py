"""A language model as a coder, through the OpenAI-compatible API."""
