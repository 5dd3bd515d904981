"""The scripts that run the tests."""
