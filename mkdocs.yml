site_name: Dialecta
site_dir: build/site
theme:
  name: readthedocs
  highlightjs: false  # it would be loaded from another site
exclude_docs: |
  *.py
  *.txt
  __pycache__/
hooks: [docs/site_pages.py]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [core]
          options: {show_source: false, show_if_no_docstring: true, show_root_heading: true}
