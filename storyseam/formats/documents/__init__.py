"""Transcripts made to be read by people, with names and times written in the text."""
