"""Tells PyInstaller what the compiler loads by name. Give it this folder as `--additional-hooks-dir`."""

from polynomials import site
from PyInstaller.utils.hooks import collect_data_files

hiddenimports = site.modules()
datas = [file for name in hiddenimports if "." not in name for file in collect_data_files(name)]
