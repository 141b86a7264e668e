"""The administrator's commands and the hub's limits, with real accounts."""

import ssl
import stat
import subprocess
import sys
import urllib.request

import psutil
import pytest

from tests.deploy.hubs import PROJECT, scratch_site, wait_until
from tests.deploy.visitors import Visitor

pytestmark = pytest.mark.deploy

MEMORY_MB = 768


@pytest.fixture
def empty(installed):
    with scratch_site() as site:
        yield site


@pytest.fixture(scope="module")
def site(installed):
    with scratch_site() as site:
        arguments = site.init_arguments(["student01", "007", "First.Last@example.org"])
        site.succeed(*arguments, "--memory-mb", MEMORY_MB, typed="y\n")
        site.start()
        yield site


def refusal(site, *arguments, typed=""):
    """What `init` says. It must leave no trace."""
    accounts = site.accounts()
    done = site.dtree(*site.init_arguments(["student01"]), *arguments, typed=typed)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    assert not site.folder.exists()
    assert site.accounts() == accounts
    return done.stdout + done.stderr


def test_init_says_what_it_will_make_and_asks(empty):
    said = refusal(empty, typed="n\n")
    for made in (f"{empty.prefix}student01", f"{empty.prefix}teacher1", str(empty.course)):
        assert made in said


def test_init_takes_over_no_account(empty):
    name, home = f"{empty.prefix}student01", empty.scratch / "elsewhere"
    subprocess.run(["/usr/sbin/useradd", "--home-dir", home, name], check=True)
    assert f"already has an account or group named {name}" in refusal(empty, "--yes")


def test_init_refuses_open_solutions_and_a_public_address_without_tls(empty):
    subprocess.run(["chmod", "-R", "o+rX", empty.solutions], check=True)
    said = refusal(empty, "--ip", "0.0.0.0", "--yes")
    assert f"chmod o-rwx {empty.solutions}" in said
    assert "--certificate" in said


def test_init_refuses_to_serve_students_from_the_clone(empty):
    command = [sys.executable, "-m", "autograder", "hub", "init", "--dir", empty.folder]
    done = subprocess.run(command, cwd=PROJECT, input="n\n", capture_output=True, text=True)
    assert "editable install" in done.stderr


def test_init_refuses_a_python_that_students_cannot_run(empty):
    closed = empty.scratch / "closed"
    closed.mkdir(mode=0o700)
    (closed / "env").symlink_to(empty.environment)
    empty.environment = closed / "env"
    assert "Students cannot run this Python" in refusal(empty, "--yes")


def test_init_again_changes_nothing(site):
    (lesson := site.course / "source/01_entropy/notes.txt").write_text("An instructor's own.")
    kept = [
        site.folder / "hub.json",
        site.course / ".dtree_seed",
        site.course / "nbgrader_config.py",
    ]
    before = site.passwords(), [path.read_bytes() for path in [*kept, lesson]]
    assert "keeps their password" in site.succeed(*site.init_arguments(["student01"]))
    assert (site.passwords(), [path.read_bytes() for path in [*kept, lesson]]) == before


def test_only_root_can_read_the_passwords(site):
    status = (site.folder / "private/passwords.csv").stat()
    assert (status.st_uid, stat.S_IMODE(status.st_mode)) == (0, 0o600)
    assert len(set(site.passwords().values())) == len(site.passwords())


def test_only_the_class_gets_in(site):
    assert all(Visitor(site, name).log_in() for name in ("007", "First.Last@example.org"))
    assert not Visitor(site, "student01").log_in(site.passwords()["007"])
    outsider = f"{site.prefix}outsider"
    subprocess.run(["/usr/sbin/useradd", "--home-dir", site.scratch / "out", outsider], check=True)
    subprocess.run(["/usr/sbin/chpasswd"], input=f"{outsider}:{site.prefix}", text=True, check=True)
    assert not Visitor(site, outsider).log_in(site.prefix)


def test_add_and_reset_password_need_no_restart(site):
    site.succeed("add", "late01", "--yes")
    browser = Visitor(site, "late01").arrive()
    assert browser.api("GET", "assignments?course_id=decision-trees")["success"]
    assert b"late01" in (site.course / "gradebook.db").read_bytes()

    before = site.passwords()
    site.succeed("reset-password", "late01")
    assert {name for name, word in site.passwords().items() if word != before[name]} == {"late01"}
    assert not Visitor(site, "late01").log_in(before["late01"])
    assert not browser.is_logged_in()
    assert Visitor(site, "late01").arrive().is_logged_in()
    assert "has no account on this hub" in site.dtree("reset-password", site.prefix).stderr


def test_a_runaway_cell_is_stopped_and_the_server_lives(site):
    """Both cells end by themselves at twice the limit, should the limit fail."""
    student = Visitor(site, "student01").arrive()
    kernel = student.start_kernel()
    grow = f"blocks = [b'x' * 2**20 for _ in range({2 * MEMORY_MB})]"
    assert "MemoryError" in student.run(kernel, grow)
    assert student.run(kernel, "print(1 + 1)") == "2\n"

    worker = f"import time; block = b'x' * {MEMORY_MB * 2**19}; time.sleep(15)"
    many = f"""
import subprocess, sys
workers = [subprocess.Popen([sys.executable, "-c", {worker!r}]) for _ in range(4)]
print(sum(worker.wait() == -9 for worker in workers))"""
    assert int(student.run(kernel, many)) >= 3


def test_everything_listens_on_loopback(site):
    hub = psutil.Process(site.process.pid)
    listening = {
        connection.laddr.ip
        for process in [hub, *hub.children(recursive=True)]
        if process.is_running()
        for connection in process.net_connections()
        if connection.status == "LISTEN"
    }
    assert listening == {"127.0.0.1"}


def test_a_hub_is_not_started_twice(site):
    assert "already running" in site.dtree("start").stderr


def test_an_idle_server_is_stopped(site):
    site.stop()
    site.succeed("init", "--idle-minutes", 0.25)
    site.start()
    Visitor(site, "student01").arrive()
    assert site.processes("student01")
    wait_until(lambda: not site.processes("student01"))
    assert f"Culling server {site.prefix}student01" in site.log.read_text()


def test_a_certificate_turns_on_https(site):
    certificate, key = site.scratch / "certificate.pem", site.scratch / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=hub -addext subjectAltName=IP:127.0.0.1"
    files = ["-out", certificate, "-keyout", key]
    subprocess.run(["openssl", *request.split(), *files], check=True, capture_output=True)
    site.stop()
    site.succeed("init", "--certificate", certificate, "--key", key)
    site.start()
    trusting = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate))
    web = urllib.request.build_opener(trusting, urllib.request.ProxyHandler({}))
    assert b"Sign in" in web.open(f"https://127.0.0.1:{site.port}/hub/login").read()


def test_a_hub_restored_without_its_accounts_gives_everyone_their_files(site):
    site.stop()
    (site.home("student01") / "work.txt").write_text("kept")
    subprocess.run(["/usr/sbin/userdel", f"{site.prefix}student01"], check=True)
    subprocess.run(["/usr/sbin/userdel", f"{site.prefix}dtree-staff"], check=True)
    before = site.passwords()
    site.succeed("init", "--yes")
    assert {name for name, word in site.passwords().items() if word != before[name]} == {
        "student01"
    }
    assert (site.home("student01") / "work.txt").owner() == f"{site.prefix}student01"
    assert (site.course / "gradebook.db").owner() == f"{site.prefix}dtree-staff"
