"""Edits to the roadmap and the archive. After a kill, the same command finishes the edit."""
