"""A learner's side of the course: checks, their folder, progress and practice."""
