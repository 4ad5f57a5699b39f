"""What a plugin or a site says about itself. Importing this module imports pydantic."""

from __future__ import annotations

from typing import Any

from dialecta._support.validation import pydantic


class Manifest(pydantic.BaseModel):
    """The `dialecta_manifest` of a plugin's module."""

    model_config = pydantic.ConfigDict(extra="forbid", strict=True)

    api_version: int
    description: str = ""
    homepage: str = ""


def problems_of(error: pydantic.ValidationError) -> str:
    return "; ".join([f"{'.'.join(map(str, item['loc'])) or 'it'}: {item['msg']}" for item in error.errors()])


def api_version_of(manifest: object) -> int:
    try:
        return Manifest.model_validate(manifest).api_version
    except pydantic.ValidationError as error:
        raise ValueError(f"its dialecta_manifest is invalid ({problems_of(error)})") from None


class SiteSettings(pydantic.BaseModel):
    disable_multithreading: bool = False
    casters: bool = True
    allow_unregistered_dialects: bool = False
    load_on_create_dialects: list[str] = pydantic.Field(default_factory=list)


def site_settings(given: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"disable_multithreading": False, **SiteSettings(**given).model_dump(exclude_unset=True)}
    except pydantic.ValidationError as error:
        raise ValueError(f"a setting is invalid ({problems_of(error)})") from None
