import pytest

from storage.database import Database
from storage.errors import Unusable
from storage.maintenance.upgrading import upgrade


async def test_a_new_postgres_database_that_is_not_unicode_is_refused(latin1_url):
    database = Database(latin1_url)
    with pytest.raises(Unusable, match="encoding is LATIN1"):
        await upgrade(database)
    await database.close()
