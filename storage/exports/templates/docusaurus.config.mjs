// Edit freely: `export docusaurus` then leaves this file alone and still
// refreshes sidebars.json.
import katex from 'rehype-katex';
import alerts from 'remark-github-admonitions-to-directives';
import math from 'remark-math';

const title = @title@;

export default {
  title,
  url: 'http://localhost',
  baseUrl: '/',
  i18n: {defaultLocale: @language@, locales: [@language@]},
  onBrokenLinks: 'throw',
  onBrokenAnchors: 'throw',
  markdown: {
    // Pages are CommonMark. MDX and its shims would alter text and code.
    format: 'detect',
    emoji: false,
    mdx1Compat: {comments: false, admonitions: false, headingIds: false},
    hooks: {onBrokenMarkdownLinks: 'throw'},
    // Docusaurus copies front matter into JavaScript without escaping its
    // backslashes, so a title gets a look-alike. The page's heading is exact.
    async parseFrontMatter(file) {
      const page = await file.defaultParseFrontMatter(file);
      const {breadcrumb, source_url, ...frontMatter} = page.frontMatter;
      frontMatter.title &&= String(frontMatter.title).replaceAll('\\', '⧵');
      return {...page, frontMatter};
    },
  },
  themeConfig: {navbar: {title}},
  presets: [
    [
      'classic',
      {
        blog: false,
        pages: false,
        docs: {
          path: 'output',
          routeBasePath: '/',
          exclude: ['SUMMARY.md', 'assets/**'],
          numberPrefixParser: false,
          sidebarPath: './sidebars.json',
          beforeDefaultRemarkPlugins: [alerts],
          remarkPlugins: [math],
          rehypePlugins: [katex],
        },
        theme: {customCss: './node_modules/katex/dist/katex.min.css'},
      },
    ],
  ],
};
