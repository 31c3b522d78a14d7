// What the engine loads: the module's memory layouts, its models, and the catalogues of words.

import type { Constants, Entries, Records } from "./generated.js";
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

export type TableState = Records["TABLE"];
export type GameState = Records["GAME"];
export type View = Records["VIEW"];
export type Sentence = Records["SENTENCE"];
export type PricedMove = Records["MOVE"];
export type Habit = Records["HABIT"];
export type Step = Records["STEP"];
export type SkillSums = Records["SKILL"];

export interface Searcher {
  policy: object;
  hands: object;
  value: object;
  rival: BigInt64Array;
}

export interface Workspace {
  tips: { move: PricedMove; habit: Habit }[];
  ladder: Float64Array;
  box_lead: BigInt64Array;
  moves: PricedMove[];
  equals: Sentence[];
  stream: BigUint64Array;
}

/** Any other name is a network, which only compiled code looks into. */
export interface Models extends Record<string, object> {
  /** A searcher that has yet to be given its networks. */
  "search-room": Searcher;
  workspace: Workspace;
}

/** A list has the singular, and then the plural. */
export type Template = string | string[];

/** agents/coach/text/catalogue.json */
export interface CoachCatalogue {
  facts: Record<string, Record<string, Template>>;
  labels: Record<string, string>;
  grades: Record<string, string>;
  phrases: Record<string, Template>;
  levels: Record<string, string>;
  leaks: Record<string, { name: string; doing: string; advice: string }>;
  problems: Record<string, Template>;
  habits: Record<string, { rival: Template; you?: string; advice?: string }>;
  changes: Record<string, string>;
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
  /** The names that the lobby offers, and the one that it offers first. */
  rivals: string[];
  preferred: string | null;
  /** These three tables are keyed by players' names in lower case. */
  styles: Record<string, number>;
  bots: Record<string, keyof Entries>;
  /** Names in `models`: a policy, then its hand model and value network if the player searches. */
  networks: Record<string, string[]>;
  coach_networks: string[];
  /** A hash of the coach's weights. */
  coach_id: string;
  /** For each rule that bears on play, the least and the most that the coach trained under. */
  trained: Record<string, [number, number]>;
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
  /** The rules for the deck's and the hands' sizes, with the only values that the page plays. */
  sizes: Record<string, number>;
  small_presets: string[];
  /** The latest version of `gin-record`. */
  newest_record: number;
  narration: NarrationCatalogue;
  coach: CoachCatalogue;
}
