// Ranks pages by the index that mkdocs-hooks/search.py writes and describes.
// The formula, BM25, and its numbers are those of the `search` command.
window.siteSearch = (() => {
  const { load, fold, stem } = siteWords;

  const SECTION_SATURATION = 1.2;
  const PAGE_SATURATION = 3;
  const LENGTH_EFFECT = 0.75;
  const IN_HEADING = 3;
  const IN_TITLE_FOR_SECTION = 2;
  const IN_TITLE_FOR_PAGE = 10;
  const PHRASE_FACTOR = 1.5;
  const ALL_TERMS_FACTOR = 1.2;
  const NAMED = 1000;
  const EXACT_FORM = 200;
  // Partial matches follow if fewer pages than this have every word.
  const FEW_PAGES = 5;
  // A partial match needs this share of the best match's score.
  const LEAST_SHARE = 0.4;

  // A query's rarest terms are loaded first, and the others while this lasts.
  const TERM_BYTES = 900_000;
  const FILES_FOR_A_PREFIX = 3;
  const PAGES_AT_ONCE = 12;
  const SECTIONS_CHECKED = 4;
  // After this many rounds of checks, the results so far are shown.
  const ROUNDS_AT_ONCE = 5;
  const PLACES = 5;
  const ANYWHERE = 31;
  const [OTHER_FORM, AS_TYPED] = [1, 2];

  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const byScore = (a, b) => b.score - a.score;
  const scale = (relativeLength) =>
    1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength;

  function runningTotals(counts) {
    let total = 0;
    return [0, ...counts.map((count) => (total += count))];
  }

  // The place of the last item that does not exceed the value, or 0.
  function floor(sorted, value) {
    let [low, high] = [0, sorted.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (sorted[middle] <= value) low = middle;
      else high = middle;
    }
    return low;
  }

  function* decoded(digits) {
    let [value, unit] = [0, 1];
    for (let at = 0; at < digits.length; at++) {
      const code = digits.charCodeAt(at);
      value += (code - (code >= 94 ? 94 : 35)) * unit;
      unit *= 32;
      if (code >= 94) continue;
      yield value;
      [value, unit] = [0, 1];
    }
  }

  // The cheapest lookups that fit into the budget, and always one.
  const affordable = (lookups, budget) =>
    lookups.sort((a, b) => a.bytes - b.bytes)
      .filter((each, at) => (budget -= each.bytes) > 0 || !at);

  class Index {
    constructor(stored) {
      Object.assign(this, stored);
      this.lengths = [...decoded(stored.lengths)];
      this.firstTerms = stored.terms.map(([term]) => term);
      this.pageStarts = runningTotals(stored.sectionsPerPage);
      this.textStarts = runningTotals(stored.sectionsPerText);
      this.size = this.lengths.length;
      this.totalLength = sum(this.lengths);
      this.pageLengths = stored.sectionsPerPage.map((count, page) =>
        sum(this.lengths.slice(...this.pageStarts.slice(page, page + 2))));
    }

    // `offset` is where the term stands in the query's word.
    lookup(whole, isPrefix = false, offset = 0) {
      const term = [...whole].slice(0, this.longestTerm).join("");
      const first = floor(this.firstTerms, term);
      const numbers = [first];
      while (
        isPrefix && numbers.length < FILES_FOR_A_PREFIX &&
        this.firstTerms[first + numbers.length]?.startsWith(term)
      ) numbers.push(first + numbers.length);
      const bytes = sum(numbers.map((number) => this.terms[number][1]));
      return { whole, term, isPrefix, offset, numbers, bytes };
    }

    async postings({ term, isPrefix, numbers }) {
      const found = [];
      const loading = numbers.map((n) => load(`terms/${n}`, this.version));
      for (const [known, digits] of (await Promise.all(loading)).flat()) {
        if (isPrefix ? !known.startsWith(term) : known !== term) continue;
        let section = 0;
        for (const value of decoded(digits)) {
          section += value >>> 10;
          const [count, inHeading] = [value >> 6 & 15, value >> 5 & 1];
          found.push({ section, count, inHeading, places: value & ANYWHERE });
        }
      }
      return found;
    }

    // For each section, in which form it may hold the word, or else 0.
    async mayHold(word, budget) {
      const other = `(?!${siteWords.letter()}).`;
      const pairs =
        word.matchAll(new RegExp(`(?=(${other}.|.${other}))`, "gu"));
      const runs = siteWords.wordsOf(word);
      const lookups = [
        ...runs.map((run) => this.lookup(run, run.length > 2)),
        ...Array.from(pairs, ({ 1: pair, index }) =>
          this.lookup(pair, false, [...word.slice(0, index)].length)),
      ];
      if (!lookups.length) lookups.push(this.lookup(word, true));
      const possible = new Uint8Array(this.size).fill(ANYWHERE);
      await Promise.all(affordable(lookups, budget).map(async (lookup) => {
        const starts = new Uint8Array(this.size);
        const shift = lookup.offset % PLACES;
        for (const { section, places } of await this.postings(lookup)) {
          starts[section] |= (places << PLACES | places) >> shift;
        }
        starts.forEach((places, section) => (possible[section] &= places));
      }));
      const forms = possible.map((places) => places && AS_TYPED);
      if (runs[0] === word) {
        const ofStem = await this.postings(this.lookup(stem(word)));
        for (const { section } of ofStem) forms[section] ||= OTHER_FORM;
      }
      return forms;
    }

    // Adds one term's share to the scores of pages and sections.
    addScores(postings, termWeight, scores) {
      const occurrences = sum(postings.map(({ count }) => count));
      const weight =
        termWeight * Math.log(1 + 4 * this.size / (1 + occurrences));
      const pages = new Map();
      for (const { section, count, inHeading } of postings) {
        const page = floor(this.pageStarts, section);
        const inTitle = inHeading && section === this.pageStarts[page];
        const onPage = pages.get(page) ?? { times: 0, inTitle };
        pages.set(page, onPage);
        onPage.times += count + IN_HEADING * inHeading;
        const length = this.lengths[section] * this.size / this.totalLength;
        const times = count / scale(length) + IN_HEADING * inHeading +
          IN_TITLE_FOR_SECTION * onPage.inTitle;
        scores.sections[section] +=
          weight * times / (times + SECTION_SATURATION);
        scores.termsInSection[section]++;
      }
      const average = this.totalLength / this.pageLengths.length;
      for (const [page, onPage] of pages) {
        const times = onPage.times / scale(this.pageLengths[page] / average) +
          IN_TITLE_FOR_PAGE * onPage.inTitle;
        scores.pages[page] += weight * times / (times + PAGE_SATURATION);
        scores.termsOnPage[page]++;
      }
    }

    async scores(query) {
      const pages = this.pageLengths.length;
      const lookups = affordable(
        [...query.terms.keys()].map((term) => this.lookup(term)), TERM_BYTES);
      const scores = {
        terms: lookups.length,
        pages: new Float32Array(pages),
        termsOnPage: new Uint16Array(pages),
        sections: new Float32Array(this.size),
        termsInSection: new Uint16Array(this.size),
      };
      const all = await Promise.all(lookups.map((each) => this.postings(each)));
      all.forEach((postings, at) => this.addScores(
        postings.filter(({ count }) => count),
        query.terms.get(lookups[at].whole), scores));
      return scores;
    }

    // Every page that has something of the query, with its best sections.
    async candidates(query) {
      const budget = TERM_BYTES / 2 / query.words.length;
      const [scores, names, ...byWord] = await Promise.all([
        this.scores(query),
        this.postings(this.lookup(query.name)),
        ...query.words.map((word) => this.mayHold(word, budget)),
      ]);
      const named = new Map(names.map((each) => [each.section, each.count]));
      return this.sectionsPerPage.flatMap((count, page) => {
        const [start, held] = [this.pageStarts[page], scores.termsOnPage[page]];
        const sections = [];
        for (let number = start; number < start + count; number++) {
          const words = query.words.filter((_, at) => byWord[at][number]);
          let score = scores.sections[number];
          if (scores.termsInSection[number] === scores.terms) {
            score *= ALL_TERMS_FACTOR;
          }
          const isExact =
            query.wantsExactForm && byWord[0][number] === AS_TYPED;
          const name = named.has(number) &&
            NAMED * (named.get(number) + (number === start));
          if (score || words.length || name) {
            const bonus = name + EXACT_FORM * isExact;
            sections.push({ number, words, name, bonus, score: score + bonus });
          }
        }
        const isFull = sections.some(({ name }) => name) || query.words.every(
          (word) => sections.some(({ words }) => words.includes(word)));
        // One pair of letters in common with an unknown word is no match.
        const isPartial = held >= 3 || held * 3 > scores.terms;
        if (!isFull && !isPartial) return [];
        const [best] = sections.sort(byScore);
        const pageScore = scores.pages[page];
        const score = pageScore + best.score;
        const relevance = score - best.bonus;
        return { sections, isFull, isPartial, pageScore, score, relevance };
      }).sort(byScore);
    }

    async result(section, query) {
      const file = floor(this.textStarts, section.number);
      const page = await load(`texts/${file}`, this.version);
      const [id, heading, text] =
        page.sections[section.number - this.textStarts[file]];
      const url = new URL(page.url || "index.html", siteWords.root);
      url.searchParams.set("q", query.typed);
      url.hash = encodeURIComponent(id);
      return { url, title: page.title, trail: page.trail, heading, text };
    }

    // The best section whose text has what the index promised, if any.
    async checked({ sections, pageScore }, query) {
      const likely = sections.filter(({ words, name }) => name || words.length)
        .sort((a, b) => b.name - a.name || b.words.length - a.words.length);
      for (const section of likely.slice(0, SECTIONS_CHECKED)) {
        const result = await this.result(section, query);
        const text = fold(`${result.heading}\n${result.text}`);
        const holds = (word) => text.includes(word) ||
          siteWords.wordsOf(text).some((each) => stem(each) === stem(word));
        if (!section.name && !section.words.every(holds)) continue;
        const isPhrase = !section.name && text.includes(query.phrase);
        const factor = isPhrase ? PHRASE_FACTOR / ALL_TERMS_FACTOR : 1;
        const { bonus } = section;
        const score = pageScore + bonus + (section.score - bonus) * factor;
        return { ...result, score };
      }
    }
  }

  // Gives the pages with every word, and then the partial matches.
  class Results {
    constructor(index, query, candidates) {
      Object.assign(this, { index, query, fullMatches: 0 });
      // A long page has every word of an English sentence just by chance.
      const isFirst = (page) => page.isFull && !query.isEnglishSentence;
      const least = candidates[0]?.relevance * LEAST_SHARE;
      this.first = candidates.filter(isFirst);
      this.rest = candidates.filter(
        (page) => !isFirst(page) && page.score >= least);
    }

    hasFullMatch() {
      return this.fullMatches > 0;
    }

    hasMore() {
      const enough = this.query.isOneWord ? 1 : FEW_PAGES;
      const wantsRest =
        this.fullMatches < enough || this.query.isEnglishSentence;
      return this.first.length > 0 || (wantsRest && this.rest.length > 0);
    }

    async next() {
      const found = [];
      for (let round = 0; round < ROUNDS_AT_ONCE; round++) {
        await Promise.all(this.first.splice(0, PAGES_AT_ONCE).map(
          async (page) => {
            const result = await this.index.checked(page, this.query);
            if (result) found.push(result);
            else if (page.isPartial) this.rest.push({ ...page, isFull: false });
          }));
        if (found.length >= PAGES_AT_ONCE / 2) break;
      }
      this.fullMatches += found.length;
      found.sort((a, b) => byScore(a, b) || (a.url.href < b.url.href ? -1 : 1));
      if (this.first.length || !this.hasMore()) return found;
      return [...found, ...await this.nextOfRest()];
    }

    nextOfRest() {
      const pages = this.rest.sort(byScore).splice(0, PAGES_AT_ONCE);
      this.fullMatches += pages.filter(({ isFull }) => isFull).length;
      return Promise.all(pages.map(async ({ sections, isFull }) => ({
        ...await this.index.result(sections[0], this.query),
        isPartial: !isFull,
      })));
    }
  }

  let index;

  async function find(typed) {
    const [query, stored] =
      await Promise.all([siteWords.parse(typed), load("index", Date.now())]);
    index ??= new Index(stored);
    const canMatch = index.size && query.words.length;
    const candidates = canMatch ? await index.candidates(query) : [];
    return new Results(index, query, candidates);
  }

  return { find };
})();
