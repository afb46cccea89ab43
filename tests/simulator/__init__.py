"""The whole arcade under random players and random faults. A seed repeats exactly."""
