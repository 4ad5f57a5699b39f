"""What a plugin's entry module uses, and control over which plugins are found."""

from dialecta._cli.site import Site as Site
from dialecta._ir.registry import DialectRegistry as DialectRegistry
from dialecta._plugins.flags import FileFlag as FileFlag
from dialecta._plugins.hooks import hookimpl as hookimpl
from dialecta._plugins.installed import refresh as refresh
from dialecta._plugins.loading import API_VERSION as API_VERSION, PluginRegistry as PluginRegistry
from dialecta._support.diagnostics import PluginError as PluginError
