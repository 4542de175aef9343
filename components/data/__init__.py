"""From input files to training batches: what the stages read, shuffle and write."""
