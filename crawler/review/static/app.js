// Picks the screen by the address, and handles the keys.

import { byId, loadMirror, toast } from "./common.js";
import {
  findPages, pageAddress, showManuals, sortedManuals,
} from "./list.js";
import { leavePage, pageKeys, showPage } from "./page.js";

// The pages that Next goes through: the picks, or what a search found.
let sequence = [];

const route = () => new URLSearchParams(location.hash.slice(1));
const picks = () => sortedManuals().flatMap((manual) => manual.picks);
const position = () =>
  sequence.findIndex((page) => page.key === route().get("page"));

async function showScreen() {
  const { hash } = location;
  const { page, find = "", manual = "" } = Object.fromEntries(route());
  byId("list").hidden = Boolean(page);
  byId("page").hidden = byId("pager").hidden = !page;
  byId("page-reason").textContent = "";
  if (page) {
    const at = position();
    byId("position").textContent = at < 0 ? "" : `${at + 1} / ${sequence.length}`;
    byId("page-reason").textContent = sequence[at]?.reason ?? "";
    byId("previous").disabled = at <= 0;
    byId("next").disabled = at === sequence.length - 1;
    byId("search").value = "";
    return showPage(page);
  }
  leavePage();
  byId("page-title").textContent = "";
  if (document.activeElement !== byId("search")) byId("search").value = find;
  if (!find && !manual) {
    sequence = picks();
    return showManuals();
  }
  const found = await findPages(find, manual);
  if (hash === location.hash) {
    sequence = found.pages;
    found.show();
  }
}

function turnPage(by) {
  const page = sequence[position() + by];
  if (page) location.hash = pageAddress(page);
  else if (by > 0) toast("That was the last page of this list.");
}

byId("previous").onclick = () => turnPage(-1);
byId("next").onclick = () => turnPage(1);
byId("show-keys").onclick = () => byId("keys").showModal();
byId("search").oninput = ({ target }) => {
  const query = { find: target.value, manual: route().get("manual") ?? "" };
  const hash = `#${new URLSearchParams(query)}`;
  // One search is one step for the browser's Back button.
  if (route().has("find")) location.replace(hash);
  else location.hash = hash;
};
byId("search").onkeydown = async (event) => {
  if (event.isComposing) return;
  if (event.key === "ArrowDown") document.querySelector(".pages a")?.focus();
  if (event.key !== "Enter" || !event.target.value) return;
  const manual = route().get("manual") ?? "";
  const { pages } = await findPages(event.target.value, manual);
  if (pages.length) {
    sequence = pages;
    event.target.blur();
    location.hash = pageAddress(pages[0]);
  }
};

function moveFocus(by) {
  const links = [...document.querySelectorAll(".pages a")];
  links[links.indexOf(document.activeElement) + by]?.focus();
}

document.addEventListener("keydown", (event) => {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (hasModifier || byId("keys").open || document.body.inert) return;
  if (event.target.matches?.("input, select")) {
    if (event.key === "Escape" && !event.isComposing) event.target.blur();
    return;
  }
  const keys = {
    "/": () => byId("search").focus(),
    "?": () => byId("keys").showModal(),
    n: () => turnPage(1),
    p: () => turnPage(-1),
    escape: () => (location.hash = ""),
    arrowdown: () => moveFocus(1),
    arrowup: () => moveFocus(-1),
    ...(route().has("page") && pageKeys()),
  };
  const action = keys[event.key.toLowerCase()];
  if (action) {
    event.preventDefault();
    action();
  }
});

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  toast(event.reason.message, { isError: true, seconds: 12 });
});
addEventListener("hashchange", showScreen);
addEventListener("configchange", showScreen);

loadMirror().then(() => {
  sequence = picks();
  return showScreen();
});
