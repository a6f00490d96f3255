"use strict";
// Elements and highlighted code. Text from the trace only ever becomes text nodes.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const TOKENS = {
  comment: /\/\/.*/,
  op: /"\w+\.[\w.]+"(?=\()|(?<![#!@])\b[a-z_]\w*\.[a-z_][\w.]*/,
  literal: /"(?:[^"\\\n]|\\.)*"|\b(?:true|false|none)\b|-?\b(?:0x[\dA-Fa-f]+|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)\b/,
  value: /%[\w$.#-]+/,
  variable: /\$\w+/,
  type: /\b(?:tensor|memref|vector|complex)<(?:[^<>]|<[^<>]*>)*>|\b(?:[su]?i\d+|b?f\d+\w*|index)\b/,
  keyword: /=>|\b(?:rule|benefit|approximate|asserting|where|let|for|in|if|then|else|and|or|not|is|with|region|const)\b/,
};
const KINDS = Object.keys(TOKENS);
const TOKEN = new RegExp(KINDS.map((kind) => `(${TOKENS[kind].source})`).join("|"), "g");

/** MLIR or a rule, as a list of nodes. */
function highlighted(text) {
  const nodes = [];
  let done = 0;
  for (const found of text.matchAll(TOKEN)) {
    const kind = KINDS[found.indexOf(found[0], 1) - 1];
    nodes.push(text.slice(done, found.index), element("span", kind, found[0]));
    done = found.index + found[0].length;
  }
  return [...nodes, text.slice(done)];
}
