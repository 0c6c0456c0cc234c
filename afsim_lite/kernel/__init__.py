"""The clock, the scheduler, random streams, statistics and the event stream."""
