// The two frames: the marks on the original, and scrolling them together.
// Neither frame runs scripts. This page reads their documents from outside.

import { byId, element } from "./common.js";

// Themes hide or move their menus in a window that is narrower than this.
const DESKTOP_WIDTH = 980;
const original = byId("original");
const rendered = byId("rendered");

let scale = 1;
let marks = [];
let anchors = [];
let leader = original;

export const originalDocument = () => original.contentDocument;
export const numberOf = (node) => Number(node.dataset.review);

// With a `text`, this finds that text node directly inside the element.
export function byNumber(number, text = "") {
  const node = originalDocument().querySelector(`[data-review="${number}"]`);
  const hasText = (child) => child.data?.replace(/\s+/g, "") === text;
  return node && text ? [...node.childNodes].find(hasText) : node;
}

// A new entry in the frame's history would break the browser's Back button.
function load(frame, { address, html }) {
  return new Promise((resolve) => {
    frame.onload = resolve;
    if (address) {
      frame.contentWindow.location.replace(new URL(address, location.href));
    } else {
      const parent = frame.parentNode;
      frame.remove();
      frame.srcdoc = html;
      parent.prepend(frame);
    }
  }).then(() => watch(frame));
}

function watch(frame) {
  const inner = frame.contentDocument;
  inner.addEventListener("click", (event) => event.preventDefault(), true);
  inner.addEventListener("scroll", () => onScroll(frame), true);
  inner.addEventListener("mousemove", () => (leader = frame));
  inner.addEventListener("wheel", () => (leader = frame), { passive: true });
  inner.addEventListener("keydown", (event) => {
    leader = frame;
    const copy = new KeyboardEvent("keydown", event);
    if (!document.dispatchEvent(copy)) event.preventDefault();
  });
  return inner;
}

export const loadOriginal = (address) => load(original, { address });

export async function loadMarkdown(html) {
  await load(rendered, { html });
  anchors = pairTexts();
  leader = original;
  follow(original, rendered);
}

// Each mark has `node`, `role` and perhaps a `label`.
export function setMarks(next) {
  marks = next;
  draw();
}

function draw() {
  const { clientWidth: width, clientHeight: height } = byId("marks");
  const boxes = marks.flatMap(({ node, role, label }) => {
    const box = boxOf(node);
    // The label of a tall block stays in view while the block does.
    const top = Math.max(box.top * scale, -3);
    const bottom = Math.min(box.bottom * scale, height + 3);
    if (!box.width || bottom <= top) return [];
    const drawn = element("div", { className: role },
      label && element("span", {}, label));
    // A label inside a small block would hide its text.
    if (box.width * scale < 260 && box.height * scale < 48) {
      const isAtTheEdge = box.right * scale > width - 160;
      drawn.classList.add(isAtTheEdge ? "label-before" : "label-after");
    }
    Object.assign(drawn.style, {
      left: `${box.left * scale}px`,
      width: `${box.width * scale}px`,
      top: `${top}px`,
      height: `${bottom - top}px`,
    });
    return [drawn];
  });
  byId("marks").replaceChildren(...boxes);
}

// A text has no box of its own, nor has an element whose children all float.
export function boxOf(node) {
  const box = node.getBoundingClientRect?.();
  if (box?.height) return box;
  const range = node.ownerDocument.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

new ResizeObserver(([{ contentRect }]) => {
  scale = Math.min(1, contentRect.width / DESKTOP_WIDTH) || 1;
  Object.assign(original.style, {
    width: `${100 / scale}%`,
    height: `${100 / scale}%`,
    transform: `scale(${scale})`,
  });
  draw();
}).observe(byId("marks"));

export function scrollBoth(pages) {
  leader = original;
  const box = scroller(original);
  box.scrollBy({ top: pages * box.clientHeight, behavior: "instant" });
}

export function reveal(node) {
  const { top, bottom } = boxOf(node);
  leader = original;
  if (bottom < 0 || top > original.contentWindow.innerHeight - 30) {
    node.scrollIntoView({ block: "center", behavior: "instant" });
  }
}

function onScroll(frame) {
  if (frame === original) draw();
  if (frame === leader) follow(frame, frame === original ? rendered : original);
}

// Some themes scroll the content inside a box, and not the whole window.
function scroller(frame) {
  const inner = frame.contentDocument;
  const middle = anchors[anchors.length >> 1]?.[frame.id];
  for (let node = middle; node && node !== inner.body; node = node.parentElement) {
    const scrolls = /auto|scroll/.test(getComputedStyle(node).overflowY);
    if (scrolls && node.scrollHeight > node.clientHeight + 200) return node;
  }
  return inner.scrollingElement;
}

// Texts that stand exactly once on each side tell which places belong together.
function pairTexts() {
  const [left, right] = [original, rendered].map((frame) => {
    const inner = frame.contentDocument;
    const found = new Map();
    const walker = inner.createTreeWalker(inner.documentElement, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const text = walker.currentNode.data.replace(/\s+/g, "").slice(0, 40);
      const node = found.has(text) ? null : walker.currentNode.parentElement;
      if (text.length > 5) found.set(text, node);
    }
    return found;
  });
  const pairs = [...right]
    .map(([text, node]) => ({ original: left.get(text), rendered: node }))
    .filter((pair) => pair.rendered && pair.original?.offsetHeight);
  const step = Math.ceil(pairs.length / 300);
  return pairs.filter((_, index) => index % step === 0);
}

// The reading line moves from the window's top to its bottom while the page
// scrolls, so that both sides reach their ends together.
function follow(from, to) {
  if (!from.contentDocument?.body || !to.contentDocument?.body) return;
  const [source, target] = [scroller(from), scroller(to)];
  const offset = (node, box) => node.getBoundingClientRect().top + box.scrollTop;
  const range = (box) => Math.max(1, box.scrollHeight - box.clientHeight);
  const line = (source.scrollTop / range(source)) * source.scrollHeight;
  let before = [0, 0];
  let after = [source.scrollHeight, target.scrollHeight];
  for (const pair of anchors) {
    const point = [offset(pair[from.id], source), offset(pair[to.id], target)];
    if (point[0] < line && point[0] > before[0]) before = point;
    if (point[0] >= line && point[0] < after[0]) after = point;
  }
  const share = (line - before[0]) / (after[0] - before[0] || 1);
  const place = before[1] + share * (after[1] - before[1]);
  const top = (place / target.scrollHeight) * range(target);
  target.scrollTo({ top, behavior: "instant" });
}
