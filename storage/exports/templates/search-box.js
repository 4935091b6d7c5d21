// The search box of search-box.html: its keys, and its list of results.
(() => {
  const EXCERPT = 160;
  const BEFORE_MATCH = 40;
  const TYPING_PAUSE = 150;

  const toggle = document.getElementById("__search");
  const box = document.querySelector(".md-search");
  const input = box.querySelector("input");
  const status = box.querySelector(".md-search-result__meta");
  const list = box.querySelector("ol");
  const scroller = box.querySelector(".md-search__scrollwrap");
  const more = box.querySelector(".search-more");
  const prompt = status.textContent;
  let current;
  let timer;
  // Enter was pressed before the results had come.
  let opensFirstResult = false;

  function setOpen(isOpen) {
    if (toggle.checked !== isOpen) toggle.click();
  }

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  function marked(text, query) {
    const pieces = [];
    let done = 0;
    for (const [start, end] of siteMarks.matches(text, query)) {
      const match = element("mark", "", text.slice(start, end));
      pieces.push(text.slice(done, start), match);
      done = end;
    }
    return [...pieces, text.slice(done)];
  }

  function excerpt(text, query) {
    const best = siteMarks.best(siteMarks.matches(text, query));
    const start = Math.max((best?.[0] ?? 0) - BEFORE_MATCH, 0);
    const end = start + EXCERPT;
    return (start ? "…" : "") + text.slice(start, end) +
      (end < text.length ? "…" : "");
  }

  function item({ url, title, trail, heading, text, isPartial }, query) {
    const facts = [isPartial && status.dataset.partial, trail].filter(Boolean);
    const article = element(
      "article", "md-search-result__article md-typeset",
      element("div", "md-search-result__icon md-icon"),
      element("h1", "", ...marked(title, query)),
      element("p", "search-trail", facts.join(" · ")),
      heading === title ? "" : element("h2", "", ...marked(heading, query)),
      element("p", "", ...marked(excerpt(text, query), query)));
    const link = element("a", "md-search-result__link", article);
    link.href = url;
    return element("li", "md-search-result__item", link);
  }

  function summary(results) {
    const count = list.children.length + (more.hidden ? "" : "+");
    const { none, one, other, allPartial } = status.dataset;
    if (list.children.length && !results.hasFullMatch()) return allPartial;
    return { 0: none, 1: one }[count] ?? other.replace("#", count);
  }

  async function show(search, { isFirst }) {
    more.hidden = true;
    try {
      const results = await search;
      if (search !== current) return;
      const found = await results.next();
      if (search !== current) return;
      if (isFirst) list.replaceChildren();
      list.append(...found.map((each) => item(each, results.query)));
      more.hidden = !results.hasMore();
      status.textContent = summary(results);
    } catch (error) {
      console.error(error);
      if (search !== current) return;
      if (isFirst) list.replaceChildren();
      status.textContent = status.dataset.failed;
    }
    if (!isFirst) return;
    list.ariaBusy = "false";
    if (opensFirstResult) list.querySelector("a")?.click();
  }

  function start() {
    if (input.value.trim()) {
      current = siteSearch.find(input.value);
      show(current, { isFirst: true });
    } else {
      list.replaceChildren();
      list.ariaBusy = "false";
      status.textContent = prompt;
    }
  }

  function queryChanged() {
    current = undefined;
    opensFirstResult = false;
    more.hidden = true;
    list.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(start, TYPING_PAUSE);
  }

  // A reader who comes back from a result gets the results again.
  function restoreQuery() {
    if (!history.state?.query) return;
    input.value = history.state.query;
    history.replaceState(null, "");
    setOpen(true);
    queryChanged();
  }

  input.addEventListener("input", queryChanged);
  input.form.addEventListener("reset", queryChanged);
  input.addEventListener("focus", () => setOpen(true));
  toggle.addEventListener("change", () => {
    opensFirstResult = false;
    if (toggle.checked) input.focus();
    else if (box.contains(document.activeElement)) {
      document.activeElement.blur();
    }
  });
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (list.ariaBusy === "true") opensFirstResult = true;
    else list.querySelector("a")?.click();
  });
  list.addEventListener("click", (event) => {
    // With these keys the result opens in another tab.
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    history.replaceState({ query: input.value }, "");
    setOpen(false);
  });
  addEventListener("pageshow", restoreQuery);
  addEventListener("popstate", restoreQuery);
  more.addEventListener("click", () => show(current, { isFirst: false }));
  scroller.addEventListener("scroll", () => {
    const left = scroller.scrollHeight - scroller.scrollTop;
    if (!more.hidden && left < scroller.clientHeight * 1.2) more.click();
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    // While an input method composes, its keys choose among candidates.
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    const isTyping = target.matches(
      "input:not([type=checkbox], [type=radio]), textarea, select");
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (["/", "s", "f"].includes(key) && !isTyping) {
      setOpen(true);
      input.focus();
      input.select();
    } else if (toggle.checked && key === "Escape") {
      setOpen(false);
    } else if (toggle.checked && step) {
      const stops = [input, ...list.querySelectorAll("a")];
      stops[stops.indexOf(target) + step]?.focus();
    } else {
      return;
    }
    event.preventDefault();
  });
})();
