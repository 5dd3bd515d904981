"""The command ./dev prove."""
