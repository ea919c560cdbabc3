// A deal in play. Every move that it offers is one that the server listed as legal.

import { complain, get, post } from "../api.js";
import { rich } from "../cards.js";
import { button, closeSheets, h, icon, isCalm, pause, put, sheet, shortcuts } from "../dom.js";
import { Felt, turnList } from "../felt.js";
import { Hand } from "../hand.js";
import { showingRules } from "../house.js";
import { reasons, verdict } from "../prices.js";
import { preference, signed, t } from "../words.js";
import { recordButtons, result } from "./result.js";

const A_TURN = 750; // milliseconds, or less at a big table
const A_ROUND = 2800;

export async function play({ root, path, signal }) {
  const [game, deal] = path.map((part) => Number.parseInt(part, 10) || 0);
  const state = await get(deal ? `games/${game}/deals/${deal}` : `games/${game}`, signal);
  present(root, state, signal);
}

function present(root, state, signal) {
  scrollTo(0, 0);
  showingRules(state.rules);
  if (state.result) result(root, state, signal, (next) => present(root, next, signal));
  else new Deal(root, state, signal);
}

class Deal {
  constructor(root, state, outer) {
    this.ending = new AbortController();
    Object.assign(this, { root, outer, state, busy: false, address: `games/${state.id}/deals/${state.deal}` });
    outer.addEventListener("abort", () => this.ending.abort());
    const { signal } = this.ending;
    this.hand = new Hand({
      place: this.address,
      onselect: () => this.drawControls(),
      onplay: () => this.discard(),
      pile: () => this.felt.pile,
    });
    [this.head, this.tools, this.actions, this.log] = [h(".table-head"), h(".tools"), h(".actions.slotted"), h(".log", { tabindex: 0 })];
    this.felt = new Felt(this.hand.element, this.tools, this.actions);
    this.felt.element.prepend(this.head);
    put(root, h(".playing", this.felt.element, h("aside.panel", h("h2", t("turns")), this.log)));
    shortcuts(signal, (key, event) => this.key(key, event));
    // Another tab may have moved, or the server may have been started again.
    for (const event of ["focus", "reconnected"]) addEventListener(event, () => this.refresh(), { signal });
    this.show(state);
  }

  can(action) {
    return !this.busy && this.state.legal.includes(action);
  }

  show(state, from) {
    if (this.ending.signal.aborted) return;
    if (state.result || state.deal !== this.state.deal) {
      this.ending.abort();
      return present(this.root, state, this.outer);
    }
    Object.assign(this, { state, busy: false, advised: null });
    closeSheets(); // a warning or a hint was about the last move
    const { view, legal } = state;
    const draw = (action) => legal.includes(action) && (() => this.move(action));
    this.drawTable(view, { stock: draw("stock") || null, pile: draw("pile") || null });
    this.hand.show(view.hand, view.gems, from);
    this.hand.mark(null, "advised");
    this.felt.element.dataset.number = state.number;
    const prompts = [[state.win, "prompt_win"], [!draw("stock"), "prompt_discard"], [draw("pass"), "prompt_pass"], [draw("drop"), "prompt_drop"], [true, "prompt_draw"]];
    this.felt.say(t(prompts.find(([fits]) => fits)[1]));
  }

  drawTable(view, draws) {
    const { total } = view.seats[view.seat - 1];
    this.felt.show(view, draws);
    const title = [t("deal_of", this.state), t("round_n", view), this.state.deal > 1 && t("your_total", { chips: signed(total) })];
    const house = this.state.house && h("a", { href: "#/rules" }, t("house_rules"));
    put(this.head, h("h1", title.filter(Boolean).join(" · ")), house, h("button.tool", { type: "button", onclick: () => this.showTurns() }, t("turns")));
    put(this.log, turnList(view.turns, view.gems));
  }

  drawControls() {
    const { hand, state } = this;
    const { view } = state;
    const { chips } = state.rules;
    const focused = document.activeElement?.dataset.control;
    const tool = (name, label, onclick, more) => h("button.tool", { type: "button", "data-control": name, onclick, ...more }, label);
    const nudge = (name, step, label) => tool(name, icon(name), () => (hand.nudge(step), this.drawControls()), { "aria-label": label, "data-repeats": true });
    put(
      this.tools,
      h("span.standing", hand.hand.standing),
      hand.selected && [nudge("left", -1, t("move_left")), nudge("right", 1, t("move_right"))],
      hand.own ? tool("order", t("by_melds"), () => hand.groupByMelds()) : tool("order", t("by_suit"), () => hand.sortBySuit()),
      tool("hint", t("hint"), () => this.hint(), { disabled: this.busy }),
    );
    const offer = (action, label, kind = "primary") =>
      button(rich(label, view.gems), () => this.move(action), {
        class: `${kind} ${action === this.advised ? "advised" : ""}`,
        "data-action": action,
        disabled: !this.can(action),
      });
    const has = (action) => state.legal.includes(action);
    const discard = `discard ${hand.choice}`;
    const cannot = hand.choice ? t("just_taken", { card: hand.choice }) : t("choose_card");
    put(
      this.actions,
      has("pass") && offer("pass", t("pass_for", { chips: signed(-chips.pass_fee) }), "quiet"),
      has("drop") && offer("drop", t("drop_for", { chips: signed(-chips.drop_fee) }), "quiet"),
      has("stock") && offer("stock", t("draw_short")),
      has("pile") && offer("pile", t("take", { card: view.pile.at(-1) })),
      !has("stock") && offer(discard, has(discard) ? t("throw", { card: hand.choice }) : cannot, state.win ? "quiet" : "primary"),
      state.win && offer(this.win(), t("go_out")),
    );
    this.actions.classList.toggle("busy", this.busy);
    if (focused) this.tools.querySelector(`[data-control=${focused}]`)?.focus();
  }

  /** With the chosen card if that wins, and else with the one that pays best. */
  win() {
    const chosen = `out ${this.hand.choice}`;
    return this.state.legal.includes(chosen) ? chosen : this.state.win;
  }

  discard() {
    const out = `out ${this.hand.choice}`;
    this.move(this.can(out) ? out : `discard ${this.hand.choice}`);
  }

  key(key, event) {
    if (key === "h") this.hint();
    else if (key === "l") this.move(this.can("pass") ? "pass" : "drop");
    else if (key === "o") this.move(this.win());
    else if (key === "s" || key === "p") this.move(key === "s" ? "stock" : "pile");
    else if (key.match(/^arrow(left|right)$/) && !event.defaultPrevented) {
      this.hand.select(this.hand.selected ?? this.hand.drawn ?? this.hand.faces[0]);
      this.hand.focus();
    }
  }

  async move(action, tutor = preference("tutor", true)) {
    if (!this.can(action)) return;
    const source = { stock: this.felt.stock, pile: this.felt.top }[action]?.getBoundingClientRect();
    const answer = await this.send("moves", { action, tutor });
    if (answer?.warning) this.warn(action, answer.warning);
    else if (answer) {
      await this.replay(answer, action);
      this.show(answer, source);
      if (document.activeElement === document.body && !answer.result) this.hand.focus();
    }
  }

  async send(what, fields) {
    this.busy = true;
    try {
      return await post(`${this.address}/${what}`, { number: this.state.number, ...fields }, this.ending.signal);
    } catch (error) {
      complain(error);
      if (error.status === 409) setTimeout(() => this.refresh());
    } finally {
      this.busy = false;
      this.drawControls();
    }
  }

  async refresh() {
    if (this.busy) return;
    const known = this.state;
    const state = await get(`games/${known.id}`, this.ending.signal).catch(complain);
    const isNews = state && (state.number !== known.number || state.deal !== known.deal);
    if (isNews && !this.busy && this.state === known) this.show(state);
  }

  /** The rivals' turns, one at a time. After the player has left, there is nothing to watch. */
  async replay(next, action) {
    const [before, after] = [this.state.view, next.view];
    const thrown = action.startsWith("discard") && this.hand.find(action.split(" ")[1]);
    if (!thrown) return;
    const place = thrown.getBoundingClientRect();
    Object.assign(this.hand, { thrown, selected: null });
    if (isCalm()) return;
    this.busy = true;
    this.hand.show(after.hand, after.gems);
    const view = { ...before, seats: [...before.seats], pile: [...before.pile] };
    const wait = Math.min(A_TURN, A_ROUND / (after.turns.length - before.turns.length + 1));
    for (let count = before.turns.length; count <= after.turns.length && !this.ending.signal.aborted; count++) {
      const turn = after.turns[count - 1];
      const isOwn = turn.seat === view.seat;
      if (turn.took && !isOwn) view.pile.pop();
      if (turn.threw) view.pile.push(turn.threw);
      view.seats[turn.seat - 1] = after.seats[turn.seat - 1];
      this.drawTable(Object.assign(view, { turn: turn.seat, turns: after.turns.slice(0, count) }));
      this.felt.say(turn.said);
      if (turn.threw) this.felt.throwFrom(turn.seat, isOwn ? place : null);
      await pause(isOwn ? 380 : next.result && count === after.turns.length ? 1300 : wait);
    }
  }

  advise(action) {
    this.advised = action;
    this.hand.mark(action.split(" ")[1], "advised");
    this.drawControls();
  }

  warn(action, warning) {
    const { gems } = this.state.view;
    const anyway = button(t("play_anyway"), () => (dialog.close(), this.move(action, false)), { "data-control": "anyway" });
    const again = button(t("think_again"), () => dialog.close(), { class: "primary", autofocus: true });
    const dialog = sheet(t("tutor"), h("p.lead", rich(warning.verdict, gems)), reasons(warning.reasons, gems), h(".buttons", anyway, again));
    this.advise(warning.best);
  }

  async hint() {
    const advice = !this.busy && (await this.send("hint"));
    if (!advice) return;
    this.advise(advice.best);
    sheet(t("hint"), verdict(advice, this.state.view.gems));
  }

  showTurns() {
    const { turns, gems } = this.state.view;
    sheet(t("turns"), turnList(turns, gems), h(".buttons", recordButtons(this.address, `dragulji-${this.state.id}-${this.state.deal}`, true)));
  }
}
