"""Scoring on a server, over gRPC or REST. ``storyseam.serving.connect`` is the way in."""
