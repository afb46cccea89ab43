"""Games as pure functions of a seed, options and timed inputs. No I/O and no clock."""
