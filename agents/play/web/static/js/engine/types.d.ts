// What the engine is sent and what it answers, as JSON. Pairs are by seat.

/** A rank and a suit: "Td". */
export type Card = string;
/** As a record writes it: "draw", "discard Td". */
export type Move = string;
/** 0 or 1. */
export type Seat = number;

/** Every rule's value, by its name. */
export type Rules = Record<string, number | boolean | string> & {
  target_score: number;
  max_rounds: number;
  max_turns: number;
  stock_reserve: number;
};

export interface RuleField {
  name: string;
  kind: "int" | "bool" | "choice";
  default: number | boolean | string;
  label: string;
  meaning: string;
  help: string;
  low: number;
  high: number;
  /** The `gin-record` version that brought it. */
  since: number;
  choices: string[];
}

/** A `gin-record`, as it is stored. */
export interface RecordJson {
  format: string;
  rules: string | Partial<Rules>;
  players: string[];
  /** Two people played it on one device. */
  pass_and_play?: boolean;
  start_scores?: number[];
  rounds: { first: Seat; deck: string; moves: Move[] }[];
}

/** Its cards and moves are ids. */
export interface ParsedRound {
  first: Seat;
  deck: number[];
  moves: number[];
}

export interface ParsedRecord {
  rules: Rules;
  scores: number[];
  players: string[];
  rounds: ParsedRound[];
  /** Two people share the device. */
  friend?: boolean;
}

export interface Hand {
  melds: Card[][];
  unmelded: Card[];
  deadwood: number;
}

/** `card` is null for a draw that the viewer did not see. */
export interface MoveEvent {
  seat: Seat;
  move: Move;
  card: Card | null;
}

export interface DiscardOption {
  card: Card;
  /** What is left. */
  hand: Hand;
  /** How throwing it could end the round. */
  ending: "knock" | "gin" | null;
}

/** A round in play, as one seat sees it. */
export interface Table {
  seat: Seat;
  phase: string;
  to_move: Seat;
  hand: Hand;
  legal: Move[];
  /** Least deadwood first. */
  discards: DiscardOption[];
  discard_voids: boolean;
  doubled: boolean;
  just_drawn: Card | null;
  just_taken: Card | null;
  knock_limit: number;
  /** Bottom first. */
  pile: Card[];
  upcard: Card;
  stock: number;
  draws_left: number;
  rival_cards: number;
  rival_known: Card[];
  history: MoveEvent[];
}

export interface RoundEnd {
  kind: string;
  winner: Seat | null;
  points: number;
}

export interface Outcome extends RoundEnd {
  knocker: Seat | null;
  hands: Hand[];
  layoffs_by_meld: Card[][];
  multiplier: number;
}

export interface RoundResult extends Outcome {
  headline: string;
  details: string[];
  last_moves: MoveEvent[];
}

export interface Standing {
  /** A preset's name, or "custom". */
  rules: string;
  rule_values: Rules;
  target: number;
  scores: number[];
  rounds: RoundEnd[];
  is_over: boolean;
  winner: Seat | null;
  verdict: string | null;
  final_scores: number[] | null;
  tally: { label: string; points: number[] }[] | null;
}

/** A move of a finished round, with both hands as they were before it. */
export interface PlayedMove extends MoveEvent {
  text: string;
  hands: Hand[];
  pile: Card[];
  stock_size: number;
}

/** The answer to each of the table's requests. */
export interface Reply {
  record: RecordJson;
  /** After the player's move, and before the rival's. */
  opening: Table | null;
  steps: { seat: Seat; move: Move; table: Table | null }[];
  table: Table | null;
  result: RoundResult | null;
  standing: Standing;
  can_undo: boolean;
  /** Two people share the device. */
  friend?: boolean;
  /** The number of a new match's deal. */
  deal?: number;
}

export interface Setup {
  rivals: string[];
  preferred: string | null;
  preferred_rules?: string | Partial<Rules> | null;
  /** The presets' names. */
  rules: string[];
  presets: Record<string, Rules>;
  rule_fields: RuleField[];
  glossary: Record<string, string>;
  served?: boolean;
  /** A hash of the site's files. */
  build: string;
  /** The page came from a cache, and the server of `gin-rummy play` now has another. */
  is_stale?: boolean;
}

/** A chance is of winning the match, from 0 to 1. A margin is half of a 95% interval. */
export interface Price {
  win_chance: number;
  win_margin: number;
  points: number;
  points_margin: number;
  win_cost: number;
  win_cost_margin: number;
  deals: number;
  /** The rest come only under rules with a final tally, and then the moves are ranked by it. */
  tally?: number;
  tally_margin?: number;
  tally_cost?: number;
  tally_cost_margin?: number;
  /** `tally_cost` as a share of what the match is worth, which compares with a `win_cost`. */
  share?: number;
}

export interface Advice extends Price {
  move: Move;
  label: string;
  probability: number;
  favours: string;
  gives_up: string;
  /** `favours` and `gives_up` as one text. */
  reason: string;
  /** The main point for it and the main one against it, without figures. */
  plain: string;
  price: string;
  /** How far it is behind the coach's move, in words. */
  gap: string;
}

export interface Hint {
  /** Best first. */
  moves: Advice[];
  /** The best move, and those that are as good. */
  equal: Move[];
  /** Those moves, and why. */
  sentence: string;
  /** What to play instead, and why, if reading this rival changes the best move. */
  tip: string;
  /** Names the rules in force that the coach was not trained on, if there are any. */
  caution?: string;
}

/** A position from a real table, as its player knows it. */
export interface Position {
  hand: Card[];
  /** Bottom first. */
  pile: Card[];
  rival_took: Card[];
  just_took: Card | null;
  upcard: Card | null;
  /** The player's first. */
  scores: number[];
  rules: RecordJson["rules"];
}

/** The prices of every legal move. An `Answer` has them all too. */
export interface Prices extends Hint {
  position: Position;
}

export interface Answer extends Hint {
  /** What is wrong with the move played, if it is not the coach's. */
  fault: string;
}

export interface PositionCheck {
  /** What is impossible about it. */
  problem: string | null;
  /** What had to be supposed. */
  supposed: string | null;
}

/** A move that was not the coach's, against the coach's. */
export interface Comparison {
  verdict: string;
  grade: string;
  /** The verdict in a word or two. */
  tag: string;
  /** The cost's interval leaves out zero. */
  sure: boolean;
  win_cost: number;
  /** These two are as in `Price`. */
  tally_cost?: number;
  share?: number;
  /** The cost with its margin, and the coach's move. */
  text: string;
  reason: string;
  /** `text` and `reason` with one rounded figure at most. */
  plain: string;
}

/** Sums of the points that decisions lost, from which an error rate follows. Tallies add up. */
export interface Tally {
  decisions: number;
  lost: number;
  squares: number;
  leaks: Record<string, { count: number; lost: number }>;
}

export interface Leak {
  kind: string;
  name: string;
  count: number;
  lost: number;
}

export interface Skill {
  /** Points lost a decision. */
  rate: number;
  margin: number;
  decisions: number;
  /** The nearest level, or null while it is too early to tell. */
  level: string | null;
  /** The level as a sentence: "About Medium." */
  plain: string;
  /** The rate, with its margin and level. */
  text: string;
  /** Costliest first. */
  leaks: Leak[];
  /** The costliest leak, unless none has cost enough to name. `text` has its figures. */
  worst: { kind: string; name: string; text: string; plain: string; advice: string } | null;
}

/** Each level's error rate, weakest first. */
export type Ladder = { name: string; rate: number }[];

/** The last three are null where there was no choice, and `comparison` also for the coach's move. */
export interface ReviewedMove extends PlayedMove {
  label: string;
  /** The kind of error, if it was one. */
  leak: string | null;
  /** The points that it lost. */
  error: number;
  coach_move: Move | null;
  price: (Price & { text: string; gap: string }) | null;
  comparison: Comparison | null;
}

/** The review of one round, for both seats. */
export interface RoundReview {
  round_index: number;
  players: string[];
  summaries: string[];
  tallies: Tally[];
  /** By seat, in the chance of winning under any rules, so that it adds up across matches. */
  luck: number[];
  /** As in `Hint`, or empty. */
  caution: string;
  /** Seat 0's, before the deal and then after it and each move. */
  chances: number[];
  steps: ReviewedMove[];
  /** The bytes of the compiled coach's own account, for a match's review. */
  judged: number[];
}

export interface MatchReview {
  /** The next three are in points of the final tally if so, and otherwise in the chance. */
  has_tally: boolean;
  luck: number[];
  cost: number[];
  cost_margin: number[];
  /** The reviewed seat's, counted from 0. */
  costliest: { round: number; move: number }[];
  summary: string;
  labels: { luck: string; skill: string };
}

/** A move of a finished round. Both count from 0. */
export interface Place {
  round: number;
  move: number;
}

/** The coach's requests: what each is sent, and what it answers. */
export interface CoachRoutes {
  hint: (body: { record: RecordJson; quick?: boolean }) => Hint;
  beliefs: (body: { record: RecordJson }) => { chances: Record<Card, number> };
  prices: (body: { record: RecordJson } & Place) => Prices;
  answer: (body: { record: RecordJson; move: Move }) => Answer;
  "check-position": (body: { position: Position }) => PositionCheck;
  "price-position": (body: { position: Position }) => Hint;
  review: (body: { record: RecordJson; round: number }) => RoundReview;
  "sum-up": (body: { reviews: RoundReview[]; seat?: Seat }) => MatchReview;
  /** A skill for each group of tallies. It is null without a real decision. */
  rate: (body: { groups: Tally[][] }) => { skills: (Skill | null)[]; ladder: Ladder };
  noticed: (body: { record: RecordJson }) => { text: string | null };
}

/** How a worker answers some of them. `progress` takes a share from 0 to 1. */
export type Answering<Path extends keyof CoachRoutes> = {
  [P in Path]: (
    body: Parameters<CoachRoutes[P]>[0],
    progress: (share: number) => void,
  ) => Promise<ReturnType<CoachRoutes[P]>>;
};
