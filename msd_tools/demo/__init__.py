"""The real Claude Code client with a Python function as its model, and the example it builds."""
