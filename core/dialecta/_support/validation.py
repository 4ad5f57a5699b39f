"""pydantic, for what people write. It is slow to import, so import this module only at need."""

import contextlib

import pydantic as pydantic

# To make its first validator, pydantic reads the entry points of every distribution, once. One that is damaged, or a
# plugin of pydantic's that fails, must not look like a fault in what is being validated.
with contextlib.suppress(Exception):
    pydantic.TypeAdapter(int)
