// A localStorage that can fill up, and an engine for a game of two moves a round and two rounds.

export const source = (name) => import(`../../../agents/play/web/static/js/${name}.js`);

export class FakeStorage {
  #isFull = false;

  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, text) {
    if (this.#isFull) throw new DOMException("full", "QuotaExceededError");
    this[key] = text;
  }

  removeItem(key) {
    delete this[key];
  }

  fill(isFull = true) {
    this.#isFull = isFull;
  }
}

const [MOVES, ROUNDS] = [2, 2];

/** `moves` is a letter for each. */
export function recordOf(deal, moves = "") {
  const count = Math.max(1, Math.ceil(moves.length / MOVES));
  const rounds = Array.from({ length: count }, (_, round) => ({
    first: 0,
    deck: `${deal}/${round}`,
    moves: [...moves.slice(round * MOVES, (round + 1) * MOVES)],
  }));
  return { format: "gin-record/1", rules: "standard", players: ["you", "easy"], rounds };
}

export const dealOf = ({ rounds }) => rounds[0].deck.split("/")[0];
export const movesOf = ({ rounds }) => rounds.flatMap(({ moves }) => moves).join("");

export function replyTo(deal, moves = "") {
  const rounds = Array(Math.floor(moves.length / MOVES)).fill({
    kind: "gin",
    winner: 0,
    points: 50,
  });
  const isOver = rounds.length === ROUNDS;
  const standing = { rules: "standard", rounds, scores: [50 * rounds.length, 0] };
  return {
    record: recordOf(deal, moves),
    standing: { ...standing, is_over: isOver, winner: isOver ? 0 : null },
    can_undo: moves.length > 0,
  };
}
