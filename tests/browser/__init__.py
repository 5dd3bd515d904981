"""Tests of the explorer's page, in headless Chromium and Firefox."""
