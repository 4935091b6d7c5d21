about: 'A page served as XHTML is read as XML would be: an empty element written with a slash holds nothing.'
start: index.xhtml
pages: 2
routes:
  /index.xhtml:
    file: index.xhtml
    headers:
      Content-Type: application/xhtml+xml
  /restore.xhtml:
    file: restore.xhtml
    headers:
      Content-Type: application/xhtml+xml
expect:
- page: /index.xhtml
  xpath:
  - //p[contains(.,'十分な空き容量')]
  - //p[contains(.,'データベースを停止')]
  links:
    復元の手順: /restore.xhtml
- page: /restore.xhtml
  text:
  - 最新の世代を選び
  no_text:
  - </
