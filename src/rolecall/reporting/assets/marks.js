// Builds elements, and marks quotes and search words in a text.
// Every text goes onto the page as a text node, never as markup.

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.flat().filter(Boolean));
  return element;
}

function literalPattern(text, flags) {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), flags);
}

function spansOf(text, pattern, className) {
  return [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
    className,
  }));
}

// Each place where a quote stands. "able to" is not in "unable to", unless it is nowhere else.
function quoteSpans(text, quote) {
  const spans = quote ? spansOf(text, literalPattern(quote, "g"), "quote") : [];
  const inWord = (at) => at > 0 && /^[\p{LC}\d]{2}$/u.test(text.slice(at - 1, at + 1));
  const whole = spans.filter(({ start, end }) => !inWord(start) && !inWord(end));
  return whole.length ? whole : spans.slice(0, 1);
}

// The nodes of `text`, with a <mark> for each stretch that spans cover. They may overlap.
function marked(text, spans) {
  const changes = spans
    .flatMap(({ start, end, className }) => [
      [start, className, 1],
      [end, className, -1],
    ])
    .sort((a, b) => a[0] - b[0]);
  const depths = {};
  const nodes = document.createDocumentFragment();
  let [from, classes] = [0, ""];
  const add = (to) => {
    const part = text.slice(from, to);
    if (part) nodes.append(classes ? make("mark", classes, part) : part);
  };
  changes.forEach(([at, className, step], n) => {
    depths[className] = (depths[className] ?? 0) + step;
    const next = Object.keys(depths).filter((name) => depths[name]).join(" ");
    if (changes[n + 1]?.[0] === at || next === classes) return;
    add(at);
    [from, classes] = [at, next];
  });
  add(text.length);
  return nodes;
}

// A reply with its lapses' quotes marked. An omission's quote is what the reply lacks.
function withQuotes(text, lapses, moreSpans = []) {
  const said = lapses.filter((lapse) => !lapse.omission);
  return marked(text, [...said.flatMap(({ quote }) => quoteSpans(text, quote)), ...moreSpans]);
}
