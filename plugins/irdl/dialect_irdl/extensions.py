"""What the plugin adds to `dialecta-opt`."""

from dialect_irdl.loading import load
from dialecta.plugins import FileFlag

IRDL_FILE = FileFlag("irdl-file", "Load the dialects that this IRDL file defines", load)
