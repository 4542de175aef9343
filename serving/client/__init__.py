"""Scoring on a server, over gRPC or REST. ``storyseam.serving.client.connect`` is the way in."""
