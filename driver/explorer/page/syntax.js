// Splits lines of MIR, assembly and C into coloured words. A word that stands for values has their
// ids in `data-value`, and a line has `data-lines`, `data-values` and `data-key`: see selection.js.

const VALUE_NAME = /%[\w.]+/g;
const MIR_WORDS =
  /(?:align|alias|base \w+) \d+|"(?:\\.|[^"\\])*"|[%$@][\w.$]+|[a-z][\w.]*:?|-?\d[\w.]*/gi;
const ASSEMBLY_WORDS = /#.*|%\w+|\$-?\w+|[a-z_.][\w.$]*:?/gi;
const C_WORDS = /\/\/.*|\/\*.*?(?:\*\/|$)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|%?\w+/g;
const C_KEYWORDS = new Set(`break case char const continue default do double else enum extern float
  for goto if inline int long register restrict return short signed sizeof static struct switch
  typedef union unsigned void volatile while`.split(/\s+/));

/**
 * @param {string} text @param {RegExp} words
 * @param {(word: string, offset: number) => Node | null} dress Null leaves a word plain.
 */
function colour(text, words, dress) {
  /** @type {Child[]} */
  const parts = [];
  let done = 0;
  for (const { 0: word, index = 0 } of text.matchAll(words)) {
    const dressed = dress(word, index);
    if (!dressed) continue;
    if (index > done) parts.push(text.slice(done, index));
    parts.push(dressed);
    done = index + word.length;
  }
  return [...parts, text.slice(done)];
}

/**
 * NaN if the word only looks like a value.
 * @param {Row} row @param {string} name
 */
function valueId(row, name) {
  return row.names?.[name] ?? Number(name.slice(1));
}

/** @param {Row} row */
function valuesOf(row) {
  const names = row.text.replace(/"(?:\\.|[^"\\])*"/g, "").match(VALUE_NAME) ?? [];
  return names.map(name => valueId(row, name)).filter(Number.isInteger);
}

/** @param {string} word @param {number[] | undefined} values @param {string} className */
function valueWord(word, values, className = "value") {
  return html("span", { class: className, "data-value": values?.join(" ") }, word);
}

/**
 * The attributes by which a selection finds what comes from a row.
 * @param {Row | undefined} row
 */
function linksOf(row) {
  return {
    "data-lines": row?.lines.join(" "),
    "data-values": row && valuesOf(row).join(" "),
    "data-key": row?.key,
  };
}

/**
 * For figures, which have no room for indentation and for attributes.
 * @param {Row} row
 */
function abridged(row) {
  return { ...row, text: row.text.trim().replace(/ (align|alias|base \w+|stage|cycle) \d+/g, "") };
}

/** @param {Row} row */
function mirWords(row) {
  if (row.block) return [span("label", row.text)];
  const opcodeAt = row.text.match(/^(?:[^"]*? = |\s*)/)?.[0].length;
  return colour(row.text, MIR_WORDS, (word, offset) => {
    const id = word[0] === "%" ? valueId(row, word) : NaN;
    if (word[0] === "%") return valueWord(word, Number.isInteger(id) ? [id] : undefined);
    if (offset === opcodeAt) return span("opcode", word);
    if (/^\w+ /.test(word)) return span("aside", word);
    if (word[0] === "$" || word.endsWith(":")) return span("place", word);
    return /^[-\d"@]/.test(word) ? span("constant", word) : null;
  });
}

/**
 * "%eax" and "%al" are parts of "rax".
 * @param {string} word
 */
function wholeRegister(word) {
  return word.slice(1)
    .replace(/^(r\d+)[bwd]$/, "$1")
    .replace(/^e?([a-d])[xlh]$/, "r$1x")
    .replace(/^e?([sd]i|[sb]p)l?$/, "r$1");
}

/** @param {string} text @param {Row | undefined} origin */
function assemblyWords(text, origin) {
  const operands = origin ? [...origin.text.matchAll(/(\w+):(%[\w.]+)/g)] : [];
  const opcodeAt = text.search(/\S/);
  return colour(text, ASSEMBLY_WORDS, (word, offset) => {
    if (word[0] === "#") return span("comment", word);
    if (word[0] === "$") return span("constant", word);
    if (offset === opcodeAt) return span(word.endsWith(":") ? "label" : "opcode", word);
    if (word[0] !== "%") return null;
    const held = operands.filter(operand => operand[1] === wholeRegister(word));
    return valueWord(word, origin && held.map(operand => valueId(origin, operand[2])), "place");
  });
}

/**
 * Whether a line of C ends inside a comment.
 * @param {string} text @param {boolean} startsInComment
 */
function endsInComment(text, startsInComment) {
  const last = `${startsInComment ? "/* " : ""}${text}`.match(C_WORDS)?.at(-1) ?? "";
  return last.startsWith("/*") && !last.endsWith("*/");
}

/**
 * @param {string} text @param {Map<string, number[]>} variables The values of each name.
 * @param {boolean} startsInComment
 * @returns {Child[]}
 */
function sourceWords(text, variables, startsInComment) {
  if (startsInComment) {
    const end = text.includes("*/") ? text.indexOf("*/") + 2 : text.length;
    return [span("comment", text.slice(0, end)), ...sourceWords(text.slice(end), variables, false)];
  }
  return colour(text, C_WORDS, word => {
    const name = word.replace("%", "");
    if (variables.has(name)) return html("span", { "class": "value", "data-variable": name }, word);
    if (word[0] === "/") return span("comment", word);
    if (/^[\d"']/.test(word)) return span("constant", word);
    return C_KEYWORDS.has(word) ? span("opcode", word) : null;
  });
}
