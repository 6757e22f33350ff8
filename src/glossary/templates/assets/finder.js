// Which entries answer a query: a name, then the start of one or one with a typo, then a name that
// the query quotes, then what Pagefind finds.

// They carry no subject, and in a large glossary each would be a long download.
const FILLER = new Set(`a about am an and any are as at be been but by can could did do does doesn
  don for from get got had has have how i if in into is isn it its me mean meaning means my not of
  on or our s should so t than that the their them then there these they this to us was we what
  whats when where which who why will with would you your define definition explain`.split(/\s+/));
const MAX_WORDS = 12;
const FIRST_LETTERS = 3;
const MAX_BEGUN = 4;
const MAX_QUOTED = 2;
// Scripts that put no space between words. search/index.py indexes them in the same pairs.
const UNSPACED = /[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+/gu;

// The key, the ends and the hash are those of search/names.py.
const keyOf = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}+#]/gu, "");
const hashOf = (text) => [...text].reduce((sum, c) => (sum * 31 + c.codePointAt(0)) % 1000003, 0);
const firstLetters = (key) => [...key].slice(0, FIRST_LETTERS).join("");

// The ends under which a key that is one letter shorter or longer may be listed.
function endsOf(key) {
  const letters = [...key];
  return [letters.length - 2, letters.length].map((length) => Math.floor(length / 2))
    .flatMap((size) => [letters.slice(0, size), letters.slice(letters.length - size)])
    .map((end) => end.join(""));
}

// One letter is added, dropped or changed, or two neighbours are swapped.
function isOneTypo(typed, key) {
  const [a, b] = [[...typed], [...key]];
  while (a.length && a[0] === b[0]) { a.shift(); b.shift(); }
  while (a.length && a.at(-1) === b.at(-1)) { a.pop(); b.pop(); }
  const swapped = a.length === 2 && b.length === 2 && a[0] === b[1] && a[1] === b[0];
  return swapped || Math.max(a.length, b.length) === 1;
}

function wordsOf(query) {
  const paired = query.normalize("NFKC").toLowerCase().replace(UNSPACED, (run) => {
    const pairs = [...run].slice(1).map((letter, at) => run[at] + letter);
    return ` ${pairs.join(" ") || run} `;
  });
  const words = paired.match(/[\p{L}\p{N}\p{M}_]+/gu) ?? [];
  const telling = words.filter((word) => !FILLER.has(word));
  return [...new Set(telling.length ? telling : words)].slice(0, MAX_WORDS);
}

// The start of a pasted traceback's last message. The rest is mostly paths, code and stock advice.
function errorIn(query) {
  const last = [...query.matchAll(/\b\w{0,60}(?:Error|Exception): /g)].at(-1);
  return last && query.slice(last.index).replace(/https?:\S+/g, "").split(/\s+/, MAX_WORDS).join(" ");
}

const hit = (slug, title, definition) =>
  ({ slug, title, definition, page: slug.split("/").map(encodeURIComponent).join("/") });

const distinct = (hits) => hits.filter((one, at) => hits.findIndex(({ slug }) => slug === one.slug) === at);

// An entry need not hold every word. It scores for each, and more where two stand together.
function ranked(lists) {
  const pages = new Map();
  lists.forEach((results, at) => {
    for (const result of results) {
      const page = pages.get(result.id) ?? { data: result.data, score: 0, places: [] };
      const before = new Set(page.places[at - 1]);
      page.score += result.score * (result.words.some((place) => before.has(place - 1)) ? 2 : 1);
      page.places[at] = result.words;
      pages.set(result.id, page);
    }
  });
  return [...pages.values()].sort((a, b) => b.score - a.score);
}

// A browser remembers a module that failed to load, so each `attempt` asks for another address.
export function finder(top, shards, attempt = 0) {
  const folder = new URL("pagefind/", top);
  const fetched = new Map();
  let loading;

  const pagefind = () => (loading ??= import(new URL(`pagefind.js?${attempt}`, folder))
    .then(async (it) => {
      // The title and the definition are in the text too, with weights of their own.
      const ranking = { termSimilarity: 5, metaWeights: { title: 0, definition: 0 } };
      // Its worker is a second copy of the same script.
      await it.options({ basePath: folder.pathname, noWorker: true, ranking });
      await it.init();
      return it;
    }));

  function shard(table, text) {
    const name = `${table}-${hashOf(text) % shards}.json`;
    if (!fetched.has(name)) fetched.set(name, fetch(new URL(name, folder)).then((r) => r.json()));
    return fetched.get(name);
  }

  async function named(text) {
    const key = keyOf(text);
    const table = await shard("names", key);
    return (Object.hasOwn(table, key) ? table[key] : [])
      .filter(([, name]) => key || name === text)
      .sort((a, b) => (b[1] === text) - (a[1] === text))
      .map(([slug, name, term, definition]) =>
        hit(slug, name === term ? term : `${term} (${name})`, definition));
  }

  async function near(text) {
    const key = keyOf(text);
    if (key.length < 2) return [];
    const lists = await Promise.all(endsOf(key).map((end) => shard("near", end)));
    // The likeliest typos first: a swap, then a dropped letter.
    const sorted = (word) => [...word].sort().join("");
    const odds = (other) => other.length + 2 * (sorted(other) === sorted(key));
    return [...new Set(lists.flat())].filter((other) => isOneTypo(key, other))
      .sort((a, b) => odds(b) - odds(a));
  }

  // The names that begin with `text`, the shortest first.
  async function begun(text) {
    const key = keyOf(text);
    if ([...key].length < FIRST_LETTERS) return [];
    const listed = await shard("near", firstLetters(key));
    const longer = listed.filter((other) => other !== key && other.startsWith(key)).sort((a, b) => a.length - b.length);
    // The list also has single words of names, which lead nowhere.
    const hits = (await Promise.all(longer.slice(0, 2 * MAX_BEGUN).map(named))).flat();
    // A term before another's alias: "pinned" means "Pinned memory", and not its "pinned pool".
    const rest = ({ title }) => (keyOf(title).startsWith(key) ? title.length : Infinity);
    hits.sort((a, b) => rest(a) - rest(b) || 0);
    return hits.filter(({ title }) => !text.startsWith("__") || title.includes("__")).slice(0, MAX_BEGUN);
  }

  // The names that stand in `query` word for word, as an error's does in a pasted log.
  async function quoted(query, fewestSpaces = 0) {
    const text = query.normalize("NFKC").toLowerCase();
    const matches = [...text.matchAll(/[\p{L}\p{N}+#]+/gu)];
    const words = matches.map(([word]) => word);
    // A short question is served better by all of its words than by two of them.
    const fewest = words.length > MAX_WORDS ? 2 : 3;
    if (words.length <= fewest) return [];
    const starts = words.map((_, at) => firstLetters(words.slice(at, at + FIRST_LETTERS).join("")));
    const lists = await Promise.all([...new Set(starts)].map((start) => shard("near", start)));
    const keys = new Set([...new Set(lists)].flat());

    const found = [];
    for (let first = 0; first < words.length; first++) {
      const end = Math.min(first + MAX_WORDS, words.length);
      for (let last = first + fewest - 1; last < end; last++) {
        const key = words.slice(first, last + 1).join("");
        if (!keys.has(key)) continue;
        // A long name is less likely to be there by chance. Its spaces count too, so that the
        // words of a message outweigh an identifier in the traceback.
        const spaces = text.slice(matches[first].index, matches[last].index).match(/\s+/g) ?? [];
        if (spaces.length >= fewestSpaces) found.push({ key, first, weight: last - first + spaces.length });
      }
    }
    // Of two that weigh the same, the later: a traceback ends with its error.
    found.sort((a, b) => b.weight - a.weight || b.first - a.first);
    // The lists also have single words of names, which lead nowhere.
    const best = [...new Set(found.map(({ key }) => key))].slice(0, 4 * MAX_QUOTED);
    return distinct((await Promise.all(best.map(named))).flat()).slice(0, MAX_QUOTED);
  }

  // Outside the error itself, only a phrase of three words is unlikely to be there by chance.
  async function quotedWith(query, error) {
    if (!error) return quoted(query);
    return (await Promise.all([quoted(query, 2), quoted(error)])).flat();
  }

  // Pagefind answers an unknown word with any word that it begins with: "x" for "xyzzy".
  async function lookUp(word) {
    const engine = await pagefind();
    const { results } = await engine.search(word);
    if (!results.length || (await engine.search(`"${word}"`)).results.length) {
      return { results, whole: results.length > 0 };
    }
    const { content } = await results[0].data();
    return { results: content.toLowerCase().includes(word) ? results : [], whole: false };
  }

  async function corrected(word) {
    const found = await lookUp(word);
    if (found.results.length || word.length < 4) return found;
    for (const other of (await near(word)).slice(0, 3)) {
      const { results } = await lookUp(other);
      if (results.length) return { results, whole: false };
    }
    return found;
  }

  async function firstOf(texts, find) {
    for (const text of new Set(texts)) {
      const hits = await find(text);
      if (hits.length) return hits;
    }
    return [];
  }

  const forms = (query) => [query, wordsOf(query).join(" ")];
  const exact = (query) => firstOf(forms(query), named);
  const misspelled = (query) => firstOf(forms(query), async (text) =>
    (await Promise.all((await near(text)).slice(0, 8).map(named))).flat());

  // What the names alone answer. It can be shown while Pagefind looks up each word.
  async function early(query) {
    const [names, error] = [await exact(query), errorIn(query)];
    return names.length || !error ? names : quotedWith(query, error);
  }

  // The best `count` entries, and how many there are.
  async function search(query, count) {
    const error = errorIn(query);
    const words = wordsOf(error ?? query).map((word) => word.replace(/^__(?=.)/, "uu")); // as the index has them
    const [names, ...found] = await Promise.all([exact(query), ...words.map(corrected)]);
    const [typos, completions, inQuery] = names.length
      ? [[], [], []] : await Promise.all([misspelled(query), begun(query), quotedWith(query, error)]);
    const pages = ranked(found.map((each) => each.results));
    const best = await Promise.all(pages.slice(0, count).map((page) => page.data()));
    const inText = best.map(({ raw_url: url, meta }) =>
      hit(decodeURIComponent(url.slice(1, -".html".length)), meta.title, meta.definition));
    // Whoever types "pinned" means "Pinned memory" before "Pinned memory pool".
    const typed = `${query.trim().toLowerCase()} `;
    const rest = ({ title }) => (title.toLowerCase().startsWith(typed) ? title.length : Infinity);
    inText.sort((a, b) => rest(a) - rest(b) || 0);
    // A short word that the text has, like "copy", is no typo for a name like "CuPy". Its stem is
    // not enough: "CUPI" is a typo for CUPTI.
    const isWord = words.length === 1 && query.length < 7 && found[0].whole
      && best[0].content.toLowerCase().includes(words[0]);
    // A name with its last letter still to come is both, and the likeliest of all.
    const nearlyTyped = completions.filter(({ slug }) => !isWord && typos.some((typo) => typo.slug === slug));
    const unfinished = typos.length && !isWord ? [...nearlyTyped, typos[0], ...completions] : completions;
    const hits = distinct([...names, ...unfinished, ...inText.splice(0, isWord ? 2 : 0), ...typos, ...inQuery, ...inText]);
    return { hits: hits.slice(0, count), total: Math.max(pages.length, hits.length) };
  }

  return { named, early, search };
}
