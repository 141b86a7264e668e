import pytest


@pytest.fixture(scope="session")
def installed():
    from tests.deploy.hubs import installed_course

    with installed_course():
        yield
