"""What `ssh HOST COMMAND` can ask for, whether `serve` or sshd answers."""
