"""Turn per-sentence scores into boundaries."""
