"""Entry points for libFuzzer, and the command that runs them."""
