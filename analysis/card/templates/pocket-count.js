// The card's count, as counting.py and answer.py make it. A card is 16 * suit + rank.
const LANE = 16, RANKS = 13, JOKER = 13, HAND_SIZE = 16, JACK = 9, QUEEN = 10, KING = 11, ACE = 12;
const OPENING_STARTS = [0, 1, 2, 3, 4, 5, JACK];
const SUITS = [0, 1, 2, 3];

const copiesOf = (card, cards) => cards.filter(each => each === card).length;
const copiesInPlay = (card, open) => (card === JOKER ? 6 : card === open ? 2 : 3);
const gemsOf = open => [open ^ 2 * LANE, open ^ 3 * LANE];
const ascending = cards => [...new Set(cards)].sort((a, b) => a - b);

function possibleOpenings(open, rules) {
  const barred = rules.gems_at_face_value ? [] : gemsOf(open);
  return SUITS.flatMap(suit => OPENING_STARTS.map(rank => LANE * suit + rank))
    .map(start => [start, start + 1, start + 2, start + 3])
    .filter(run => !run.some(card => barred.includes(card)));
}

// They can share cards, so each number of super sequences is tried.
function superMelds(hand, open, wilds, rules) {
  const beside = step => open - open % LANE + (open % LANE + step + RANKS) % RANKS;
  const run = [beside(-1), open, beside(1)];
  const fewest = rules.wild_in_super_sequence && wilds.length ? 2 : 3;
  const rest = hand.filter(card => !wilds.includes(card)), sequences = [];
  let best = null, most = -1;
  for (;;) {
    const groups = ascending(rest).filter(card => copiesOf(card, rest) === 3);
    const chips = rules.chips.super_sequence * sequences.length + rules.chips.super_group * groups.length;
    if (chips > most) {
      most = chips;
      best = { super_sequence: [...sequences], super_group: groups.map(card => [card, card, card]) };
    }
    const held = run.filter(card => rest.includes(card));
    if (!held.includes(open) || held.length < fewest) return best;
    sequences.push(run.map(card => (held.includes(card) ? card : wilds[0])));
    for (const card of held) rest.splice(rest.indexOf(card), 1);
  }
}

function marriages(hand, open, wilds) {
  const suit = LANE * (Math.floor(open / LANE) ^ 1), pair = [suit + QUEEN, suit + KING];
  if (!pair.every(card => hand.includes(card))) return [];
  if (hand.includes(suit + JACK)) return [[suit + JACK, ...pair]];
  if (hand.includes(suit + ACE)) return [[...pair, suit + ACE]];
  return wilds.length ? [[...pair, wilds[0]]] : [];
}

// `pile` holds the top of the pile, or nothing.
function answerAt(count, { decision, hand, open, pile, seen, stayed, toCome }, rules) {
  const runs = possibleOpenings(open, rules);
  const lacking = run => run.filter(card => !hand.includes(card));
  const short = cards => runs.filter(run => lacking(run).length === cards);
  const halves = 2 * stayed + count.undecided * toCome;
  const kept = { action: "keep", halves, items: [], points: null, need: null };
  const [held] = short(0), finished = short(1).find(run => pile.includes(lacking(run)[0]));
  if (held || finished) return { ...kept, why: held ? "opening" : "pile", opening: held || finished };

  const jokers = hand.filter(card => card === JOKER);
  const gems = hand.filter(card => gemsOf(open).includes(card)), wilds = [...jokers, ...gems];
  const unseen = card => copiesInPlay(card, open) - copiesOf(card, [...pile, ...seen]);
  const found = {
    out: ascending(short(1).flatMap(lacking)).flatMap(card => Array(unseen(card)).fill([card])),
    half_opening: short(2),
    joker: jokers.map(card => [card]),
    gem: gems.map(card => [card]),
    ...superMelds(hand, open, wilds, rules),
    marriage: marriages(hand, open, wilds),
  };
  const items = count.points.map(([name, each]) => ({ name, each, found: found[name] }));
  const points = items.reduce((sum, item) => sum + item.each * item.found.length, 0);
  const [, need] = count.needs.find(([most]) => halves <= most);
  const action = need !== null && points < need ? decision : "keep";
  return { action, halves, items, points, need, why: need === null ? "always" : action };
}
