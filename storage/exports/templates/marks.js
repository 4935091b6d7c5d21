// Finds a query's words in a text. On a page that a search result has opened,
// it marks the words and brings them into view.
window.siteMarks = (() => {
  // Matches within this many characters are read together.
  const NEAR = 120;
  const JAPANESE_WORD = /[ァ-ヺー]{2,}|(?=(\p{sc=Han}{2}))/gu;
  const HEADINGS = "h1, h2, h3, h4, h5, h6";
  const NOT_TEXT = ".headerlink, .page-contents, .mermaid, .arithmatex, footer";

  function* occurrences(folded, word) {
    for (let at = -1; (at = folded.indexOf(word, at + 1)) >= 0;) {
      yield [at, at + word.length];
    }
  }

  // Where a word is absent, its other forms and its parts are marked.
  function* foldedMatches(folded, query) {
    yield* occurrences(folded, query.phrase);
    const stems = new Set();
    for (const word of query.words) {
      yield* occurrences(folded, word);
      if (folded.includes(word)) continue;
      const subject = siteWords.withoutFiller(word);
      for (const part of siteWords.wordsOf(subject)) {
        stems.add(siteWords.stem(part));
      }
      for (const found of subject.matchAll(JAPANESE_WORD)) {
        yield* occurrences(folded, found[1] ?? found[0]);
      }
    }
    if (!stems.size) return;
    const words = folded.matchAll(new RegExp(`${siteWords.letter()}+`, "gu"));
    for (const { 0: word, index } of words) {
      if (stems.has(siteWords.stem(word))) yield [index, index + word.length];
    }
  }

  // The ranges in the text as it is written, in order and without overlaps.
  function matches(text, query) {
    const { folded, places } = siteWords.foldWithPlaces(text);
    const found = [...foldedMatches(folded, query)].sort(([a], [b]) => a - b);
    const ranges = [];
    for (const [first, after] of found) {
      // Folding has dropped the final ー, which belongs to the word.
      let end = places[after - 1][1];
      end += text[end] === "ー";
      const [start, last] = [places[first][0], ranges.at(-1)];
      if (last && start <= last[1]) last[1] = Math.max(last[1], end);
      else ranges.push([start, end]);
    }
    return ranges.map(([start, end]) => [start, end, text.slice(start, end)]);
  }

  // The range that starts the passage with the most of the query.
  function best(ranges) {
    let [most, chosen] = [0, undefined];
    ranges.forEach((range, at) => {
      const near = ranges.slice(at, at + NEAR)
        .filter(([start]) => start < range[0] + NEAR);
      const score = [...new Set(near.map(([, , text]) => text.toLowerCase()))]
        .reduce((sum, text) => sum + text.length ** 2, 0);
      if (score > most) [most, chosen] = [score, range];
    });
    return chosen;
  }

  // The text nodes of the page, in one list for each section.
  function sectionsOf(article) {
    const sections = [{ id: "", nodes: [] }];
    const walker = document.createTreeWalker(article);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.matches?.(HEADINGS)) sections.push({ id: node.id, nodes: [] });
      const isText = node.nodeType === Node.TEXT_NODE;
      if (isText && !node.parentElement.closest(NOT_TEXT)) {
        sections.at(-1).nodes.push(node);
      }
    }
    return sections;
  }

  // A match may span several nodes, as in highlighted code. Gives the mark
  // of the best match.
  function markSection(nodes, query) {
    const ranges = matches(nodes.map((node) => node.data).join(""), query);
    const chosen = best(ranges);
    let [offset, bestMark] = [0, undefined];
    for (const node of nodes) {
      const [from, to] = [offset, (offset += node.length)];
      const inside = ranges.filter(([start, end]) => start < to && end > from);
      for (const each of inside.reverse()) {
        const [range, mark] = [new Range(), document.createElement("mark")];
        range.setStart(node, Math.max(each[0], from) - from);
        range.setEnd(node, Math.min(each[1], to) - from);
        range.surroundContents(mark);
        if (each === chosen) bestMark ??= mark;
      }
    }
    return bestMark;
  }

  async function markPage(typed) {
    const query = await siteWords.parse(typed);
    const sections = sectionsOf(document.querySelector(".md-content article"));
    const marks = new Map(
      sections.map(({ id, nodes }) => [id, markSection(nodes, query)]));
    const showMark = () => {
      const mark = marks.get(decodeURIComponent(location.hash.slice(1)));
      const { top, bottom, right } = mark?.getBoundingClientRect() ?? {};
      // The heading stays in view if the words are on the same screen.
      if (top < 0 || bottom > innerHeight * 0.8 || right > innerWidth) {
        mark.scrollIntoView({ block: "center", inline: "nearest" });
      }
    };
    // Another result on this page changes only the fragment.
    document.querySelector(".md-search ol").addEventListener(
      "click", () => setTimeout(showMark, 100));
    // After Back or a reload, the browser restores the reader's own place.
    const [visit] = performance.getEntriesByType("navigation");
    if (visit?.type !== "navigate") return;
    showMark();
    // Pictures above the words move them when they load.
    addEventListener("load", () => setTimeout(showMark));
  }

  const typed = new URLSearchParams(location.search).get("q");
  if (typed?.trim()) markPage(typed);

  return { matches, best };
})();
