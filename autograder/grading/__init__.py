"""One notebook: repair it, confine it, run it, and record the marks."""
