"""What a run writes: the event log, the trace and the summary."""
