// Runs before each page's own scripts. It finds what a reader would come to
// see: sections further down, shadow roots, and the topics behind fragments.
(() => {
  const MOST_STOPS = 100;
  const PLACEHOLDER_LENGTH = 60;
  const NEVER_WAITED_FOR = "h1, h2, h3, h4, h5, h6, img, a";
  const shadowRoots = new WeakMap();
  const watched = new Set();
  const visited = new WeakSet();
  const heard = new Set();
  const nextFrame = requestAnimationFrame.bind(window);
  const frame = () => new Promise((resolve) => nextFrame(resolve));

  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    shadowRoots.set(this, root);
    return root;
  };
  const rootOf = (host) => host.shadowRoot ?? shadowRoots.get(host);

  const { addEventListener } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    heard.add(type);
    return addEventListener.call(this ?? window, type, ...rest);
  };
  const hears = (type) => heard.has(type) || Boolean(window[`on${type}`]);

  // Themes fetch the page behind each link in view, unless data is dear.
  if (navigator.connection) {
    Object.defineProperty(navigator.connection, "saveData", { value: true });
  }
  const { observe } = IntersectionObserver.prototype;
  IntersectionObserver.prototype.observe = function (target) {
    if (target?.matches?.("a[href]:not([href^='#'], [href^=javascript])")) {
      return;
    }
    observe.call(this, target);
    if (!target.matches(NEVER_WAITED_FOR)) watched.add(target);
  };

  function* elementsIn(root) {
    for (const element of root.querySelectorAll("*")) {
      yield element;
      if (rootOf(element)) yield* elementsIn(rootOf(element));
    }
  }

  // How much there is to read, and the pages that frames would show.
  const shown = () => {
    const parts = [document.body?.textContent];
    for (const element of elementsIn(document)) {
      if (rootOf(element)) parts.push(rootOf(element).textContent);
      if (element.matches("iframe, frame")) parts.push(element.src);
    }
    return parts.join(" ");
  };

  const isBlank = (element) => element.textContent.length < PLACEHOLDER_LENGTH;
  const mayBeFilled = (element) =>
    element.matches("div, section, article, aside") &&
    !element.closest("nav, pre") &&
    element.getAttributeNames().some((name) => name.startsWith("data-")) &&
    isBlank(element);

  // Brings into view each place that waits for it. Gives the length of the
  // text before that, or null if there was nowhere to scroll to.
  const scroll = async () => {
    const stops = [...watched];
    if (hears("scroll")) {
      stops.push(...[...elementsIn(document)].filter(mayBeFilled));
    }
    if (!stops.length && !hears("scroll")) return null;
    const length = shown().length;
    let moves = 0;
    for (const stop of stops) {
      const { top, bottom } = stop.getBoundingClientRect();
      const isInView = bottom >= 0 && top < innerHeight;
      // The mark at the end of a list is reached again once that has grown.
      if (isInView || (visited.has(stop) && top < 0)) continue;
      if (moves >= MOST_STOPS && !isBlank(stop)) continue;
      moves++;
      visited.add(stop);
      stop.scrollIntoView({ behavior: "instant" });
      await frame();
    }
    const top = document.documentElement.scrollHeight;
    if (hears("scroll")) scrollTo({ top, behavior: "instant" });
    if (!scrollY && !moves) return null;
    await frame();
    await frame();
    return length;
  };

  // Links to places that the page does not have.
  const looseLinks = () => {
    const page = (url) => url.replace(/(index\.html?)?(#.*)?$/, "");
    const exists = (name) =>
      document.getElementById(name) || document.getElementsByName(name).length;
    const decoded = (name) => new URLSearchParams(`=${name}`).get("");
    const links = new Map();
    for (const link of elementsIn(document)) {
      const name = link.hash?.slice(1);
      if (
        name &&
        !/^([!/]*|top)$|(log|sign)[-_]?(out|off)$/i.test(name) &&
        page(link.href) === page(location.href) &&
        !exists(name) &&
        !exists(decoded(name))
      ) {
        links.set(name, link);
      }
    }
    return [...links.values()];
  };

  // Clicks the link that stands so far along the list, if there is one.
  const followFragment = (share) => {
    const links = looseLinks();
    const link = links[Math.round(share * (links.length - 1))];
    if (!link) return false;
    link.removeAttribute("target");
    link.setAttribute("href", link.hash);
    link.click();
    return true;
  };

  // The document with its shadow roots declared.
  const markup = () => {
    const roots = [];
    const isLegacy = document.characterSet !== "UTF-8";
    for (const element of elementsIn(document)) {
      if (rootOf(element)) roots.push(rootOf(element));
      // The markup is kept as UTF-8, in which a query is spelled otherwise.
      if (isLegacy && element.matches("a[href]") && element.search) {
        const href = element.getAttribute("href");
        element.href = href.replace(/^([^#?]*)\?[^#]*/, (_, path) => {
          return path + element.search;
        });
      }
      const inner = element.matches("iframe") && element.contentDocument;
      if (inner?.body?.textContent.trim()) {
        element.dataset.docs2vaultDocument = inner.documentElement.outerHTML;
      }
    }
    const html = document.documentElement;
    if (!html?.getHTML) return null;
    const doctype = document.doctype
      ? new XMLSerializer().serializeToString(document.doctype)
      : "";
    if (!roots.length) return doctype + html.outerHTML;
    const start = html.cloneNode().outerHTML.replace(/<\/html>$/, "");
    const inner = html.getHTML({ shadowRoots: roots });
    return `${doctype}${start}${inner}</html>`;
  };

  Object.defineProperty(window, "__docs2vault", {
    value: { shown, scroll, looseLinks, followFragment, markup },
  });
})();
