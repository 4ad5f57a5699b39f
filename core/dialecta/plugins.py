"""What a plugin's entry module uses, and control over which plugins are found."""

from dialecta._cli.site import Site
from dialecta._ir.registry import DialectRegistry
from dialecta._plugins.flags import FileFlag
from dialecta._plugins.hooks import hookimpl
from dialecta._plugins.installed import refresh
from dialecta._plugins.loading import API_VERSION, PluginRegistry
from dialecta._support.diagnostics import PluginError

__all__ = ["API_VERSION", "DialectRegistry", "FileFlag", "PluginError", "PluginRegistry", "Site", "hookimpl", "refresh"]
