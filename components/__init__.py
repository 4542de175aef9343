"""The pipeline's stages: typed inputs, typed artifacts out."""
