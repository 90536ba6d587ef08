"""A run. `machine/` decides the next step; the other modules carry it out and record it."""
