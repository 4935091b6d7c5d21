// Loads the search's files, and splits a query as the pages were split.
// The patterns come from mkdocs-hooks/search_words.py.
window.siteWords = (() => {
  const root = new URL(".", document.currentScript.src);
  const files = new Map();
  const arrived = new Map();
  window.searchFileLoaded = (name, value) => arrived.set(name, value);

  function load(name, version) {
    if (!files.has(name)) {
      const script = document.createElement("script");
      script.charset = "utf-8";
      script.src = new URL(`search/${name}.js?${version}`, root);
      files.set(name, new Promise((resolve, reject) => {
        script.onload = () => resolve(arrived.get(name));
        script.onerror = () => {
          files.delete(name);
          reject(new Error(`Cannot load ${script.src}`));
        };
      }));
      document.head.append(script);
    }
    return files.get(name);
  }

  let rules;
  const compiled = (pairs) =>
    pairs.map(([pattern, value]) => [new RegExp(pattern, "gu"), value]);
  const all = (pattern, text) =>
    Array.from(text.matchAll(new RegExp(pattern, "gu")), (m) => m[1] ?? m[0]);
  const replaced = (text, pairs) =>
    pairs.reduce((now, [pattern, value]) => now.replace(pattern, value), text);

  const lowered = (text) => text.normalize("NFKC").toLowerCase();
  const fold = (text) => replaced(lowered(text), rules.spellings);
  const stem = (word) => replaced(word, rules.endings);
  const wordsOf = (text) => all(`${rules.letter}+`, text);
  const withoutFiller = (text) =>
    text.replace(new RegExp(rules.filler, "gu"), " ");

  // The folded text, and for each of its characters the range in `text`.
  function foldWithPlaces(text) {
    let [folded, places] = ["", []];
    for (const { 0: letter, index } of text.matchAll(/[^][\p{M}ﾞﾟ]*/gu)) {
      folded += lowered(letter);
      while (places.length < folded.length) {
        places.push([index, index + letter.length]);
      }
    }
    for (const [pattern, value] of rules.spellings) {
      const pieces = [];
      let done = 0;
      folded = folded.replace(pattern, (old, at) => {
        const range = [places[at][0], places[at + old.length - 1][1]];
        pieces.push(places.slice(done, at), [...value].map(() => range));
        done = at + old.length;
        return value;
      });
      if (done) places = [...pieces, places.slice(done)].flat();
    }
    return { folded, places };
  }

  function weightedTerms(folded) {
    const terms = new Map();
    const stems = wordsOf(folded).map(stem);
    const pairs = all(rules.pair, folded);
    for (const term of [...stems, ...pairs, ...all(rules.single, folded)]) {
      const [, weight] =
        rules.termWeights.find(([pattern]) => term.search(pattern) >= 0);
      terms.set(term, weight);
    }
    for (const word of all(rules.loanword, folded)) {
      for (const pair of all(rules.pair, word)) {
        terms.set(pair, rules.loanwordWeight / (word.length - 1));
      }
    }
    return terms;
  }

  // The counterpart of the `search` command's class of the same name.
  class Query {
    constructor(typed) {
      const typedWords = typed.split(/\s+/).map(fold).filter(Boolean);
      const subject = typedWords.filter((w) => withoutFiller(w) !== " ");
      const folded = typedWords.join(" ");
      this.typed = typed.trim();
      this.phrase = fold(this.typed);
      this.name = "=" + this.phrase.replaceAll(" ", "");
      this.isEnglishSentence =
        subject.length > 0 && subject.length < typedWords.length;
      this.words = [...new Set(subject.length ? subject : typedWords)]
        .map((w) => (this.isEnglishSentence && w.replace(/\?+$/, "")) || w);
      this.terms = weightedTerms(withoutFiller(folded));
      if (!this.terms.size) this.terms = weightedTerms(folded);
      const runs = folded.match(/[a-z0-9]+|[ァ-ヺー]+|\p{sc=Han}+/gu) ?? [];
      this.isOneWord = this.words.length === 1 &&
        (runs.length < 2 || /^[ -~]*$/.test(folded));
      this.wantsExactForm = /^[a-z]*[a-rt-z]$/.test(this.phrase);
    }
  }

  async function parse(typed) {
    const stored = await load("rules", Date.now());
    rules ??= {
      ...stored,
      spellings: compiled(stored.spellings),
      endings: compiled(stored.endings),
      termWeights: compiled(stored.termWeights),
    };
    return new Query(typed);
  }

  return {
    root, load, parse, fold, foldWithPlaces, stem, wordsOf, withoutFiller,
    letter: () => rules.letter,
  };
})();
