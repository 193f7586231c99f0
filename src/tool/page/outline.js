// Just enough of C++ to colour it and to find where its functions begin and end. A dump knows only
// lines, and a mistake here can only misplace a total.
const tokenPattern = new RegExp([
  /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))/,
  /(?<literal>R"(?<fence>[^\s(]{0,16})\([^]*?\)\k<fence>"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\.?\d(?:[eE][+-]|[\w.'])*)/,
  /(?<word>[\p{L}_][\p{L}\d_]*)/u,
  /(?<space>\s+)/,
  /->|::|[^]/,
].map(part => part.source).join("|"), "gu");
const controlWords = /^(SH_[A-Z_]+|if|else|for|while|do|switch|case|break|continue|return|catch|constexpr|requires|discard)$/;
const wordsAfterParameters = /^(const|noexcept|mutable|override|final|try|&)$/;

function tokensOf(text) {
  let line = 1;
  return Array.from(text.matchAll(tokenPattern), ({ 0: token, groups }) => {
    const kind = ["comment", "literal", "word", "space"].find(name => groups[name] !== undefined);
    const start = line;
    line += token.split("\n").length - 1;
    return { text: token, kind, line: start };
  });
}

/** Each function and lambda with a body, as {name, first, last}. */
function functionsIn(allTokens) {
  const tokens = allTokens.filter(token => token.kind !== "space" && token.kind !== "comment");
  const functions = [], open = [];
  // The function whose body a brace would now begin, and the variable that is being initialized.
  let head = null, variable = null;

  function headOf({ at, closedLambda }) {
    const before = tokens[at - 1];
    if (closedLambda) return closedLambda;
    const operator = tokens.slice(Math.max(0, at - 3), at).findIndex(token => token.text === "operator");
    if (operator >= 0) return { name: "operator", first: before.line };
    return before?.kind === "word" && !controlWords.test(before.text) ? { name: before.text, first: before.line } : null;
  }

  tokens.forEach(({ text, kind, line }, at) => {
    const before = tokens[at - 1];
    if (text === "(" || text === "[") {
      open.push({ at, outer: head, closedLambda: before?.text === "]" ? head : null });
      head = null;
    } else if (text === ")") {
      const bracket = open.pop() ?? { at };
      head = bracket.outer?.isInTail ? bracket.outer : headOf(bracket);
    } else if (text === "]") {
      const beforeBracket = tokens[(open.pop()?.at ?? 0) - 1];
      const isSubscript = /^[\])]$/.test(beforeBracket?.text) || (beforeBracket?.kind === "word" && beforeBracket.text !== "return");
      head = isSubscript ? null : { name: variable ?? "lambda", first: line };
    } else if (text === "{") {
      // In `Light() : colour{1} {`, the first brace is a member's.
      const isMember = head?.hasInitializers && before.kind === "word";
      open.push(isMember ? { at, outer: head } : { at, body: head });
      head = variable = null;
    } else if (text === "}") {
      const { body, outer } = open.pop() ?? {};
      if (body) functions.push({ name: body.name, first: body.first, last: line });
      head = outer ?? null;
    } else if (text === ";") {
      head = variable = null;
    } else if (text === "=" && before?.kind === "word") {
      [head, variable] = [null, before.text];
    } else if (head && (text === "->" || text === ":")) {
      Object.assign(head, { isInTail: true, hasInitializers: text === ":" });
    } else if (!wordsAfterParameters.test(text) && !(head?.isInTail && (kind === "word" || /^(::|[<>,*])$/.test(text)))) {
      head = null;
    }
  });
  return functions;
}

/** Adds coloured text to `lines`, which has an element for each line. */
function addCode(lines, tokens) {
  for (const { text, kind, line } of tokens) {
    const className = kind === "word" ? controlWords.test(text) && "keyword" : kind !== "space" && kind;
    text.split("\n").forEach((part, offset) => {
      if (part === "") return;
      const element = lines[line - 1 + offset];
      className ? add(element, "span", { className, textContent: part }) : element.append(part);
    });
  }
}
