// What has been tapped, and drawing the page from it.
const RANK_NAMES = "2 3 4 5 6 7 8 9 10 J Q K A".split(" "), SUIT_SIGNS = "♣♠♦♥";
const SUITS_AS_HELD = [0, 2, 1, 3];  // the colours alternate
const WORDS = DATA.words;
const newDeal = () => ({ place: "open", round: 1, passed: 0, rivals: Infinity, open: [], hand: [], pile: [], seen: [], changing: false, offered: [] });
const state = { players: DATA.players, table: DATA.table, seat: 1, ...newDeal(), ...history.state };

const find = selector => document.querySelector(selector);
const span = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
const fill = (sentence, values) => sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const sayNumber = number => String(number).replace("-", "−");
const sayHalves = halves => `${Math.floor(halves / 2) || ""}${halves % 2 ? "½" : ""}`;
// The last mark keeps a suit from being drawn as an emoji.
const sayCard = card => (card === JOKER ? "JK★" : `${RANK_NAMES[card % LANE]}${SUIT_SIGNS[Math.floor(card / LANE)]}\ufe0e`);
const sayCards = cards => cards.map(sayCard).join(" ");
const isGem = card => state.open.length > 0 && gemsOf(state.open[0]).includes(card);
const hasPile = () => state.round === 3 || state.passed < state.seat - 1;
const inPlay = () => [...state.open, ...state.hand, ...state.pile, ...state.seen];

function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function onTap(button, change) {
  button.onclick = () => {
    change();
    draw();
    history.replaceState(state, "");  // which outlasts a reload, and needs no storage
  };
  return button;
}

function face(card) {
  const button = element("button", sayCard(card), { type: "button", className: "face", value: card });
  if (card === JOKER) button.setAttribute("aria-label", WORDS.joker);
  button.classList.toggle("joker", card === JOKER);
  button.classList.toggle("red", card >= 2 * LANE);
  button.classList.toggle("gem", isGem(card));
  return button;
}

function nextPlace() {
  if (!state.open.length) return "open";
  if (state.hand.length < HAND_SIZE) return "hand";
  return hasPile() && !state.pile.length ? "pile" : null;
}

// Whether adding the card to the hand means that it was taken from the pile in round 1.
const isTaken = card => state.changing && state.offered.includes(card) && state.seen.includes(card);

function canAdd(card) {
  const { place } = state, replaced = place === "open" || place === "pile" ? state[place] : [];
  if (place === "open" && card === JOKER) return false;
  if (place === "hand" && state.hand.length === HAND_SIZE) return false;
  return isTaken(card) || copiesOf(card, inPlay()) - copiesOf(card, replaced) < copiesInPlay(card, null);
}

function add(card) {
  const { place } = state;
  if (isTaken(card)) state.seen.splice(state.seen.indexOf(state.offered.pop()), 1);
  state[place] = place === "open" || place === "pile" ? [card] : [...state[place], card];
  if (place === "open" || place === "pile") state.place = nextPlace() || "hand";
  else if (place === "hand" && !state.changing) state.place = nextPlace() || place;
}

// A change to one setting can make those below it impossible.
function settle() {
  state.seat = Math.min(state.seat, state.players);
  state.passed = Math.min(state.passed, state.seat - 1, state.players - 2);
  state.rivals = Math.min(state.rivals, state.round === 3 ? state.players - 1 : Infinity);
  if (!hasPile()) state.pile = [];
  if (!hasPile() && state.place === "pile") state.place = "hand";
}

function choose(name, value) {
  state[name] = value;
  if (name === "players") state.rivals = Infinity;
  if (name === "round") {
    state.changing = value === 3 && state.hand.length === HAND_SIZE;
    if (state.changing) {
      state.offered = state.pile.splice(0);
      state.seen.push(...state.offered);
    }
    state.rivals = state.players - 1 - state.passed;
  }
  settle();
  if (state.changing) state.place = "hand";
  else if (state.place !== "seen") state.place = nextPlace() || state.place;
  if (name === "players" || name === "table") location.replace(`#players=${state.players}&table=${state.table}`);
}

function drawSetting(name, values, shown, say = String) {
  const row = find(`#${name}`), box = row.lastElementChild;
  row.hidden = !shown;
  if (box.dataset.values !== String(values)) {
    box.dataset.values = values;
    box.replaceChildren(...values.map(value => onTap(
      element("button", say(value), { type: "button", value }),
      () => value === state[name] || choose(name, value),
    )));
  }
  for (const button of box.children) button.setAttribute("aria-pressed", button.value === String(state[name]));
}

function drawSettings() {
  const { players, seat } = state, first = state.round === 1, tables = Object.keys(DATA.cards).sort().reverse();
  drawSetting("players", Object.keys(DATA.cards[state.table]).map(Number), true);
  drawSetting("table", tables, tables.length > 1, table => WORDS.tables[table]);
  drawSetting("round", [1, 3], true);
  drawSetting("seat", span(1, players), first);
  drawSetting("passed", span(0, Math.min(seat - 1, players - 2)), first && seat > 1 && players > 2);
  drawSetting("rivals", span(1, players - 1), !first);
}

function drawEntry() {
  const held = state[state.place];
  const summaries = {
    open: sayCards(state.open), hand: `${state.hand.length}/${HAND_SIZE}`, pile: sayCards(state.pile), seen: state.seen.length,
  };
  for (const tab of find("nav").children) {
    tab.setAttribute("aria-pressed", tab.dataset.place === state.place);
    tab.disabled = tab.dataset.place === "pile" && !hasPile();
    tab.lastElementChild.textContent = summaries[tab.dataset.place] || "–";
  }
  const order = card => (card === JOKER ? 2000 : 1000 * isGem(card) + LANE * SUITS_AS_HELD[Math.floor(card / LANE)] + card % LANE);
  find("#tray").replaceChildren(...[...held].sort((a, b) => order(a) - order(b)).map(
    card => onTap(face(card), () => {
      held.splice(held.indexOf(card), 1);
      if (state.changing) state.seen.push(card);
    }),
  ));
  find("#keys").hidden = state.place === "hand" && state.hand.length === HAND_SIZE;
  for (const key of find("#keys").children) {
    const card = Number(key.value), copies = copiesOf(card, held);
    key.disabled = !canAdd(card);
    key.classList.toggle("gem", isGem(card));
    if (copies) key.dataset.held = copies;
    else delete key.dataset.held;
  }
}

function itemRow({ name, each, found }) {
  const say = name === "half_opening" ? run => `${sayCard(run[0])}–${sayCard(run[3])}` : sayCards;
  const row = element("tr", "", { className: found.length ? "" : "nothing" });
  const label = element("th", WORDS.items[name], { scope: "row" });
  label.append(element("small", found.map(say).join(", ")));
  row.append(label, element("td", `${found.length} × ${sayNumber(each)}`), element("td", sayNumber(found.length * each)));
  return row;
}

function drawAnswer(count, decision) {
  const verdict = find("#verdict"), [said, hint] = verdict.children, next = nextPlace();
  if (state.changing || next === "open" || next === "hand") {
    said.textContent = fill(WORDS.prompts[next === "open" || next === "hand" ? next : "changes"], { count: HAND_SIZE - state.hand.length });
    hint.textContent = "";
    delete verdict.dataset.action;
    find("#count").hidden = true;
    return;
  }
  const stayed = decision === "pass" ? state.seat - 1 - state.passed : state.rivals;
  const toCome = decision === "pass" ? state.players - state.seat : 0;
  const answer = answerAt(count, { ...state, open: state.open[0], decision, stayed, toCome }, DATA.rules);
  const values = { points: sayNumber(answer.points), need: sayNumber(answer.need), cards: sayCards(answer.opening || []) };
  const hasOuts = answer.items.some(item => item.name === "out" && item.found.length);
  const matters = hasOuts && answer.need !== null;
  verdict.dataset.action = answer.action;
  said.textContent = fill(WORDS.verdicts[answer.why], values);
  hint.textContent = !matters ? "" : next ? WORDS.prompts.pile : state.place === "seen" ? WORDS.prompts.seen : "";
  find("#count").hidden = !answer.items.length;
  find("#count tbody").replaceChildren(...answer.items.map(itemRow));
  find("#score").textContent = values.points;
  const rivals = { stayed, to_come: toCome, rivals: sayHalves(answer.halves) };
  find("#crowd").textContent = fill(count.undecided === 1 ? WORDS.inHalves : WORDS.stillIn, rivals);
}

function draw() {
  settle();
  const card = DATA.cards[state.table][state.players], decision = state.round === 1 ? "pass" : "drop";
  drawSettings();
  drawEntry();
  drawAnswer(card[decision], decision);
  find("#about").textContent = card.about;
  find("#decision").textContent = WORDS.decisions[decision];
  find("#lines").replaceChildren(...card[decision].lines.map(line => element("li", line)));
  find("#legend").replaceChildren(...card.legend.map(line => element("li", line)));
  find("#worth").textContent = card.worth;
}

function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  if (Object.keys(DATA.cards).includes(asked.get("table"))) state.table = asked.get("table");
  if (Object.keys(DATA.cards[state.table]).includes(asked.get("players"))) state.players = Number(asked.get("players"));
  draw();
}

for (const suit of SUITS_AS_HELD) {
  const cards = span(LANE * suit, LANE * suit + RANKS - 1).concat(suit === 3 ? [JOKER] : []);
  const keys = cards.map(card => onTap(face(card), () => add(card)));
  keys[0].classList.add("first");
  find("#keys").append(...keys);
}
for (const tab of find("nav").children) onTap(tab, () => Object.assign(state, { place: tab.dataset.place, changing: state.changing && tab.dataset.place === "hand" }));
onTap(find("#clear"), () => Object.assign(state, newDeal()));
addEventListener("hashchange", readAddress);
readAddress();
