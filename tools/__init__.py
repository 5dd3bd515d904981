"""What the test and benchmark scripts share, and the lint script."""
