"""`ttycade join`: the arcade of a host, with its timed games run and drawn on this machine."""
