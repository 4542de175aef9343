"""The embedded server, which speaks TF Serving's gRPC and REST protocols."""
