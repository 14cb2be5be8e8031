site_name: spacy-sentseg
site_description: Thai sentence segmentation, alone or as a spaCy component

nav:
  - Home: index.md
  - User guide:
      - api.md
      - cli.md
      - documents.md
      - chunks.md
      - streaming.md
      - subtitles.md
      - integrations.md
      - adaptation.md
      - render.md
      - formats.md
      - migrating.md
  - API reference: reference.md
  - Research:
      - accuracy.md
      - speed.md
      - training.md
      - papers.md

theme:
  name: readthedocs

markdown_extensions:
  - pymdownx.highlight:
      use_pygments: false
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            heading_level: 3
            show_root_heading: true
            show_source: false
            show_if_no_docstring: true
            show_signature_annotations: true
            separate_signature: true
            merge_init_into_class: true
            members_order: source
            filters: ["!^_"]

hooks:
  - .ci/repository_links.py

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
