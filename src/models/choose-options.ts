import { at } from "../core/at.ts";
import { grouped } from "../core/grouped.ts";
import { type Choice, endsInSign, jsonSpellings, NO_OPTION, type Rough, type Wanted } from "../core/model.ts";

/** What follows an option in a list that goes on, the first being the one that is written; and in one that ends. */
export const MORE_MARKS: readonly string[] = [";", ","];
export const STOP_MARKS: readonly string[] = ["\n", "\n\n", "."];

/** What constrained choice needs of a model that has been given a prompt. */
export interface Decoder<Token> {
  /** An option's tokens, as it is written after a space. */
  tokenize(option: string): Promise<Token[]>;
  /** Tokens that end an option and go on to another. The first is the one that is written. */
  readonly more: readonly Token[];
  /** Tokens that end the answer. */
  readonly stop: readonly Token[];
  /** Called once, with the most tokens that the answer can take. */
  begin(answerTokens: number): Promise<void>;
  /** Numbers in proportion to each allowed token's probability of following `answer`. */
  odds(answer: readonly Token[], allowed: readonly Token[]): Promise<number[]>;
}

interface Spelling<Token> {
  readonly option: string;
  readonly tokens: readonly Token[];
  /** The mark after the option, where the tokens hold that too. */
  readonly mark?: string;
}

/** Spellings that begin with the same `depth` tokens, and the probability of those tokens. */
interface Branch<Token> {
  readonly spellings: readonly Spelling<Token>[];
  readonly depth: number;
  readonly probability: number;
}

/** A rough choice asks no further into a branch with less probability than this. */
const SLIGHT = 0.02;

/**
 * An option's probability is that of spelling it when the model may only spell options. The model is asked where
 * spellings part and nowhere else, so the probabilities sum to 1 and an option's length costs it nothing.
 */
export async function chooseOptions<Token>(
  decoder: Decoder<Token>,
  options: readonly string[],
  { min, max, groups, rough, json }: Wanted,
): Promise<Choice[]> {
  const listing = min !== max;
  const spellings: Spelling<Token>[] = [];
  for (const option of min === 0 ? [...options, NO_OPTION] : options)
    for (const spelt of json ? jsonSpellings(option) : [option])
      spellings.push({ option, tokens: await decoder.tokenize(spelt) });
  const lengths = spellings.map(({ tokens }) => tokens.length + 1).sort((a, b) => b - a);
  await decoder.begin(lengths.slice(0, listing ? max : 1).reduce((sum, length) => sum + length, 0));
  if (listing) spellings.push(...(await fusedSpellings(decoder, spellings)));

  const first = new Map<string, number>();
  const groupsOf = new Map(options.map((option, i) => [option, groups?.[i] ?? []]));
  const found = new Map<string, number>();
  const matters = ({ option }: Spelling<Token>): boolean =>
    groups === undefined || (groupsOf.get(option) ?? []).some((group) => (found.get(group) ?? 0) < 2);
  const weighed = rough
    ? await weighRoughly(decoder, spellings, options, rough)
    : mostProbableFirst(decoder, [], spellings, matters);
  for await (const [{ option }, probability] of weighed) {
    first.set(option, (first.get(option) ?? 0) + probability);
    const own = groupsOf.get(option) ?? [];
    for (const group of own) found.set(group, (found.get(group) ?? 0) + (own.length > 1 ? 1 : 2));
  }
  const likeliest = [...first].sort(([, a], [, b]) => b - a).map(([option]) => option);
  const ranked = likeliest.filter((option) => groupsOf.has(option));
  let chosen: string[];
  if (!listing) chosen = ranked.slice(0, max);
  else if (likeliest[0] !== ranked[0]) chosen = [];
  else chosen = await continueList(decoder, spellings, ranked, { min, max });

  return [...new Set([...chosen, ...ranked, ...options])].map((option, index) => ({
    option,
    probability: first.get(option),
    chosen: index < chosen.length,
  }));
}

/** The spellings in which the mark after an option is one token with its last sign, as ");" is in most vocabularies. */
async function fusedSpellings<Token>(
  decoder: Decoder<Token>,
  plain: readonly Spelling<Token>[],
): Promise<Spelling<Token>[]> {
  const taken = new Set(plain.map(({ tokens }) => String(tokens)));
  const fused: Spelling<Token>[] = [];
  for (const { option, tokens: own } of plain.filter(({ option }) => endsInSign(option))) {
    for (const mark of [...MORE_MARKS, ...STOP_MARKS]) {
      const tokens = await decoder.tokenize(option + mark);
      if (own.every((token, i) => tokens[i] === token) || taken.has(String(tokens))) continue;
      taken.add(String(tokens));
      fused.push({ option, tokens, mark });
    }
  }
  return fused;
}

/** After each option the model stops or goes on, whichever is likelier, to the likeliest option that is left. */
async function continueList<Token>(
  decoder: Decoder<Token>,
  spellings: readonly Spelling<Token>[],
  ranked: readonly string[],
  { min, max }: Wanted,
): Promise<string[]> {
  const spellingsOf = grouped(spellings, ({ option }) => option);
  const chosen = [at(ranked, 0)];
  const answer: Token[] = [];
  while (chosen.length < Math.min(max, ranked.length)) {
    const last = spellingsOf.get(at(chosen, chosen.length - 1)) ?? [];
    if (chosen.length >= min && !(await goesOn(decoder, answer, last))) break;
    const separated = last.find(({ mark }) => mark === MORE_MARKS[0])?.tokens;
    answer.push(...(separated ?? [...at(last, 0).tokens, at(decoder.more, 0)]));
    const left = ranked.flatMap((option) => (chosen.includes(option) ? [] : (spellingsOf.get(option) ?? [])));
    for await (const [{ option }] of mostProbableFirst(decoder, [...answer], left)) {
      chosen.push(option);
      break;
    }
  }
  return chosen;
}

/** Weighs every way to end an option, given as its plain spelling and then the fused ones. */
async function goesOn<Token>(
  decoder: Decoder<Token>,
  answer: readonly Token[],
  spellings: readonly Spelling<Token>[],
): Promise<boolean> {
  const plain = at(spellings, 0).tokens;
  const endings = [
    ...decoder.more.map((token) => ({ option: "more", tokens: [...plain, token] })),
    ...decoder.stop.map((token) => ({ option: "stop", tokens: [...plain, token] })),
    ...spellings
      .slice(1)
      .map(({ tokens, mark = "" }) => ({ option: MORE_MARKS.includes(mark) ? "more" : "stop", tokens })),
  ];
  let more = 0;
  for await (const [{ option }, probability] of mostProbableFirst(decoder, answer, endings))
    if (option === "more") more += probability;
  return more > 0.5;
}

/**
 * Best-first search of the options' token trie. A branch bounds all that lies under it, so the order is exact. An
 * option with several spellings may come once for each.
 */
async function* mostProbableFirst<Token>(
  decoder: Decoder<Token>,
  answer: readonly Token[],
  spellings: readonly Spelling<Token>[],
  matters: (spelling: Spelling<Token>) => boolean = () => true,
): AsyncGenerator<[Spelling<Token>, number]> {
  const open: Branch<Token>[] = [{ spellings, depth: 0, probability: 1 }];
  for (let branch = open.shift(); branch !== undefined; branch = open.shift()) {
    if (!branch.spellings.some(matters)) continue;
    const leading = at(branch.spellings, 0);
    if (branch.spellings.every(({ option }) => option === leading.option)) yield [leading, branch.probability];
    else open.push(...(await fork(decoder, answer, branch)));
    open.sort((a, b) => b.probability - a.probability);
  }
}

/** Every spelling with its probability, the most probable first, from a bounded number of forks. */
async function weighRoughly<Token>(
  decoder: Decoder<Token>,
  spellings: readonly Spelling<Token>[],
  options: readonly string[],
  { owners, forks }: Rough,
): Promise<[Spelling<Token>, number][]> {
  const ownerOf = new Map(options.map((option, i) => [option, owners[i]]));
  const weighed: [Spelling<Token>, number][] = [];
  const open: Branch<Token>[] = [{ spellings, depth: 0, probability: 1 }];
  let forksLeft = 1 + forks;
  for (let branch = open.shift(); branch !== undefined; branch = open.shift()) {
    const byOwner = grouped(branch.spellings, ({ option }) => ownerOf.get(option));
    if (byOwner.size > 1 && forksLeft > 0 && branch.probability >= SLIGHT) {
      forksLeft -= 1;
      open.push(...(await fork(decoder, [], branch)));
      open.sort((a, b) => b.probability - a.probability);
      continue;
    }
    for (const own of byOwner.values())
      for (const spelling of own) weighed.push([spelling, branch.probability / byOwner.size / own.length]);
  }
  return weighed.sort(([, a], [, b]) => b - a);
}

/** Follows several spellings to where they part, and asks the model once how likely each way is. */
async function fork<Token>(
  decoder: Decoder<Token>,
  answer: readonly Token[],
  { spellings, depth, probability }: Branch<Token>,
): Promise<Branch<Token>[]> {
  const byToken = grouped(spellings, ({ tokens }) => tokens[depth]);
  if (byToken.size === 1 && byToken.has(undefined))
    throw new Error(`The model can't tell "${at(spellings, 0).option}" from "${at(spellings, 1).option}".`);
  if (byToken.size === 1) return fork(decoder, answer, { spellings, depth: depth + 1, probability });

  const going: Token[] = [...byToken.keys()].filter((token) => token !== undefined);
  const ending = byToken.has(undefined) ? [...new Set([...decoder.more, ...decoder.stop])] : [];
  const allowed = [...going, ...ending.filter((token) => !going.includes(token))];
  const odds = await decoder.odds([...answer, ...at(spellings, 0).tokens.slice(0, depth)], allowed);
  const total = sum(odds);
  if (!(total > 0)) throw new Error("The model gave no probability to any of the options.");
  return [...byToken].map(([token, spellings]) => {
    const share = token === undefined ? sum(odds.slice(going.length)) : at(odds, going.indexOf(token));
    return { spellings, depth: depth + 1, probability: (probability * share) / total };
  });
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
