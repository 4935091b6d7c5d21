// Edit freely: `export docusaurus` then leaves this file alone and still
// refreshes sidebars.json.
import path from 'node:path';
import katex from 'rehype-katex';
import alerts from 'remark-github-admonitions-to-directives';
import math from 'remark-math';

const title = <<title>>;

// Docusaurus copies these into JavaScript and leaves backslashes unescaped,
// so that a title such as C:\users would stop the build.
const escapeBackslashes = () => (tree, {data}) => {
  const escaped = (value) =>
    Array.isArray(value)
      ? value.map(escaped)
      : (value?.replaceAll?.('\\', '\\u005c') ?? value);
  data.contentTitle = escaped(data.contentTitle);
  for (const [name, value] of Object.entries(data.frontMatter)) {
    data.frontMatter[name] = escaped(value);
  }
};

// Docusaurus would bundle a linked download, which minifies a script and
// stops at a malformed one. This makes each a link to the unchanged file.
const linkToStaticFiles = () => (tree, file) => {
  const steps = path.relative('docs', file.path).split(path.sep);
  const base = `file:///${steps.map(encodeURIComponent).join('/')}`;
  const visit = (node) => {
    if (node.type === 'link' && /^(\.\.\/)*assets\//.test(node.url)) {
      const {pathname, hash} = new URL(node.url, base);
      if (pathname.startsWith('/assets/')) {
        node.url = `pathname://${pathname}${hash}`;
      }
    }
    node.children?.forEach(visit);
  };
  visit(tree);
};

export default {
  title,
  url: 'http://localhost',
  baseUrl: '/',
  i18n: {defaultLocale: <<language>>, locales: [<<language>>]},
  // For the downloads, and for the images in HTML tables.
  staticDirectories: ['docs'],
  onBrokenLinks: 'throw',
  onBrokenAnchors: 'throw',
  markdown: {
    // Pages are CommonMark. MDX and its shims would alter text and code.
    format: 'detect',
    emoji: false,
{% if diagrams %}
    mermaid: true,
{% endif %}
    mdx1Compat: {comments: false, admonitions: false, headingIds: false},
    hooks: {onBrokenMarkdownLinks: 'throw'},
  },
{% if diagrams %}
  themes: ['@docusaurus/theme-mermaid'],
{% endif %}
  themeConfig: {navbar: {title}},
  presets: [
    [
      'classic',
      {
        blog: false,
        pages: false,
        docs: {
          path: 'docs',
          routeBasePath: '/',
          exclude: ['assets/**'],
          numberPrefixParser: false,
          sidebarPath: './sidebars.json',
          beforeDefaultRemarkPlugins: [alerts, linkToStaticFiles],
          remarkPlugins: [math, escapeBackslashes],
          rehypePlugins: [katex],
        },
        theme: {customCss: './node_modules/katex/dist/katex.min.css'},
      },
    ],
  ],
};
