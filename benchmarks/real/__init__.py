"""Recorded runs with a real model."""
