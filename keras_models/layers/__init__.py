"""Layers in ``keras.ops``, shared by the models."""
