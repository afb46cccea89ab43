"""Being on a host with other people: the lobby, its rooms, invitations and chat."""
