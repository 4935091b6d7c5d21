# `python main.py` mirrors the sites below; `python main.py URL` mirrors that
# URL's folder instead. docs/configuration.md lists every setting.

sites:
  # The intra-mart manuals. For single manuals, list their front pages in place
  # of the portal: each start URL brings what lies under its folder, such as
  #   - https://document.intra-mart.jp/library/PRODUCT/public/MANUAL/index.html
  - start_urls:
      - https://document.intra-mart.jp/library/index.html
    exclude: &unwanted
      - '^https?://[^/]+/(download|design)/'
      - '/(v51|v72|[^/]*_v72)/' # The API of versions 5 and 7
    rewrites: # Old addresses of the same pages, over http or https
      https://www.intra-mart.jp/document/library/: https://document.intra-mart.jp/library/
    requests_per_second: 2

  # The API references. Remove this site if you want the manuals alone.
  - start_urls:
      - https://api.intra-mart.jp/iap/
      # Further roots, in case the portal links to them with scripts only.
      - https://api.intra-mart.jp/iap/apilist-ssjs/doc/index.html
      - https://api.intra-mart.jp/iap/jsdoc/index.html
      - https://api.intra-mart.jp/iap/imui-css-doc/html/index.html
      - https://api.intra-mart.jp/iap/apilist-jssp-tagdoc/doc/pc/imuiCalendar/index.html
      - https://api.intra-mart.jp/bpm/apilist-bpm-ssjs/doc/bpm/bpm.RuntimeService/index.html
    path_prefixes: [/] # Each product is a folder at the top
    exclude: *unwanted
    rewrites:
      https://www.intra-mart.jp/apidoc/: https://api.intra-mart.jp/
    requests_per_second: 2 # With the site above, 4 a second in all

# flavor: obsidian             # Links and call-outs as Obsidian wants them
# download_large_files: true   # Also PDF, zip and video
# content_selectors: ['#main'] # When `inspect URL` shows the wrong content
# remove_selectors: ['.feedback']
