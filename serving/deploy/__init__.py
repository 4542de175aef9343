"""What it takes to run exports on the stock TF Serving, and to check them beforehand."""
