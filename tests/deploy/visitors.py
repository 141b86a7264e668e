"""Someone who uses a hub through its web interface, without a browser."""

import json
import re
import uuid
from contextlib import closing

import requests
import websocket

from tests.deploy.hubs import wait_until


class Visitor:
    def __init__(self, site, name):
        self.site, self.name, self.web = site, name, requests.Session()
        self.web.trust_env = False
        self.path = f"/user/{site.prefix}{name.lower()}/"

    def log_in(self, password=None):
        """Whether the hub accepted the password."""
        self.web.get(f"{self.site.url}/hub/login")
        form = {
            "username": self.name,
            "password": password or self.site.passwords()[self.name],
            "_xsrf": self.web.cookies.get("_xsrf", path="/hub/"),
        }
        reply = self.web.post(f"{self.site.url}/hub/login", data=form, allow_redirects=False)
        return reply.status_code == 302

    def is_logged_in(self):
        return self.web.get(f"{self.site.url}/hub/home").url.endswith("/hub/home")

    def arrive(self):
        assert self.log_in()
        self.web.get(f"{self.site.url}/hub/spawn")
        lab = f"{self.site.url}{self.path}lab"
        wait_until(lambda: self.web.get(lab).url.startswith(lab), 300)
        return self

    def request(self, method, path, **options):
        token = {"X-XSRFToken": self.web.cookies.get("_xsrf", path=self.path)}
        return self.web.request(method, self.site.url + self.path + path, headers=token, **options)

    def api(self, method, path, **options):
        reply = self.request(method, path, **options)
        reply.raise_for_status()
        return reply.json() if reply.content else None

    def start_kernel(self, folder=""):
        return self.api("POST", "api/kernels", json={"path": folder})["id"]

    def run(self, kernel, *cells):
        """What the cells print or raise, in turn; or "kernel died"."""
        with self.socket(f"api/kernels/{kernel}/channels") as connection:
            return "".join(_execute(connection, code) for code in cells)

    def type_in_terminal(self, command):
        """What a command prints in a new terminal. It must succeed."""
        name, screen = self.api("POST", "api/terminals", json={})["name"], ""
        with self.socket(f"terminals/websocket/{name}") as connection:
            line = f"printf '<%s>' start; {command}; printf '<%s>' $?\r"
            connection.send(json.dumps(["stdin", line]))
            while not (done := re.search(r"<start>(.*)<(\d+)>", screen, re.DOTALL)):
                kind, text = json.loads(connection.recv())
                screen += text if kind == "stdout" else ""
        self.api("DELETE", f"api/terminals/{name}")
        assert done[2] == "0", done[1]
        return done[1]

    def socket(self, path):
        address = self.site.url.replace("http", "ws") + self.path + path
        sent = [cookie for cookie in self.web.cookies if self.path.startswith(cookie.path)]
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in sent)
        options = {"cookie": cookies, "timeout": 300, "http_no_proxy": ["127.0.0.1"]}
        if self.web.verify is not True:
            options["sslopt"] = {"ca_certs": self.web.verify}
        return closing(websocket.create_connection(address, **options))


def _execute(connection, code):
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
    content = {"code": code, "silent": False, "stop_on_error": False}
    request = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
    connection.send(json.dumps(request | {"channel": "shell"}))
    printed = ""
    while True:
        frame = connection.recv()
        if isinstance(frame, bytes):  # a widget's picture
            continue
        message = json.loads(frame)
        content = message["content"]
        if content.get("execution_state") in ("restarting", "dead"):
            return "kernel died"
        if message["parent_header"].get("msg_id") != header["msg_id"]:
            continue
        if content.get("execution_state") == "idle":
            return re.sub(r"\x1b\[[\d;]*m", "", printed)
        if message["header"]["msg_type"] == "error":
            printed += f"Raised {content['ename']}: {content['evalue']}\n"
        printed += content.get("text", "")
