"""What the client and the server share of TF Serving's protocol."""
