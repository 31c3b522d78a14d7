// A localStorage and a database that can fill up, and an engine for a game of two moves a round and
// two rounds.

export const source = (name) => import(`../../../agents/play/web/static/js/${name}.js`);

const { deckForSeats } = await source("engine/game");

const full = () => new DOMException("full", "QuotaExceededError");

export class FakeStorage {
  #isFull = false;
  #room;

  /** `room` is in characters. Browsers give about five million. */
  constructor(room = 5e6) {
    this.#room = room;
  }

  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, text) {
    if (this.#isFull || text.length > this.#room) throw full();
    this[key] = text;
  }

  removeItem(key) {
    delete this[key];
  }

  fill(isFull = true) {
    this.#isFull = isFull;
  }
}

export class FakeDatabase {
  tables = { past: new Map(), results: new Map() };
  isFull = false;

  count = async (table) => this.tables[table].size;
  all = async (table) => [...this.tables[table].values()];
  find = async (table, tag) => (await this.all(table)).filter(({ tags }) => tags.includes(tag));

  async change(changes) {
    if (this.isFull) throw full();
    for (const { table, id, edit } of changes) {
      const row = edit(this.tables[table].get(id));
      if (row) this.tables[table].set(id, row);
      else this.tables[table].delete(id);
    }
  }
}

const [MOVES, ROUNDS, HAND] = [2, 2, 10];

/** The player wins a round that ends with the move "a". */
const winnerOf = ({ moves }) => Number(moves.at(-1) !== "a");

const NEXT_FIRST = {
  alternate: ({ first }) => 1 - first,
  winner: (round) => 1 - winnerOf(round),
  loser: winnerOf,
};
export const NEXT_DEALERS = Object.keys(NEXT_FIRST);

/** `moves` is a letter for each. A deck is the deal's name, and then a letter for each card. */
export function recordOf(deal, moves = "", { rival = "easy", rules = "standard" } = {}) {
  const rounds = [];
  for (let round = 0; round === 0 || round * MOVES < moves.length; round++) {
    const first = round && NEXT_FIRST[rules.next_dealer ?? "alternate"](rounds.at(-1));
    const shuffled = [..."p".repeat(HAND), ..."q".repeat(HAND), round];
    const deck = round ? deckForSeats(shuffled, first, rounds) : shuffled;
    const played = [...moves.slice(round * MOVES, (round + 1) * MOVES)];
    rounds.push({ first, deck: `${deal}/${deck.join("")}`, moves: played });
  }
  return { format: "gin-record/1", rules, players: ["you", rival], rounds };
}

export const dealOf = ({ rounds }) => rounds[0].deck.split("/")[0];
export const movesOf = ({ rounds }) => rounds.flatMap(({ moves }) => moves).join("");
export const termsOf = ({ players, rules }) => ({ rival: players[1], rules });
/** The player's hand in a round. */
export const handIn = ({ first, deck }) => deck.split("/")[1].substr(first * HAND, HAND);

export function replyTo(deal, moves = "", terms = {}) {
  const record = recordOf(deal, moves, terms);
  const rounds = record.rounds
    .filter((round) => round.moves.length === MOVES)
    .map((round) => ({ kind: "gin", winner: winnerOf(round), points: 50 }));
  const isOver = rounds.length === ROUNDS;
  const scores = [0, 1].map((seat) => 50 * rounds.filter(({ winner }) => winner === seat).length);
  const winner = isOver ? rounds.at(-1).winner : null;
  return {
    record,
    standing: { rules: "standard", rounds, scores, is_over: isOver, winner },
    can_undo: moves.length > 0,
  };
}
