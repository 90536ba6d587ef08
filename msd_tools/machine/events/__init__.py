"""Everything that can happen in a run, and what each event does to it.

Decisions are events too, so a journal replays the same whatever the rules have become.
"""
