"""Turn per-sentence scores into boundaries, with the decoder that a model's settings name."""
