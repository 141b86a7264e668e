"""Make the hub's course and enrol its students.

This runs as the staff account, so that root never follows a link or runs a configuration file
that an instructor has written. Arguments: the hub's folder, then solutions to add, if any.
Students come as JSON on standard input.
"""

import json
import sys
from pathlib import Path

from autograder.errors import UserError
from autograder.teaching.course import CONFIG_FILE, open_course
from autograder.teaching.creating import create_course
from autograder.teaching.hub.state import Hub
from autograder.teaching.roster import Student, enrol

_EXCHANGE = """
# The hub's exchange.
from autograder.teaching.hub.exchange import configure_staff

configure_staff(c, {folder!r})
"""


def prepare_course(hub: Hub, solutions: Path | None, students: list[Student]) -> None:
    course = create_course(hub.course, solutions) if solutions else open_course(hub.course)
    with course.writing(), course.gradebook() as gradebook:
        enrol(gradebook, students)
    config = hub.course / CONFIG_FILE
    if b"configure_staff" not in config.read_bytes():
        with config.open("a", encoding="utf-8") as file:
            file.write(_EXCHANGE.format(folder=str(hub.folder)))
    hub.inbound.mkdir(parents=True, exist_ok=True)
    hub.exchange.chmod(0o777)  # as nbgrader insists; the folder above it is closed
    if not (outbound := hub.inbound.with_name("outbound")).is_symlink():
        outbound.symlink_to(hub.released)


def main(folder: str, solutions: str = "") -> None:
    students = [Student(**fields) for fields in json.load(sys.stdin)]
    try:
        prepare_course(Hub(Path(folder)), Path(solutions) if solutions else None, students)
    except UserError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
