"""Everything that knows Claude Code: its hooks, payloads and transcripts."""
