# For MkDocs with Material, and for Zensical. Edit freely: `export mkdocs`
# then leaves this file alone and still refreshes the navigation.
INHERIT: mkdocs-nav.yml
site_name: <<site_name>>
docs_dir: docs
# Images in HTML tables need this, and it lets the site open from a folder.
use_directory_urls: false
exclude_docs: |
  /assets/**/*.md
theme:
  name: material
  custom_dir: mkdocs-theme
  language: <<language>>
  font: false
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes
    - navigation.prune
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Light}
extra_css:
  - site.css
{% if math %}
extra_javascript:
  - math.js
{% endif %}
validation:
  links:
    anchors: warn
# The search is among the hooks. Zensical runs none, and brings its own.
plugins: []
hooks:
{% for name in hooks %}
  - mkdocs-hooks/<<name>>
{% endfor %}
# This list replaces Zensical's own, which would rewrite ordinary text.
markdown_extensions:
  - footnotes
  - md_in_html
  - sane_lists
  - tables
  - pymdownx.superfences:
      preserve_tabs: true
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format
  - pymdownx.quotes:
      callouts: true
  - pymdownx.tilde:
      subscript: false
  - pymdownx.arithmatex:
      generic: true
      inline_syntax: [dollar]
      block_syntax: [dollar]
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
