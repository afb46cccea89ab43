"""The screens of contests: one contest, the dailies, the members, cups and seasons."""
