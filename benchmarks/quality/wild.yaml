# Sites as their owners published them, one for each generator. `make quality` unpacks them.
# They are other people's work, for measuring only. The selectors are model-written.
# Keys as in sites.yaml, and:
#   origin      repo, commit and folder (with no repo: a folder of rustup's rust-docs); `mount`, the path that
#               the site expects; `keep`, the pages to unpack, and `drop`, the files to leave out (regexes)
#   start       the path that a user would be given
#   clean_urls  x.html is also served at /x
#   title       selector of the page's own title; of several, any one will do. `title_prefix` is cut off it
#   menu        selector of the site's menu, or its pages in order where a script draws it
#   unwanted    copies and shells that a mirror must not save (regex; by default, any address with a query)
flare:
  generator: MadCap Flare
  origin:
    repo: Espressonaut/HTML-Documentation-Sample
    commit: 18d648c3180631e204b624784b89237ad9f1d550
    licence: none stated
  start: Index.htm
  content: body
  chrome: p.copyright, .MCWebHelpFramesetLink, .MCBreadcrumbsBox_0, .MCDropDown_Image_Icon
  optional: ^(Index|Default_CSH)\.htm$|^Content/(Processing Data|Subjects/Tab Ref|Tabs/Account Mapping/Map Cash Flows)\.htm$
  title: h1, head > title
  unwanted: \?|^(Index|Default_CSH)\.htm$
  menu: [Content/Subjects/Welcome.htm, Content/Subjects/Clients and Data Modes.htm,
    Content/Subjects/Preparing for Data Input.htm, Content/Subjects/Management Companies.htm,
    Content/Subjects/Contacts.htm, Content/Subjects/Properties.htm, Content/Subjects/Account Mappings.htm,
    Content/AccountMappingRules.htm, Content/MapCashFlowSteps.htm,
    Content/Tabs/Company Info/Configure Parsing Rules.htm, Content/Subjects/Processing Data.htm,
    Content/Tabs/Sheet Management/Import from Email Inbox.htm,
    Content/Tabs/Sheet Management/Import Manually.htm, Content/Subjects/Import Occupancy Reports.htm,
    Content/Tabs/Sheet Management/Reprocessing Trial Balances.htm, Content/Verifying Data Processing.htm,
    Content/Tab Reference.htm, Content/Subjects/Error and Status Messages.htm]
robohelp:
  generator: RoboHelp (ja)
  origin:
    repo: kuroko137/gms_manual_jp
    commit: 158f6124b17214d80fdae5d9a1f5a72e42abf8aa
    folder: docs
    keep: ^([^/]*|Quick_Start_Guide/.*|Introduction/[^/]*|GameMaker_Language/GML_Overview/(Arrays|Structs|Data_Types|GML_Overview|Commenting_Code)\.htm|template/.*)$
    drop: ^assets/Images/(?!QS_Guide|Introduction|Icons|Scripting_Reference/GML/Overview)
    licence: none stated
  start: index.htm
  content: body
  chrome: '#rh-topic-header, #rh-topic-header-shadow, div.footer'
  optional: ^index1?\.htm$|^template/
  title: h1:only-of-type, head > title
  unwanted: \?|^index1?\.htm$|^template/
  menu: [Content.htm, Introduction/Introduction_To_GameMaker_Studio_2.htm, Introduction/The_Start_Page.htm,
    Introduction/Workspaces.htm, Introduction/The_Asset_Browser.htm, Introduction/Compiling.htm,
    Introduction/Debugging.htm, Introduction/The_Output_Window.htm, Introduction/Our_Knowledge_Base.htm,
    Introduction/Our_Social_Links.htm, Introduction/The_Marketplace.htm,
    Quick_Start_Guide/Quick_Start_Guide.htm, Quick_Start_Guide/What_Is_Programming_.htm,
    Quick_Start_Guide/Creating_Sprites.htm, Quick_Start_Guide/Creating_Tile_Sets.htm,
    Quick_Start_Guide/Creating_Sound_Effects.htm, Quick_Start_Guide/Objects_And_Instances.htm,
    Quick_Start_Guide/Sequences.htm, Quick_Start_Guide/Rooms.htm, Quick_Start_Guide/Drawing.htm,
    Quick_Start_Guide/Movement_And_Controls.htm, Quick_Start_Guide/Summary.htm,
    GameMaker_Language/GML_Overview/GML_Overview.htm, GameMaker_Language/GML_Overview/Commenting_Code.htm,
    GameMaker_Language/GML_Overview/Arrays.htm, GameMaker_Language/GML_Overview/Data_Types.htm,
    GameMaker_Language/GML_Overview/Structs.htm]
oxygen:
  generator: Oxygen WebHelp (DITA)
  origin:
    repo: Microchip-MPLAB-Harmony/bootloader_apps_can
    commit: c839ce68c50cbbe3109d860ac0feed9675bc2418
    folder: docs
    licence: Microchip licence (proprietary)
  content: main, .wh_main_page_toc
  chrome: none
  either: .mchp_disclaimer
  optional: ^(cshelp|indexTerms|search)\.html$
  title: main h1
  menu: .wh_publication_toc
  unwanted: \?|^(cshelp|search)\.html$
confluence:
  generator: Confluence HTML export
  origin:
    repo: DeepInMotion/MDR_documentation
    commit: 4bc01991b26b3e39e6077f62f3883e47e124dc19
    folder: docs
    keep: ^(index|[1-5]\.|[A-M])
    licence: CC-BY-NC-4.0
  content: '#title-heading, #content'
  chrome: none
  either: .page-metadata, .contributors-list .hidden
  optional: ^$
  title: '#breadcrumb-section + h1 > span'
  title_prefix: 'Deep In Motion : '
  menu: .pageSection > ul
helpmanual:
  generator: Help+Manual
  origin:
    repo: devman3/help.devman3.com
    commit: 4a297c0d25734555bf1456dc2b42308b3de87e49
    keep: ^(_hm|hm|index|[a-f]|gett|logg|navig|welcome|intro)
    drop: ^xplain/
    licence: none stated
  content: '#hmpagebody, #hmpageheader h1, #hmpageheader .topictitle'
  chrome: footer.topicfooter, .dropdown-toggle-icon
  optional: ^(_hm|hm)|^faq(emailsmsbroken|vieworgprj)\.html$
  title: h1.topictitle
  unwanted: \?|^(_hm|hm)
  menu: [index.html, gettingstarted.html, faqsupport.html, navigation.html, loggingin.html, faq.html,
    faqgeneral.html, faqcommunication.html, faqsearch.html, bursarymanagement.html, bursaryprofile.html,
    fundraising2.html, donorprofile.html, donorengagement.html, contract.html, devcommunication.html,
    email.html, emailsetup.html, actionsduereminders.html, eventmanagement.html, beforetheevent.html,
    attheevent.html, aftertheevent.html, devmanfunction.html, devcontact.html, businessunits.html,
    consent.html, devdashboard.html, documentmanagement.html, devfinance.html, donations.html,
    commitments.html, debitorders.html, donationdepositprocess.html, accountingsystemintegration.html,
    expenditure.html, budget.html, commitmentsbudget.html, flags.html, applicantsupport.html,
    excelintegratedreports.html, devsecurity.html]
word:
  generator: Word
  origin:
    repo: nerya21/PS2-BLE-Keyboard
    commit: 274458600119869713c3a432a91c25b30f07c1ba
    folder: docs
    drop: ^~
    licence: none stated
  content: body
  chrome: none
  optional: \.files/
  title: p.MsoTitle
vitepress:
  generator: VitePress (zh)
  origin:
    repo: Createsequence/crane4j
    commit: bfc292cbcb272bc40f8c2fc6295ba9b8ac3efdc1
    folder: docs
    licence: Apache-2.0
  content: main .vp-doc, .VPHome
  chrome: a.header-anchor, span.lang, .line-numbers-wrapper
  optional: ^404
  title: main h1
  menu: '#VPSidebarNav'
  unwanted: \?|^404
starlight:
  generator: Astro Starlight
  origin:
    repo: A2-ai/reportifyr_docs
    commit: 1e9f8672a2481620ec151ac98d4b82101b01bd0d
    folder: versions/0.3.1
    mount: reportifyr_docs/versions/0.3.1
    keep: ^(index|404|guides/|reference/([a-f]|index))
    licence: none stated
  start: reportifyr_docs/versions/0.3.1/
  content: main h1, main .sl-markdown-content, main .hero
  chrome: .sl-anchor-link, .sr-only
  optional: 404\.html$
  title: main h1
  menu: '#starlight__sidebar'
  unwanted: \?|404\.html$
nextra:
  generator: Nextra 2
  origin:
    repo: hansonkd/rhubarb
    commit: d53cb57ced623ca021b861c4ae763b02e2148373
    folder: docs
    licence: MIT
  clean_urls: true
  content: main
  chrome: .nextra-breadcrumb, main > div.nx-mb-8.nx-flex, a.subheading-anchor, .nx-sr-only
  optional: ^404
  title: main h1
  menu: aside.nextra-sidebar-container
  unwanted: \?|^404
docsy:
  generator: Hugo Docsy (ja)
  origin:
    repo: ryomashita/protocolbuffers-jp.github.io
    commit: 3e913fe6cb2080f5827928d7acda69f1159269bd
    keep: ^ja/(index|overview|editions|getting-started|programming-guides)
    drop: ^(ja/)?reference/
    licence: BSD-3-Clause
  start: ja/
  content: main
  chrome: nav.td-breadcrumbs, .td-page-meta, .d-print-none, .td-page-meta__lastmod
  optional: ^$
  title: .td-content > h1:first-child
  menu: '#td-section-nav > ul'
justthedocs:
  generator: Jekyll just-the-docs
  origin:
    repo: Microchip-MPLAB-Harmony/bootloader_apps_can
    commit: b55a125f90cee0bfc0cf846b650d27fa16b37cf1
    folder: docs
    licence: Microchip licence (proprietary)
  content: '#main-content'
  chrome: footer, a.anchor-heading
  optional: ^$
  title: '#main-content h1'
  menu: '#site-nav'
antora:
  generator: Antora 3.1
  origin:
    repo: smallrye/jandex
    commit: 2711b0f985fd816a2acb7fb9be0cb39d2a265348
    folder: docs
    licence: Apache-2.0
  content: article.doc
  chrome: nav.pagination, a.anchor, b.conum, i.conum + b
  optional: ^index\.html$
  title: h1.page
  menu: nav.nav-menu
  unwanted: \?|^index\.html$
mdbook:
  generator: mdBook
  origin:
    folder: rustdoc
    licence: MIT OR Apache-2.0
  content: main
  chrome: none
  optional: ^(404|index|print|toc|documentation-tests|how-to-include|linking-to-items-by-name|the-doc-attribute|website-features|passes|what-to-include)\.html$
  title: main h1
  unwanted: \?|^(404|print|toc)\.html$
  menu: [what-is-rustdoc.html, command-line-arguments.html, how-to-read-rustdoc.html,
    read-documentation/in-doc-settings.html, read-documentation/search.html, how-to-write-documentation.html,
    write-documentation/what-to-include.html, write-documentation/the-doc-attribute.html,
    write-documentation/re-exports.html, write-documentation/linking-to-items-by-name.html,
    write-documentation/documentation-tests.html, lints.html, scraped-examples.html, advanced-features.html,
    unstable-features.html, deprecated-features.html, references.html]
rustdoc:
  generator: rustdoc
  origin:
    drop: ^(?!proc_macro/|static\.files/|crates[0-9.]*js|trait\.impl/proc_macro/)
    licence: MIT OR Apache-2.0
  start: proc_macro/
  content: '#main-content'
  chrome: a.anchor, a.doc-anchor, summary.hideme, a.test-arrow, a.tooltip
  either: a.src, .rustdoc-breadcrumbs, .sub-heading, .rightside
  optional: all\.html$
  title: .main-heading h1
typedoc:
  generator: TypeDoc 0.28
  origin:
    repo: Digithought/Sparstogram
    commit: 1271b91b2a57ec87725be5b56e768c2a7611fdf5
    folder: docs
    licence: Apache-2.0
  content: .col-content
  chrome: .tsd-breadcrumb, a.tsd-anchor-icon
  optional: ^hierarchy
  either: .tsd-index-group
  title: .tsd-page-title h1
  menu: [classes/Sparstogram.html, interfaces/Centroid.html, interfaces/Criteria.html, interfaces/Marker.html,
    interfaces/Peak.html, interfaces/Quantile.html, functions/edgeContribution.html]
docfx:
  generator: DocFX modern template
  origin:
    repo: dmkk3r/docfx
    commit: febd8a22365ea0fc5db7e66f3b123eab008ab486
    folder: docs
    keep: ^(index|toc|articles/|api/(toc|CatLibrary[.](Cat-2|html|IAnimal|ICat[.]|Tom[.])|BuildFromProject[.]html|BuildFromCSharpSourceCode[.]html))
    drop: '[.](map|pdf)$'
    licence: MIT
  content: article
  chrome: a.header-action
  optional: toc[.]html$
  title: article h1
  unwanted: \?|toc\.html$
  menu: [index.html, articles/docfx_getting_started.html, articles/engineering_guidelines.html,
    articles/csharp_coding_standards.html, articles/markdown.html, api/BuildFromCSharpSourceCode.html,
    api/BuildFromProject.html, api/CatLibrary.html, api/CatLibrary.Cat-2.html, api/CatLibrary.IAnimal.html,
    api/CatLibrary.ICat.html, api/CatLibrary.Tom.html]
honkit:
  generator: HonKit 6 (ja)
  origin:
    repo: asciidwango/js-primer
    commit: 4e18e717f1dad465a77f660c3a3ae6d093bd5ab2
    keep: ^(index\.html|intro/([^/]*/)?index\.html|basic/([a-f][^/]*/)?index\.html)$
    drop: ^(use-case|meetings|source|landing)/|\.pdf$
    licence: CC-BY-4.0 and MIT
  content: section.markdown-section
  chrome: a.gitbook-plugin-js-console
  optional: ^$
  either: .page-sponsors
  title: section.markdown-section h1
  menu: ul.summary
quarto:
  generator: Quarto 1.7
  origin:
    repo: machow/quartodoc
    commit: d20ea01e159cb92c8f7296d3478896339de53dfb
    keep: ^(index|get-started/|api/([A-Z]|index))
    licence: MIT
  content: main#quarto-document-content
  chrome: nav.quarto-page-breadcrumbs
  optional: ^index\.html$|advanced-layouts|architecture|dev-dataclasses
  title: main h1
  menu: '#quarto-sidebar'
  unwanted: \?|^index\.html$
documenter:
  generator: Documenter.jl
  origin:
    repo: JuliaDocs/DocumenterCitations.jl
    commit: 01e74a57e8b074dc4c15f35f482fd9c886875509
    folder: v1.5.0
    mount: v1.5.0
    licence: MIT
  start: v1.5.0/
  content: article#documenter-page
  chrome: a.docs-heading-anchor-permalink, a.admonition-anchor
  either: a.docs-sourcelink
  optional: ^$
  title: article h1
  menu: ul.docs-menu
dokka:
  generator: Dokka
  origin:
    repo: cashapp/turbine
    commit: 4f164849ebf3905d26bf2944a076de894c7b834c
    folder: docs/1.x
    licence: Apache-2.0
  content: '#content'
  chrome: .breadcrumbs, .copy-popup-wrapper, .anchor-wrapper
  optional: navigation\.html$
  title: h1.cover
  unwanted: \?|^navigation\.html$
  menu: [index.html, -turbine/app.cash.turbine/index.html, -turbine/app.cash.turbine/await-complete.html,
    -turbine/app.cash.turbine/await-error.html, -turbine/app.cash.turbine/await-event.html,
    -turbine/app.cash.turbine/await-item.html, -turbine/app.cash.turbine/-event/index.html,
    -turbine/app.cash.turbine/-event/-complete/index.html, -turbine/app.cash.turbine/-event/-error/index.html,
    -turbine/app.cash.turbine/-event/-item/index.html, -turbine/app.cash.turbine/expect-most-recent-item.html,
    -turbine/app.cash.turbine/expect-no-events.html, -turbine/app.cash.turbine/plus-assign.html,
    -turbine/app.cash.turbine/-receive-turbine/index.html, -turbine/app.cash.turbine/skip-items.html,
    -turbine/app.cash.turbine/take-complete.html, -turbine/app.cash.turbine/take-error.html,
    -turbine/app.cash.turbine/take-event.html, -turbine/app.cash.turbine/take-item.html,
    -turbine/app.cash.turbine/test.html, -turbine/app.cash.turbine/test-in.html,
    -turbine/app.cash.turbine/-turbine/index.html, -turbine/app.cash.turbine/-turbine.html,
    -turbine/app.cash.turbine/-turbine-context/index.html, -turbine/app.cash.turbine/turbine-scope.html,
    -turbine/app.cash.turbine/-turbine-test-context/index.html,
    -turbine/app.cash.turbine/with-turbine-timeout.html]
flarenav:
  generator: MadCap Flare 2022 side navigation
  origin:
    repo: davewilks/API-docs
    commit: fc808a47159e1c754b5a120e9d3a72718b6a1d62
    drop: ^MicroContent/.*htm
    licence: none stated
  start: keyavi-help.htm
  content: '#mc-main-content'
  chrome: .nocontent, .MCBreadcrumbsBox_0, .MCDropDown_Image_Icon, .codeSnippetCopyButton
  optional: ^keyavi|Search\.htm|DAVIDWILKS|^MicroContent|^Content/(Resources|AppStore/App-store-user|Keyavi-App/set-up-mobile\.|Keyavi-General/Offline|Supplemental-Topics/release-notes\.|User-Guides/(Mobile/keyavi-mobile|Viewer/Keyavi Viewer)\.)
  title: '#mc-main-content h1, head > title'
  unwanted: \?|^keyavi|Search\.htm$
  menu: [Content/Supplemental-Topics/get-started.htm,
    Content/Supplemental-Topics/What-is-Keyavi-technology.htm, Content/Supplemental-Topics/How-it-works.htm,
    Content/Supplemental-Topics/supported-files.htm, Content/Supplemental-Topics/large-files.htm,
    Content/FAQs/FAQ.htm, Content/Supplemental-Topics/keyavi-glossary.htm,
    Content/Keyavi-App/Keyavi-app-intro-win-mac.htm, Content/Keyavi-App/protect-files-folders.htm,
    Content/Keyavi-App/open-ikd.htm, Content/Keyavi-App/Profile.htm, Content/Keyavi-App/Settings.htm,
    Content/Keyavi-App/Offline-access.htm, Content/Keyavi-App/Keyavi-app-intro-mobile.htm,
    Content/Keyavi-App/protect-files-ios.htm, Content/Keyavi-App/open-ikd-mobile.htm,
    Content/Keyavi-App/profile-mobile.htm, Content/Keyavi-App/Settings-mobile.htm,
    Content/Portal/portal-intro.htm, Content/Portal/portal-dashboard.htm,
    Content/Portal/user-data-management.htm, Content/Portal/profile-settings.htm,
    Content/Keyavi-Web/keyavi-web-intro.htm, Content/Keyavi-Web/keyavi-web-supported-file-types.htm,
    Content/Keyavi-Web/keyavi-web-dashboard.htm, Content/Keyavi-Web/keyavi-web-protect.htm,
    Content/Keyavi-Web/keyavi-web-open.htm, Content/Viewer/keyavi-viewer-intro.htm,
    Content/Release-Notes/2.4-release-notes.htm, Content/Release-Notes/2.3-release-notes.htm,
    Content/Release-Notes/2.2-release-notes.htm, Content/Release-Notes/2.1-release-notes.htm,
    Content/Release-Notes/2.0-release-notes.htm, Content/Admin/admin-overview.htm,
    Content/Admin/admin-data-management.htm, Content/Admin/user-management.htm, Content/Admin/policy.htm,
    Content/Admin/portal-settings.htm, Content/Admin/native-file-type-supprt.htm,
    Content/API-docs/api-conceptual-docs.htm, Content/API-docs/api-reference.htm]
nablarch:
  generator: Sphinx (ja)
  origin:
    repo: nablarch/nablarch.github.io
    commit: dc5e774ffd78864218f3b5082729d4cbdc736d5b
    folder: docs/6u2/doc
    licence: Apache-2.0
  content: div[itemprop=articleBody]
  chrome: a.headerlink, td.linenos, span.linenos
  optional: (^|/)(genindex[^/]*|search)\.html$|^_|^en/
  title: div[itemprop=articleBody] h1
  menu: .wy-menu
  unwanted: \?|(^|/)search\.html$
nablarch-next:
  generator: Sphinx (ja)
  origin:
    repo: nablarch/nablarch.github.io
    commit: dc5e774ffd78864218f3b5082729d4cbdc736d5b
    folder: docs/6u3/doc
    licence: Apache-2.0
  content: div[itemprop=articleBody]
  chrome: a.headerlink, td.linenos, span.linenos
  optional: (^|/)(genindex[^/]*|search)\.html$|^_|^en/
  title: div[itemprop=articleBody] h1
  menu: .wy-menu
  unwanted: \?|(^|/)search\.html$
terasoluna:
  generator: Sphinx (ja)
  origin:
    repo: terasolunaorg/terasolunaorg.github.com
    commit: ced64d0b83b2c2e7740506f6d9dd9115128c6498
    folder: guideline/5.9.0.RELEASE/ja
    licence: its own terms of use
  content: div.body
  chrome: a.headerlink, td.linenos, span.linenos
  optional: ^(genindex|search|ArchitectureInDetail/index)\.html$|^_
  title: div.body h1
  menu: .toctree-wrapper
  unwanted: \?|^search\.html$
terasoluna-next:
  generator: Sphinx (ja)
  origin:
    repo: terasolunaorg/terasolunaorg.github.com
    commit: ced64d0b83b2c2e7740506f6d9dd9115128c6498
    folder: guideline/5.10.0.RELEASE/ja
    licence: its own terms of use
  content: div.body
  chrome: a.headerlink, td.linenos, span.linenos
  optional: ^(genindex|search|ArchitectureInDetail/index)\.html$|^_
  title: div.body h1
  menu: .toctree-wrapper
  unwanted: \?|^search\.html$
