import pytest


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep compiled rules out of the user's cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RWR_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
