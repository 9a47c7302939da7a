import { at } from "../core/at.ts";
import { type Choice, NO_OPTION, type Rough, type Wanted } from "../core/model.ts";

/** What constrained choice needs of a model that has been given a prompt. */
export interface Decoder<Token> {
  /** An option's tokens, as it is written after a space. */
  tokenize(option: string): Token[];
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
  { min, max, groups, rough }: Wanted,
): Promise<Choice[]> {
  const spell = (option: string): Spelling<Token> => ({ option, tokens: decoder.tokenize(option) });
  const spellings = options.map(spell);
  const none = spell(NO_OPTION);
  const offered = min === 0 ? [...spellings, none] : spellings;
  const lengths = offered.map(({ tokens }) => tokens.length + 1).sort((a, b) => b - a);
  await decoder.begin(lengths.slice(0, min === max ? 1 : max).reduce((sum, length) => sum + length, 0));

  const first = new Map<Spelling<Token>, number>();
  const groupsOf = new Map(spellings.map((spelling, i) => [spelling, groups?.[i] ?? []]));
  const found = new Map<string, number>();
  const matters = (spelling: Spelling<Token>): boolean =>
    groups === undefined || (groupsOf.get(spelling) ?? []).some((group) => (found.get(group) ?? 0) < 2);
  const weighed = rough
    ? await weighRoughly(decoder, offered, rough)
    : mostProbableFirst(decoder, [], offered, matters);
  for await (const [spelling, probability] of weighed) {
    first.set(spelling, probability);
    const own = groupsOf.get(spelling) ?? [];
    for (const group of own) found.set(group, (found.get(group) ?? 0) + (own.length > 1 ? 1 : 2));
  }
  const ranked = [...first.keys()].filter((spelling) => spelling !== none);
  let chosen: Spelling<Token>[];
  if (min === max) chosen = ranked.slice(0, max);
  else if (first.keys().next().value === none) chosen = [];
  else chosen = await continueList(decoder, ranked, min, max);

  return [...new Set([...chosen, ...ranked, ...spellings])].map((spelling, index) => ({
    option: spelling.option,
    probability: first.get(spelling),
    chosen: index < chosen.length,
  }));
}

/** After each option the model stops or goes on, whichever is likelier, to the likeliest option that is left. */
async function continueList<Token>(
  decoder: Decoder<Token>,
  ranked: readonly Spelling<Token>[],
  min: number,
  max: number,
): Promise<Spelling<Token>[]> {
  const chosen = [at(ranked, 0)];
  const answer = [...at(ranked, 0).tokens];
  while (chosen.length < Math.min(max, ranked.length)) {
    if (chosen.length >= min) {
      const odds = await decoder.odds(answer, [...decoder.more, ...decoder.stop]);
      if (sum(odds.slice(0, decoder.more.length)) <= sum(odds.slice(decoder.more.length))) break;
    }
    answer.push(at(decoder.more, 0));
    const left = ranked.filter((spelling) => !chosen.includes(spelling));
    for await (const [spelling] of mostProbableFirst(decoder, [...answer], left)) {
      chosen.push(spelling);
      answer.push(...spelling.tokens);
      break;
    }
  }
  return chosen;
}

/** Best-first search of the options' token trie. A branch bounds all that lies under it, so the order is exact. */
async function* mostProbableFirst<Token>(
  decoder: Decoder<Token>,
  answer: readonly Token[],
  spellings: readonly Spelling<Token>[],
  matters: (spelling: Spelling<Token>) => boolean = () => true,
): AsyncGenerator<[Spelling<Token>, number]> {
  const open: Branch<Token>[] = [{ spellings, depth: 0, probability: 1 }];
  for (let branch = open.shift(); branch !== undefined; branch = open.shift()) {
    if (!branch.spellings.some(matters)) continue;
    if (branch.spellings.length === 1) yield [at(branch.spellings, 0), branch.probability];
    else open.push(...(await fork(decoder, answer, branch)));
    open.sort((a, b) => b.probability - a.probability);
  }
}

/** Every spelling with its probability, the most probable first, from a bounded number of forks. */
async function weighRoughly<Token>(
  decoder: Decoder<Token>,
  spellings: readonly Spelling<Token>[],
  { owners, forks }: Rough,
): Promise<[Spelling<Token>, number][]> {
  const ownerOf = new Map(spellings.map((spelling, i) => [spelling, owners[i]]));
  const weighed: [Spelling<Token>, number][] = [];
  const open: Branch<Token>[] = [{ spellings, depth: 0, probability: 1 }];
  let forksLeft = 1 + forks;
  for (let branch = open.shift(); branch !== undefined; branch = open.shift()) {
    const byOwner = grouped(branch.spellings, (spelling) => ownerOf.get(spelling));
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

function grouped<Member, Key>(members: readonly Member[], keyOf: (member: Member) => Key): Map<Key, Member[]> {
  const groups = new Map<Key, Member[]>();
  for (const member of members) {
    const key = keyOf(member);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(member);
  }
  return groups;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
