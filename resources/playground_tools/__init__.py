"""Serves a user's Python tools to the playground. It runs in their interpreter, with the standard library alone."""
