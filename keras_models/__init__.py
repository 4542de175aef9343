"""Layers and functional models. They know no file, Beam or MLflow."""
