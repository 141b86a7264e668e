"""Who gets in. The list is read at each login, so a running hub admits people added since."""

from pathlib import Path
from typing import Any

from jupyterhub.auth import PAMAuthenticator
from jupyterhub.utils import maybe_future
from sqlalchemy.orm import object_session
from traitlets import Unicode, default

from autograder.teaching.hub.accounts import is_ours
from autograder.teaching.hub.state import Person, load


class ClassAuthenticator(PAMAuthenticator):
    folder = Unicode(help="The hub's folder.").tag(config=True)

    @default("any_allow_config")
    def _has_own_list(self) -> bool:
        return True

    @default("auth_refresh_age")
    def _seconds_to_notice_a_reset(self) -> int:
        return 1

    @default("delete_invalid_users")
    def _forget_removed_accounts(self) -> bool:
        return True

    def _person(self, name: str) -> Person | None:
        hub = load(Path(self.folder))
        person = hub.find(name)
        return person if person and person.session_key and is_ours(hub, person.account) else None

    async def authenticate(self, handler: Any, data: dict[str, Any]) -> Any:
        # Other accounts never reach PAM, so the page cannot be used to guess root's password.
        person = self._person(data["username"])
        if person is None:
            return None
        login = {"username": person.account, "password": data["password"]}
        accepted = await maybe_future(super().authenticate(handler, login))
        if accepted and (user := handler.find_user(person.account)):
            _end_older_sessions(user, person)
        return accepted

    def check_allowed(self, username: str, authentication: Any = None) -> bool:
        return self._person(username) is not None

    async def add_user(self, user: Any) -> None:
        await super().add_user(user)
        if person := self._person(user.name):
            _end_older_sessions(user, person)

    async def refresh_user(self, user: Any, handler: Any = None) -> bool:
        person = self._person(user.name)
        return person is not None and not _end_older_sessions(user, person)


def _end_older_sessions(user: Any, person: Person) -> bool:
    """Sign out the browsers that logged in with an earlier password, and say if it has changed."""
    record = getattr(user, "orm_user", user)
    if record.cookie_id == person.session_key:
        return False
    database: Any = object_session(record)
    record.cookie_id = person.session_key
    for token in list(record.api_tokens):
        if token.session_id:  # a browser's, and not the one that keeps their server running
            database.delete(token)
    database.commit()
    return True
