"""An instructor's side of the course: its folder, LMS files, feedback, report and hub."""
