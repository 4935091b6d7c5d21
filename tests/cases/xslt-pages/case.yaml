about: An XML file that names an XSLT style sheet is a page in the browser, so it is a page in the mirror.
pages: 2
routes:
  /messages.xml:
    file: messages.xml
    headers:
      Content-Type: text/xml
  /messages.xsl:
    file: messages.xsl
    headers:
      Content-Type: text/xsl
expect:
- page: /index.html
  links:
    メッセージ一覧: /messages.xml
- page: /messages.xml
  xpath:
  - //tr[contains(.,'E102')][contains(.,'容量が足りません')]
