site_name: Dialecta
site_dir: build/site
use_directory_urls: false  # so that the site can be read from the disk
strict: true
validation:
  omitted_files: warn
  anchors: warn
theme:
  name: readthedocs
  highlightjs: false  # it would be loaded from another site
  navigation_depth: 3
extra_css: [site.css]
markdown_extensions:
  - pymdownx.highlight: {noclasses: true}
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}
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
          paths: [core, plugins/execution_engine]
          options:
            filters: ["!^_"]
            heading_level: 3
            line_length: 110
            merge_init_into_class: true
            preload_modules: [dialect_execution_engine]
            separate_signature: true
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

# docs/site_pages.py adds the sections Plugins, Dialects and API.
nav:
  - Home: index.md
  - tutorial.md
  - Using: [python-api.md, migrating.md, bytecode.md, editors.md]
  - Extending: [writing-a-dialect.md, writing-passes.md, dataflow.md, pdl.md, importing-dialects.md, packaging.md]
  - Compiling: [compiling-models.md, running-code.md, transform.md, bufferization.md, buffer-lifetimes.md]
  - The project: [supported.md, performance.md, architecture.md, glossary.md, contributing.md, changelog.md]
