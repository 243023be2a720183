/** Redcode's words, and a tokenizer for colouring. The server's assembler says what is valid. */

export const OPCODES = {
  dat: "kill the process that runs it",
  mov: "copy A to B",
  add: "add A to B",
  sub: "subtract A from B",
  mul: "multiply B by A",
  div: "divide B by A; die on zero",
  mod: "B modulo A; die on zero",
  jmp: "jump to A",
  jmz: "jump to A if B is zero",
  jmn: "jump to A unless B is zero",
  djn: "decrement B, then jump to A unless it is zero",
  spl: "start a new process at A",
  cmp: "skip the next if A equals B",
  seq: "skip the next if A equals B",
  sne: "skip the next unless A equals B",
  slt: "skip the next if A is less than B",
  ldp: "load P-space cell A into B",
  stp: "store A in P-space cell B",
  nop: "do nothing",
};

export const MODIFIERS = {
  a: "A-field to A-field",
  b: "B-field to B-field",
  ab: "A-field to B-field",
  ba: "B-field to A-field",
  f: "both fields",
  x: "both fields, crossed",
  i: "the whole instruction",
};

export const DIRECTIVES = {
  org: "where to start",
  end: "end of the source",
  equ: "name a piece of text",
  for: "repeat up to rof",
  rof: "end of a for",
  pin: "share P-space",
};

export const CONSTANTS = [
  "CORESIZE",
  "MAXCYCLES",
  "MAXLENGTH",
  "MAXPROCESSES",
  "MINDISTANCE",
  "PSPACESIZE",
  "READLIMIT",
  "WRITELIMIT",
  "ROUNDS",
  "WARRIORS",
  "CURLINE",
  "VERSION",
];

export type Kind =
  "opcode" | "modifier" | "directive" | "mode" | "number" | "label" | "header" | "comment";

/** Text of no kind is space or punctuation. */
export interface Token {
  kind?: Kind;
  text: string;
}

const PIECE = /;.*|\.?\w+|\s+|./gsu;
const HEADER = /^;\s*(redcode|name|author|strategy|assert|version|date)\b/i;
const MODES = "#$@*<>{}";
// The rest of a longer line stays plain.
const MOST_TOKENS = 200;

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** The texts of the tokens add up to the line. */
export function tokenize(line: string): Token[] {
  const tokens: Token[] = [];
  // Only at the start of an operand are `*`, `<` and `>` modes.
  let operandStarts = false;
  for (const { 0: text, index } of line.matchAll(PIECE)) {
    if (tokens.length === MOST_TOKENS) return [...tokens, { text: line.slice(index) }];
    const kind: Kind | undefined = operandStarts && MODES.includes(text) ? "mode" : kindOf(text);
    if (text.trim()) operandStarts = kind === "opcode" || kind === "modifier" || text === ",";
    tokens.push({ kind, text });
  }
  return tokens;
}

function kindOf(text: string): Kind | undefined {
  if (text.startsWith(";")) return HEADER.test(text) ? "header" : "comment";
  const word = text.toLowerCase();
  if (word.startsWith(".")) return Object.hasOwn(MODIFIERS, word.slice(1)) ? "modifier" : undefined;
  if (Object.hasOwn(OPCODES, word)) return "opcode";
  if (Object.hasOwn(DIRECTIVES, word)) return "directive";
  if (/^\d/.test(text) || CONSTANTS.includes(text)) return "number";
  return /^\w/.test(text) ? "label" : undefined;
}
