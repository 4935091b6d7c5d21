# For MkDocs with Material, and for Zensical. Edit freely: `export mkdocs`
# then leaves this file alone and still refreshes the navigation.
INHERIT: mkdocs-nav.yml
site_name: <<site_name>>
# The address at which you publish. The sitemap needs it.
site_url: !ENV [SITE_URL, ""]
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
      toggle: {icon: material/weather-night, name: <<label("Dark mode")>>}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: <<label("Light mode")>>}
extra_css:
  - site.css
extra_javascript:
  - figures.js
{% if math %}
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
  - footnotes:
      BACKLINK_TITLE: <<label("Back to the text")>>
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
      permalink_title: <<label("Link to this heading")>>
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
