"""The long suites and the fuzzer: outside programs and random ones, checked against a peer."""
