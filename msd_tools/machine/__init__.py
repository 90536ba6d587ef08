"""The state machine of a run. It does no I/O and knows no plan format.

`events/` says what each event does to a `Run`, and `schedule.next_move` says what comes next: an
event to record, or an effect that the engine carries out.
"""
