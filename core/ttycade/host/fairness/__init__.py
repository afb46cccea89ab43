"""The limits that keep one client from slowing the others, or from shutting them out."""
