import pytest
from hypothesis import settings

import thingraph

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def extractor():
    return thingraph.load()
