"""The pure state machine: `events` folds a journal into a run, `schedule` says what is due."""
