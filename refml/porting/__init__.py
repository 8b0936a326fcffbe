"""Testing a port against the conformance vectors, and the reference port."""
