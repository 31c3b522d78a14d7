// The compiled code as JavaScript sees it. Records and functions keep their names in Python.

import type { RuleField, Rules } from "./types.js";

/** A set of cards. */
export type Bitboard = bigint;

/** A NumPy type's name, or a record's size and fields. */
export type Layout = keyof Arrays | RecordLayout;
export interface RecordLayout {
  size: number;
  fields: Record<string, { at: number; layout: Layout; shape: number[] }>;
}

export interface Arrays {
  bool: Uint8Array;
  int8: Int8Array;
  uint8: Uint8Array;
  int16: Int16Array;
  uint16: Uint16Array;
  int32: Int32Array;
  uint32: Uint32Array;
  int64: BigInt64Array;
  uint64: BigUint64Array;
  float32: Float32Array;
  float64: Float64Array;
}

/** Nested tuples of arrays and numbers as one block of memory. */
export interface Image {
  size: number;
  plan: Plan;
  /** The hash of its file. An image of zeros has none. */
  integrity?: string;
}
export type Plan =
  | number
  | boolean
  | { at: number; layout: Layout; shape: number[] }
  | { members: Record<string, Plan> };

export interface TableState {
  known: BigInt64Array;
  scores: Int32Array;
  rules: Record<string, number | boolean> & { stock_reserve: number };
  knock_limit: number;
  turns: number;
  moves: number;
  phase: number;
  first: number;
  to_move: number;
  stock: number;
  upcard: number;
  taken: number;
  pile_size: number;
  pile: Int8Array;
}

export interface GameState {
  table: TableState;
  hands: BigInt64Array;
  stream: BigUint64Array;
  result: {
    knocker_sets: Bitboard;
    layoffs: Bitboard;
    points: number;
    kind: number;
    knocker: number;
    winner: number;
  };
  winner: number;
  deck: Int8Array;
  log: Int8Array;
}

export interface View {
  table: TableState;
  hand: Bitboard;
  dealt: Bitboard;
  seat: number;
  log: Int8Array;
}

export interface Sentence {
  cards: Bitboard;
  fact: number;
  count: number;
  versus: number;
  card: number;
  other: number;
  against: boolean;
}

export interface PricedMove {
  favour: Sentence;
  support: Sentence;
  drawback: Sentence;
  probability: number;
  win_chance: number;
  win_margin: number;
  points: number;
  points_margin: number;
  win_cost: number;
  win_cost_margin: number;
  points_cost: number;
  deals: number;
  action: number;
  label: number;
  card: number;
  offered: boolean;
  equal: boolean;
}

export type Habit = { kind: number; count: number; times: number };

export interface Reading {
  habit: Habit;
  change: number;
  times: number;
}

export interface Step {
  played: PricedMove;
  coach: PricedMove;
  fault: Sentence;
  detail: Sentence;
  before: number;
  after: number;
  seat: number;
  grade: number;
  sure: boolean;
  leak: number;
  error: number;
}

export interface SkillSums {
  decisions: number;
  lost: number;
  squares: number;
  lost_by_leak: Float64Array;
  count_by_leak: Float64Array;
  rate: number;
  margin: number;
  level: number;
  weaker: number;
  stronger: number;
  worst: number;
}

export interface TypedPosition {
  hand: Bitboard;
  rival_took: Bitboard;
  pile: Int8Array;
  pile_size: number;
  just_took: number;
  upcard: number;
  scores: Int32Array;
  rules: TableState["rules"];
  culprit: number;
  count: number;
  limit: number;
}

export interface Summary {
  luck: Float64Array;
  cost: Float64Array;
  cost_margin: Float64Array;
  costliest: Int32Array;
  choices: number;
  agreed: number;
  mistakes: number;
  luckier: number;
  stronger: number;
}

export interface Records {
  GAME: GameState;
  VIEW: View;
  TABLE: TableState;
  STEP: Step;
  SUMMARY: Summary;
  SKILL: SkillSums;
  POSITION: TypedPosition;
  READING: Reading;
}

export interface Searcher {
  policy: object;
  rival: BigInt64Array;
}

export interface Workspace {
  tips: { move: PricedMove; habit: Habit }[];
  ladder: Float64Array;
  moves: PricedMove[];
  stream: BigUint64Array;
}

/** Any other name is a level's network, which only compiled code looks into. */
export interface Models extends Record<string, object> {
  searcher: Searcher;
  workspace: Workspace;
}

type Entry<Result> = (...args: (object | number | bigint | boolean)[]) => Result;

/** A 64-bit result is a BigInt, and a tuple an array. The frame checks the arguments' count. */
export interface Entries extends Record<string, Entry<unknown>> {
  advise: Entry<[priced: bigint, playouts: bigint]>;
  best_sets: Entry<Bitboard>;
  is_legal: Entry<boolean>;
  layable: Entry<Bitboard>;
  multiplier: Entry<bigint>;
  points: Entry<bigint>;
  run_cards: Entry<Bitboard>;
  set_cards: Entry<Bitboard>;
  tally: Entry<bigint[]>;
  unmelded_beside: Entry<Bitboard>;
}

export type Constants = Record<string, number> & { BIT_PLACES: number[] };

/** A list has the singular, and then the plural. */
export type Template = string | string[];

/** agents/coach/catalogue.json */
export interface CoachCatalogue {
  facts: Record<string, Record<"for" | "against", Template>>;
  labels: Record<string, string>;
  grades: Record<string, string>;
  phrases: Record<string, Template>;
  levels: Record<string, string>;
  leaks: Record<string, { name: string; advice: string }>;
  problems: Record<string, Template>;
  habits: Record<string, Record<"you" | "rival", Template>>;
  changes: Record<string, Template>;
  glossary: Record<string, string>;
}

/** agents/narration.json */
export interface NarrationCatalogue {
  verbs: Record<string, string>;
  moves: Record<string, string>;
  endings: Record<string, string[]>;
  layoffs: Record<string, string>;
  totals: Record<string, string>;
  match: Record<string, string>;
  tally: string[];
}

/** engine/data.json, which `gin-rummy site` writes. */
export interface Data {
  entries: Record<string, { words: string; results: RecordLayout }>;
  imports: string[];
  records: Record<string, RecordLayout>;
  constants: Constants;
  models: Record<string, Image>;
  rivals: string[];
  styles: Record<string, number>;
  bots: Record<string, string>;
  served: boolean;
  build: string;
  cards: string[];
  pretty_cards: string[];
  moves: string[];
  spellings: Record<string, number>;
  plain_suits: Record<string, string>;
  separators: string;
  switches: Record<string, boolean>;
  phases: string[];
  endings: string[];
  presets: Record<string, Rules>;
  rule_fields: RuleField[];
  house_rules: string[];
  narration: NarrationCatalogue;
  coach: CoachCatalogue;
}
