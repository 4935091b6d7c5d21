// The first screen, and the results of a search.

import { api, byId, correctionItems, count, element, mirror } from "./common.js";

const clipped = (text, className = "") =>
  element("span", { className: `clip ${className}`, title: text }, text);

export const pageAddress = (page) =>
  `#${new URLSearchParams({ page: page.key })}`;

function pageList(pages, root = "") {
  const items = pages.map((page) => {
    const address = page.url.replace(/^\w+:\/\//, "").replace(root, "") || "/";
    return element("li", {}, element(
      "a",
      { href: pageAddress(page) },
      clipped(page.title),
      clipped(page.reason),
      clipped(address, "muted address"),
    ));
  });
  return element("ul", { className: "pages" }, ...items);
}

function droppedBlocks(drops) {
  const items = drops.map((drop) =>
    element("li", { className: "clip", title: drop.selector },
      element("b", {}, drop.reason), ` ${drop.example || drop.selector}`));
  const summary = `The template removes ${count(drops.length, "block")}`;
  return element("details", {},
    element("summary", {}, summary), element("ul", {}, ...items));
}

function manualCard(manual) {
  const { warnings, corrections, drops } = manual;
  const badge = warnings.length
    ? element("span", { className: "badge warning" },
      count(warnings.length, "warning"))
    : element("span", { className: "badge" }, "no warnings");
  const href = `#${new URLSearchParams({ manual: manual.root })}`;
  const facts = [manual.state, manual.edition, manual.url].filter(Boolean);
  return element(
    "article",
    {},
    element("h2", {},
      clipped(manual.name), badge, element("a", { href }, "All pages")),
    element("p", { className: "muted clip" }, facts.join(" · ")),
    ...warnings.map((text) => element("p", { className: "warning" }, text)),
    element("h3", {}, "Pages to look at"),
    pageList(manual.picks, manual.root),
    corrections.length && element("h3", {}, "Saved corrections"),
    element("ul", { className: "corrections" }, ...correctionItems(manual)),
    drops.length && droppedBlocks(drops),
  );
}

// The manuals that most need a look come first.
export const sortedManuals = () =>
  mirror.manuals.toSorted((a, b) => b.warnings.length - a.warnings.length);

export function showManuals() {
  const manuals = sortedManuals();
  const warned = manuals.filter((each) => each.warnings.length).length;
  const intro = manuals.length
    ? `${count(manuals.length, "manual")}, ${warned || "none"} with ` +
      "warnings. Press N to go through the pages below."
    : "The mirror holds no page yet.";
  byId("list").replaceChildren(
    element("p", {}, intro),
    ...manuals.map(manualCard),
    element("p", {},
      mirror.config && `Corrections are saved in ${mirror.config}`),
  );
}

export async function findPages(words, manual) {
  const { total, pages } = await api("search", { words, manual });
  const summary = total > pages.length
    ? `The first ${pages.length} of ${count(total, "page")}. Type to find others.`
    : `${count(total, "page")} found.`;
  const show = () => byId("list").replaceChildren(
    element("p", {}, summary),
    total ? element("article", {}, pageList(pages, manual)) : "",
  );
  return { pages, show };
}
