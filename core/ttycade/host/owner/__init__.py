"""What the host's owner sees and controls: the `admin` socket, and edits made while it runs."""
