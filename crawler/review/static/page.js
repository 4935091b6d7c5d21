// A page beside its original, and the correcting of it.

import {
  KINDS, api, byId, changeConfig, correctionItems, count, element, mirror,
} from "./common.js";
import * as panes from "./panes.js";

const BLANK_PICTURE = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">' +
  '<rect width="100%" height="100%" fill="#8884"/></svg>',
)}`;

let page = null; // As the saved settings give it.
let shown = null; // The same, or its preview with the unsaved correction.
let originalAddress = "";
let clicked = null; // The innermost element of the choice.
let chosen = null;
let hovered = null;
let kind = "";
let matched = [];
let latest = 0; // Answers to earlier requests are dropped.

export async function showPage(key) {
  const request = ++latest;
  const next = await api("preview", { key });
  if (request !== latest) return;
  page = next;
  clearChoice();
  byId("page-title").textContent = page.title;
  byId("page-url").textContent = page.url;
  byId("page-path").textContent = page.path;
  const manual = mirror.manuals.find((each) => each.root === page.manual);
  byId("saved").replaceChildren(...correctionItems(manual));
  const host = `${page.manual.split("/")[0]}/`;
  const onHost = mirror.manuals.filter((each) => each.root.startsWith(host));
  byId("scope").hidden = onHost.length < 2;
  const query = new URLSearchParams({ key });
  const address = `original?${query}${page.rendered ? "&rendered" : ""}`;
  if (address !== originalAddress) {
    originalAddress = address;
    panes.setMarks([]);
    watchOriginal(await panes.loadOriginal(address));
  }
  await showResult(page);
}

export function leavePage() {
  latest++;
  clearChoice();
}

async function showResult(result) {
  shown = result;
  byId("unsaved").hidden = result === page;
  byId("source").textContent = result.markdown;
  drawMarks();
  await panes.loadMarkdown(result.html || "This would not be saved as a page.");
}

function watchOriginal(inner) {
  // A theme's own pictures are never downloaded.
  for (const picture of inner.images) {
    if (!picture.naturalWidth) picture.src = BLANK_PICTURE;
  }
  inner.addEventListener("click", ({ target }) => {
    clicked = target.closest("[data-review]");
    choose(blockOf(clicked));
    byId("wider").focus();
  }, true);
  inner.addEventListener("mouseover", ({ target }) => {
    hovered = blockOf(target);
    drawMarks();
  });
  inner.documentElement.addEventListener("mouseleave", () => {
    hovered = null;
    drawMarks();
  });
}

function blockOf(node) {
  while (
    node.tagName !== "IMG" && node.parentElement &&
    getComputedStyle(node).display === "inline" &&
    // Old pages set a heading or a title as a bare line of the text.
    (node.parentElement.textContent.length < 8 * node.textContent.length ||
      !node.matches("font, b, strong, big, span"))
  ) {
    node = node.parentElement;
  }
  return node.tagName === "HTML" ? node.ownerDocument.body : node;
}

function nameOf(node) {
  const name = node.id ? `#${node.id}` : [""].concat(...node.classList).join(".");
  return node.localName + name;
}

function drawMarks() {
  // A preview may come from the page's other version, whose numbers differ.
  const isSameSource = shown?.rendered === page.rendered;
  const marks = (isSameSource ? shown.marks : []).map((mark) => ({
    node: panes.byNumber(mark.element, mark.text),
    role: mark.role,
    label: mark.reason,
  }));
  panes.setMarks([
    ...marks,
    ...matched.map((n) => ({ node: panes.byNumber(n), role: "matched" })),
    { node: hovered, role: "hovered" },
    { node: chosen, role: "chosen" },
  ].filter((mark) => mark.node));
}

function ancestry() {
  const nodes = [];
  for (let node = clicked; node?.parentElement; node = node.parentElement) {
    nodes.unshift(node);
  }
  return nodes;
}

function clearChoice() {
  clicked = chosen = hovered = null;
  byId("scope").value = "manual";
  setKind("");
  byId("editor").hidden = true;
  byId("idle").hidden = false;
}

function setKind(next) {
  kind = next;
  matched = [];
  for (const button of byId("kinds").children) {
    button.setAttribute("aria-pressed", button.value === kind);
  }
  byId("selector").value = "";
  byId("selector").disabled = !kind;
  byId("alternatives").hidden = byId("save").disabled = true;
  byId("reach").replaceChildren();
}

// What the user has said of the block holds when the choice is widened.
function choose(node, keptKind = "") {
  if (!node) return;
  latest++;
  chosen = node;
  if (!chosen.contains(clicked)) clicked = chosen;
  byId("editor").hidden = false;
  byId("idle").hidden = true;
  byId("path").replaceChildren(...ancestry().map((each) => {
    const button = element("button", { onclick: () => choose(each, kind) },
      nameOf(each));
    button.setAttribute("aria-pressed", each === chosen);
    return element("li", {}, button);
  }));
  panes.reveal(chosen);
  if (keptKind) return propose(keptKind);
  setKind("");
  return shown === page ? drawMarks() : showResult(page);
}

const isVisible = (node) =>
  panes.boxOf(node).height > 0 && node.matches("[data-review]") &&
  (node.textContent.trim() || node.matches("img, hr") || node.querySelector("img"));

function widen() {
  if (chosen.tagName !== "BODY") choose(chosen.parentElement, kind);
}

function narrow() {
  const path = ancestry();
  const child = path[path.indexOf(chosen) + 1];
  choose(child ?? [...chosen.children].find(isVisible), kind);
}

function step(side) {
  for (let node = chosen; node.tagName !== "BODY"; node = node.parentElement) {
    for (let other = node[side]; other; other = other[side]) {
      if (isVisible(other)) return choose(other);
    }
  }
}

function chooseFirstInView() {
  const blocks = [...panes.originalDocument().querySelectorAll("body *")];
  const first = blocks.find((node) =>
    !node.children.length && isVisible(node) && panes.boxOf(node).top >= 0);
  choose(first && blockOf(first));
}

const pageQuery = () => ({
  key: page.key,
  rendered: page.rendered,
  whole_site: byId("scope").value === "site",
});
const correction = () => (
  { ...pageQuery(), kind, selector: byId("selector").value }
);

async function propose(next) {
  const request = ++latest;
  setKind(next);
  drawMarks();
  const query = { ...pageQuery(), kind, element: panes.numberOf(chosen) };
  const selectors = await api("selectors", query);
  if (request !== latest) return;
  const menu = byId("alternatives");
  menu.replaceChildren(
    new Option("Other selectors", ""),
    ...selectors.map((each) => new Option(each, each)),
  );
  menu.hidden = selectors.length < 2;
  await preview(selectors[0] ?? "");
}

async function preview(selector) {
  const request = ++latest;
  byId("selector").value = selector;
  byId("save").disabled = true;
  const result = await api("preview", correction());
  if (request !== latest) return;
  byId("reach").replaceChildren("Counting pages…");
  const [reach] = await Promise.all([api("count", correction()), showResult(result)]);
  if (request !== latest) return;
  matched = reach.elements;
  drawMarks();
  const pages = `${reach.pages.toLocaleString("en")} of ${count(reach.total, "page")}`;
  const examples = reach.examples.map((text) => `“${text}”`).join(", ");
  byId("reach").title = reach.examples.join("\n");
  byId("reach").replaceChildren(
    element("b", {}, `Touches ${reach.exact ? "" : "about "}${pages}`),
    examples && `: ${examples}`,
  );
  byId("save").disabled = false;
}

function save() {
  if (byId("save").disabled) return;
  return changeConfig("save", correction(), `Saved in ${mirror.config}`);
}

function cancel() {
  leavePage();
  return showResult(page);
}

function toggleSource() {
  const source = byId("source");
  source.hidden = !source.hidden;
  byId("toggle-source").setAttribute("aria-pressed", !source.hidden);
}

const kindKeys = {};
for (const [value, [label, key]] of Object.entries(KINDS)) {
  const showsKey = key && !/\d/.test(key);
  const button = element("button", { value, onclick: () => propose(value) },
    label, showsKey && " ", showsKey && element("kbd", {}, key.toUpperCase()));
  button.classList.toggle("first", ["title", "code", "note"].includes(value));
  byId("kinds").append(button);
  if (key) kindKeys[key] = button.onclick;
}
byId("wider").onclick = widen;
byId("narrower").onclick = narrow;
byId("save").onclick = save;
byId("cancel").onclick = cancel;
byId("toggle-source").onclick = toggleSource;
byId("alternatives").onchange = ({ target }) => target.value && preview(target.value);
byId("scope").onchange = () => kind && propose(kind);
byId("selector").oninput = () => (byId("save").disabled = true);
byId("selector").onchange = ({ target }) => preview(target.value);
byId("proposal").onsubmit = (event) => {
  event.preventDefault();
  byId("selector").blur();
};

// What each key does now.
export function pageKeys() {
  const always = {
    j: () => panes.scrollBoth(0.4),
    k: () => panes.scrollBoth(-0.4),
    m: toggleSource,
    b: chooseFirstInView,
  };
  if (!chosen) {
    return {
      ...always,
      arrowdown: () => panes.scrollBoth(0.1),
      arrowup: () => panes.scrollBoth(-0.1),
      pagedown: () => panes.scrollBoth(0.9),
      pageup: () => panes.scrollBoth(-0.9),
    };
  }
  return {
    ...always,
    ...kindKeys,
    arrowup: widen,
    arrowdown: narrow,
    arrowleft: () => step("previousElementSibling"),
    arrowright: () => step("nextElementSibling"),
    s: save,
    escape: cancel,
  };
}
