"""The exact half of MSD: it reads plans, records the run and says what is due."""
