# Published manuals, most of them Japanese, in themes of their own or written by hand. Keys as in wild.yaml.
# They are other people's work, for measuring only. The selectors are model-written.
s2net:
  generator: hand-written (ja), Seasar S2Container.NET
  origin:
    commit: d9e60677bd00794aa72583a19ae775c807624d88
    drop: \.(zip|war|pdf|ppt)$
    folder: www/ja
    repo: seasarorg/s2container.net
  content: div.contents
  chrome: div.contentHeader2, div.bottom
  optional: (?!)
  menu: div.menus
teeda:
  generator: hand-written table layout (ja), Seasar Teeda
  origin:
    commit: 916c94fdb58164ada5c0ab75c7dcba19ee6df3cc
    drop: \.(zip|war|pdf|ppt)$
    folder: www/ja
    repo: seasarorg/teeda
  content: td.main
  chrome: none
  optional: ^teeda_tutorial
  title: td.main h1, td.main h2
hutime:
  generator: hand-written API manual (ja)
  origin:
    commit: 458e755e2337910d206ac16c533b5c2bfd3af503
    drop: \.(zip|war|pdf|ppt)$
    folder: manual
    repo: hutime/WebHuTimeManual
    mount: manual
    keep: ^(ja|common)/
  start: manual/ja/index.html
  content: '#header h1, #mainContent'
  chrome: '#contentBottom'
  optional: common/|contentBottom|/(ChartRecordset|DataFlow|Record|Stream|StreamReader|TLineRecordset)\.html$
  title: '#header h1, head > title'
jubatus:
  generator: Sphinx 1.1 with a house theme (ja), PFI and NTT
  origin:
    commit: 2780145c02fb78e3915197466df7c1c4768318a0
    drop: \.(zip|war|pdf|ppt)$
    folder: ja
    repo: jubatus/jubatus.github.com
  content: div.body
  chrome: a.headerlink, td.linenos
  either: div.contents.topic
  optional: ^(genindex|search)\.html$|^_|^index_ja
  title: div.body h1
kag:
  generator: in-house XML to a frameset (ja), KAG 3
  origin:
    commit: 4acb622e00c42a1958ebdcce8a27c1a709609422
    drop: \.(zip|war|pdf|ppt)$
    folder: docs/kag3doc
    repo: krkrz/krkr2doc
  content: body
  chrome: none
  either: div.toindex
  optional: ^index\.html$|/(index|frame|keywords|keywords_p)\.html$
  unwanted: \?|(^|/)index\.html$
  title: head > title, h1:only-of-type
teraterm:
  generator: hand-written Shift_JIS help (ja), Tera Term
  origin:
    commit: 56cc6726bf6506d721be9227b859d7493cc9e16b
    drop: \.(zip|war|pdf|ppt)$
    folder: doc/ja/html
    repo: TeraTermProject/teraterm
    keep: ^([^/]*|(about|setup|commandline|usage)/[^/]*)$
  content: body
  chrome: none
  optional: (?!)
  title: head > title, h1:only-of-type
sakura:
  generator: hand-written HTML Help (ja), Sakura Editor
  origin:
    commit: 6322294f22df600ecbb43aeb64dbdd5c8d9f102a
    drop: \.(zip|war|pdf|ppt)$
    folder: help
    repo: sakura-editor/sakura-editor.github.io
    keep: ^(HLP000001|HLP000004|HLP_LISENCE|HLP000002|HLP000003|HLP000005|HLP000078|HLP000079|HLP000080|HLP000006|HLP000112|HLP000374|HLP000133|HLP000400|HLP000011|HLP000012|HLP000013|HLP000014|HLP000007|HLP000113|HLP000114|HLP000115|HLP000089|HLP000104|HLP000105|HLP000129|HLP000106|HLP000135|HLP000259|HLP000130|HLP000008|HLP000010|HLP000260|HLP000261|HLP000110|HLP000358|HLP000016|HLP000031|HLP000131|HLP000058|HLP000068|HLP000500|HLP000090|HLP000099|CNT000924|HLP000300|HLP000107|HLP000193|HLP000149|HLP000109)\.html$
  start: HLP000001.html
  content: body
  chrome: noscript
  optional: (?!)
  title: head > title, h2
enchant:
  generator: JsDoc Toolkit 2, Codeview template (ja)
  origin:
    commit: c6c364871429d70c275e022f27ae83c8077127da
    drop: \.(zip|war|pdf|ppt)$
    folder: doc/core/ja
    repo: wise9/enchant.js
  content: div.content
  chrome: none
  optional: symbols/src/|^files\.html$|LoadingScene\.\.|enchant\.Sound\.
  title: h1.classTitle
  menu: div.menu nav
fuel:
  generator: hand-written, a script draws the menu (ja), FuelPHP
  origin:
    commit: 9d8c6ff1eaa8894fc6a7c1ef9582e2580e217640
    drop: \.(zip|war|pdf|ppt)$
    repo: NEKOGET/FuelPHP_docs_jp
    keep: ^([^/]*|general/.*|installation/.*|classes/[a-c][^/]*)$
  content: '#main'
  chrome: none
  optional: ^toc\.html$|viewmodels
  title: '#main h2, head > title'
fujitsu:
  generator: RoboHelp 10 WebHelp, ISO-2022-JP frameset (ja), Fujitsu
  origin:
    commit: 67a28cb510dfcb69afe2f4456052623f9df5e2ec
    drop: \.(zip|war|pdf|ppt)$
    folder: contents/20150206/Japanese
    repo: personium/personium.github.io
    keep: ^([^/]*|wh[a-z]*data/.*|docs/ja/([^/]*|appendix/.*|rest_api/(unit_level/.*|common/.*|cell_level/([^/]*|(acl|auth|box_manage|message)/.*))))$
  start: Japanese.htm
  content: body
  chrome: '#header, #footer'
  optional: ^(?!docs/)
  unwanted: \?|^(?!docs/)
  title: h1
jpug:
  generator: DocBook XSL with the original beside the translation (ja), JPUG
  origin:
    commit: d64a57bb1f150f9a3e957145fd6873f13436b245
    drop: \.(zip|war|pdf|ppt)$
    folder: jpug-doc/17.0/html
    repo: pgsql-jp/pgsql-jp.github.io
    keep: ^(index|preface|tutorial.*|datatype(-(numeric|money|character|boolean|enum|datetime))?|sql|sql-commands|reference|sql-(abort|begin|commit|delete|insert))\.html$
  content: body
  chrome: div.other_version, div.navheader, div.navfooter, a.id_link
  either: div.calloutlist, span.co
  optional: (?!)
  title: head > title
tlddoc:
  generator: TLDDoc tag-library frameset
  origin:
    commit: 566bcdc54977f142bd0a288e9d1728f45c4cd6ae
    drop: \.(zip|war|pdf|ppt)$
    folder: displaytag/tlddoc
    repo: hazendaz/displaytag
  content: body
  chrome: a[name=navbar_top] + table, a[name=navbar_bottom] + table, a[name=navbar_bottom] ~ small
  optional: ^(index|help-doc|alltags-(no)?frame|overview-frame)\.html$|tld-frame
  unwanted: \?|^index\.html$|-frame\.html$
  title: h2, head > title
haiku:
  generator: Sphinx haiku, Lua Fun
  origin:
    repo: luafun/luafun
    commit: b06ad23696117369666321bd92af1e8644a088b3
  content: div.content
  chrome: a.headerlink, td.linenos
  either: div.contents.topic
  optional: ^(genindex|search|lua-modindex|py-modindex)\.html$
  title: div.content h1
dell:
  generator: Oxygen WebHelp (DITA) with a vendor template, Dell
  origin:
    commit: 847517c23ab032b7eeb0901b30d67b181c0a2d41
    drop: \.(zip|war|pdf|ppt)$
    folder: docs
    repo: dell/dellemc-openmanage-ansible-modules
    keep: ^(index|search|GUID-5B8DE7B7|GUID-B5B36B0D|GUID-6154B7D9|GUID-1A3EBFFB|GUID-F1175648|GUID-7A62E6C0|GUID-B9F8B314|GUID-14C9ED6B|GUID-A43EEF1B|GUID-7D8A844F|GUID-8313186C|GUID-7ED54CAA|GUID-EA8B2754|GUID-080C5507|GUID-25316801|GUID-9D880486|GUID-DC5090CB|GUID-5F73DBFE|GUID-35B147A5|GUID-75B4E385|GUID-DF96CF37|GUID-4AD0DD4D|GUID-09366F3F|GUID-EFDB96BF|GUID-735AEE29|GUID-74EB7630|GUID-EFE961E5|GUID-4E57A961|GUID-E52F39A3|GUID-23042353|GUID-418D8F9D|GUID-478264E9|GUID-1F70728A|GUID-898D187E|GUID-5310B27B|GUID-FC7D0604|GUID-71D8EF6D|GUID-BB7B95E1|GUID-D2D8D871|GUID-4CFF4634|GUID-D9B24130|GUID-4DC3797B|GUID-4E22FD03|GUID-39F65738|GUID-8863649C)
  content: main
  chrome: none
  either: .admonition-image-container, .admonition-label
  optional: ^(index|search)\.html$|^oxygen
  unwanted: \?|^search
  title: main h1
  menu: .wh_publication_toc
bear:
  generator: Jekyll with a house theme (ja), BEAR.Sunday
  origin:
    repo: bearsunday/bearsunday.github.io
    commit: e08d926b08d104a2f0cf400ce2124453a9eb570f
    keep: ^manuals/1\.0/ja/
  start: manuals/1.0/ja/index.html
  content: '#article'
  chrome: none
  optional: /(1page|request)\.html$|/(aaas|api_tutorial|databasev1|http-cache|quick-api|resource_cache)\.html$
  title: '#article h1, #article h2'
  menu: div.side-bar
hsp:
  generator: hand-written (ja), onion software HSP3
  origin:
    repo: onitama/OpenHSP
    commit: 456fd2c8c20e8dd26eebfe1f00f1e6adeb64058b
    drop: ^(?!doclib/|hsptv/.*\.(png|jpg|bmp)$|index\.htm$|(main|single)\.css$)
  start: index.htm
  content: '#CONTAINER'
  chrome: '#COPY, #FOOTER, #FOOTER + a'
  either: '#CONTAINER > img:first-of-type, #COPY + p, a[href="index_en.htm"], a[href$="/v36/index.htm"], img[src$="hsp3ttl.jpg"]'
  optional: /faq\.htm$
  title: h1, head > title
