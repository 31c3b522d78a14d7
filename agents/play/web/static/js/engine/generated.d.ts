// Written by `make wasm` from engine/module.json. Do not edit it.
// Records, entry points and constants keep their names in Python, where they are explained.

type Argument = object | number | bigint | boolean;

export interface Records {
  GAME: { table: Records["TABLE"]; hands: BigInt64Array; dealt: BigInt64Array; stream: BigUint64Array; result: { knocker_sets: bigint; layoffs: bigint; points: number; knocker_deadwood: number; defender_deadwood: number; kind: number; knocker: number; winner: number }; rounds: number; boxes: Int16Array; winner: number; remembered: number; deck: Int8Array; log: Int8Array; past: { shown: BigInt64Array; took: BigInt64Array; threw: BigInt64Array; points: number; turns: number; kind: number; knocker: number; winner: number }[] };
  VIEW: { table: Records["TABLE"]; hand: bigint; dealt: bigint; rounds: number; seat: number; remembered: number; log: Int8Array; past: { shown: BigInt64Array; took: BigInt64Array; threw: BigInt64Array; points: number; turns: number; kind: number; knocker: number; winner: number }[] };
  TABLE: { pile_cards: bigint; known: BigInt64Array; discarded: BigInt64Array; declined: BigInt64Array; scores: Int32Array; rules: { knock_limit: number; gin_bonus: number; big_gin_bonus: number; undercut_bonus: number; target_score: number; stock_reserve: number; max_turns: number; max_rounds: number; big_gin: boolean; upcard_sets_limit: boolean; swap_after_void: boolean; tie_undercuts: boolean; ace_limit: number; spades_double: boolean; box_bonus: number; game_bonus: number; shutout_doubles: boolean; next_dealer: number; num_ranks: number; num_suits: number; hand_size: number }; knock_limit: number; turns: number; moves: number; phase: number; first: number; to_move: number; stock: number; upcard: number; taken: number; pile_size: number; pile: Int8Array };
  SENTENCE: { cards: bigint; weight: number; fact: number; count: number; versus: number; card: number; other: number; against: boolean };
  MOVE: { favour: Records["SENTENCE"]; support: Records["SENTENCE"]; drawback: Records["SENTENCE"]; probability: number; win_chance: number; win_margin: number; points: number; points_margin: number; win_cost: number; win_cost_margin: number; points_cost: number; points_cost_margin: number; worth: number; worth_margin: number; worth_cost: number; worth_cost_margin: number; match_worth: number; error: number; merit: number; undercut: number; clinch: number; deals: number; action: number; label: number; card: number; offered: boolean; equal: boolean; certain: boolean; has_tally: boolean };
  STEP: { played: Records["MOVE"]; coach: Records["MOVE"]; fault: Records["SENTENCE"]; detail: Records["SENTENCE"]; before: number; after: number; luck: Float64Array; worth_before: number; worth_after: number; worth_luck: Float64Array; error: number; playouts: number; seat: number; grade: number; unit: number; leak: number; sure: boolean; decision: boolean };
  SUMMARY: { luck: Float64Array; cost: Float64Array; cost_margin: Float64Array; worth_luck: Float64Array; worth_cost: Float64Array; worth_cost_margin: Float64Array; costliest: Int32Array; choices: number; agreed: number; mistakes: number; luckier: number; stronger: number };
  SKILL: { decisions: number; lost: number; squares: number; lost_by_leak: Float64Array; count_by_leak: Float64Array; rate: number; margin: number; level: number; weaker: number; stronger: number; worst: number; settled: boolean };
  HABIT: { times: number; count: number; kind: number };
  READING: { times_by_habit: Int32Array; points_by_change: Int32Array; habit_by_change: Int32Array; rounds: number; change: number };
  POSITION: { hand: bigint; rival_took: bigint; scores: Int32Array; rules: { knock_limit: number; gin_bonus: number; big_gin_bonus: number; undercut_bonus: number; target_score: number; stock_reserve: number; max_turns: number; max_rounds: number; big_gin: boolean; upcard_sets_limit: boolean; swap_after_void: boolean; tie_undercuts: boolean; ace_limit: number; spades_double: boolean; box_bonus: number; game_bonus: number; shutout_doubles: boolean; next_dealer: number; num_ranks: number; num_suits: number; hand_size: number }; pile: Int8Array; pile_size: number; just_took: number; upcard: number; culprit: number; count: number; limit: number };
}

export interface Entries {
  random_below: (...args: Argument[]) => bigint;
  shuffle: (...args: Argument[]) => void;
  is_legal: (...args: Argument[]) => boolean;
  write_mask: (...args: Argument[]) => void;
  best_sets: (...args: Argument[]) => bigint;
  points: (...args: Argument[]) => bigint;
  run_cards: (...args: Argument[]) => bigint;
  set_cards: (...args: Argument[]) => bigint;
  unmelded_beside: (...args: Argument[]) => bigint;
  layable: (...args: Argument[]) => bigint;
  multiplier: (...args: Argument[]) => bigint;
  tally: (...args: Argument[]) => [bigint, bigint, bigint, bigint];
  deal: (...args: Argument[]) => void;
  next_round: (...args: Argument[]) => void;
  start_match: (...args: Argument[]) => void;
  step: (...args: Argument[]) => void;
  advance_table: (...args: Argument[]) => void;
  observe: (...args: Argument[]) => void;
  random_moves: (...args: Argument[]) => void;
  beginner_moves: (...args: Argument[]) => void;
  simple_moves: (...args: Argument[]) => void;
  expert_moves: (...args: Argument[]) => void;
  best_move: (...args: Argument[]) => bigint;
  grandmaster_move: (...args: Argument[]) => bigint;
  hold_chances: (...args: Argument[]) => void;
  advise: (...args: Argument[]) => [bigint, bigint];
  review_step: (...args: Argument[]) => void;
  sum_up: (...args: Argument[]) => void;
  judge_move: (...args: Argument[]) => void;
  add_skill: (...args: Argument[]) => void;
  rate_skill: (...args: Argument[]) => void;
  read_rival: (...args: Argument[]) => bigint;
  follow_reading: (...args: Argument[]) => void;
  build_position: (...args: Argument[]) => bigint;
}

export interface Constants {
  DISCARD: number;
  KNOCK: number;
  DRAW: number;
  TAKE: number;
  PASS: number;
  BIG_GIN: number;
  ACTIONS: number;
  CARDS: number;
  RANKS: number;
  SUITS: number;
  HAND_SIZE: number;
  NO_CARD: number;
  SPADES: number;
  ONE_SUIT: number;
  EVERY_SUIT: number;
  LARGEST_STOCK: number;
  TURN_CAPACITY: number;
  FIRST_OFFER: number;
  SECOND_OFFER: number;
  MUST_DRAW: number;
  DRAWING: number;
  DISCARDING: number;
  ROUND_OVER: number;
  MATCH_OVER: number;
  KNOCKED: number;
  UNDERCUT: number;
  GIN: number;
  WENT_BIG_GIN: number;
  VOID: number;
  ENDINGS: number;
  NOBODY: number;
  MOVE_CAPACITY: number;
  MEMORY: number;
  LOG_SEAT: number;
  LOG_ACTION: number;
  LOG_CARD: number;
  NO_ACTION: number;
  FORGETFUL: number;
  HINT_MOVES: number;
  HINT_BUDGET: number;
  QUICK_BUDGET: number;
  ANALYSIS_BUDGET: number;
  DEALS_FOR_A_LONE_MOVE: number;
  AS_SEEN: number;
  COSTLIEST: number;
  ROUND_BUDGET: number;
  REDEALS: number;
  MOST_MOVES: number;
  DEALS_AT_ONCE: number;
  LEAKS: number;
  HABITS: number;
  CHANGES: number;
  BIT_PLACES: number[];
}
