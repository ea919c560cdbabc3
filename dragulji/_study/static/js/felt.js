// The table as one seat sees it: the rivals, the open card, the stock and the pile.

import { card, chip, melds, rich, spoken } from "./cards.js";
import { h, icon, put, range, sheet, slideFrom } from "./dom.js";
import { setup, signed, t } from "./words.js";

const KNOWN_SHOWN = 3;

export class Felt {
  /** `below` are the elements under the middle of the table: the hand and its tools. */
  constructor(...below) {
    this.rivals = h(".rivals");
    this.middle = h(".middle");
    this.prompt = h("p.prompt", { "aria-live": "polite" });
    this.element = h("section.felt", { "aria-label": t("table") }, this.rivals, this.middle, this.prompt, below);
  }

  /** `draws` has a function for the stock and for the pile, where they may be taken. */
  show(view, draws = {}) {
    this.view = view;
    const rivals = [...view.seats.slice(view.seat), ...view.seats.slice(0, view.seat - 1)];
    this.rivals.classList.toggle("many", rivals.length > 4);
    this.places = new Map(rivals.map((seat) => [seat.seat, this.rival(seat)]));
    put(this.rivals, [...this.places.values()]);

    const top = view.top_unseen ? undefined : view.pile.at(-1);
    const stock = { type: "button", "aria-label": t("draw"), disabled: !draws.stock, onclick: draws.stock };
    this.stock = h("button.card.back", stock, icon("gem", "pip"));
    const take = top && { "aria-label": t("take", { card: spoken(top, view.gems) }), disabled: !draws.pile, onclick: draws.pile };
    this.top = top ? card(top, view.gems, take) : h("span.card.empty");
    this.pile = h(".spot.pile", this.top, h("button.label", { type: "button", onclick: () => this.showPile() }, t("pile_of", { cards: view.pile.length })));
    const marks = (label, names) => h(".marks", h("span.label", label), h("span", names.map((name) => chip(name, view.gems))));
    put(
      this.middle,
      h(".opened", h(".spot", card(view.open), h(".label", t("open_short"))), h(".key", marks(t("gems"), view.gems), marks(t("marriage"), view.marriage))),
      h(".heaps", h(".spot", this.stock, h(".label", t("stock_of", { cards: view.stock }))), this.pile),
    );
  }

  say(text) {
    put(this.prompt, rich(text, this.view.gems));
  }

  /** The card just thrown slides to the pile from its rival, or from a place in the hand. */
  throwFrom(seat, place) {
    slideFrom(this.top, place ?? this.places.get(seat)?.getBoundingClientRect(), 320);
  }

  rival(seat) {
    const { gems, turn, turns } = this.view;
    const threw = turns.findLast((each) => each.seat === seat.seat)?.threw;
    const shown = seat.shows.slice(-KNOWN_SHOWN).map((name) => chip(name, gems));
    const line = (label, cards) => h("span.line", h("span.label", label), h("span.chips", cards));
    return h(
      "button.rival",
      { type: "button", class: `${seat.left ? "left" : ""} ${seat.seat === turn ? "to-move" : ""}`, onclick: () => this.showRival(seat) },
      h("span.who", h("b", seat.name), seat.total ? h("span.total", signed(seat.total)) : null),
      !seat.left && !threw && h("span.backs", range(1, 4).map(() => h("span"))),
      seat.left ? line(seat.left === "pass" ? t("passed") : t("dropped"), shown) : [threw && line(t("threw"), chip(threw, gems)), shown.length > 0 && line(t("took"), shown)],
    );
  }

  showRival(seat) {
    const { gems, turns } = this.view;
    const own = turns.filter((each) => each.seat === seat.seat);
    const groups = [
      { label: seat.left ? t("shows_gems") : t("still_holds"), cards: seat.shows },
      { label: t("all_thrown"), cards: own.map((each) => each.threw).filter(Boolean) },
    ].filter((group) => group.cards.length);
    const style = setup.opponents.find((each) => each.name === seat.style);
    sheet(seat.name, style && h("p.note", `${style.title}: ${style.about}`), groups.length > 0 && h(".baize", melds(groups, gems)), turnList(own, gems));
  }

  showPile() {
    const { pile, gems } = this.view;
    const cards = pile.toReversed();
    sheet(t("pile"), cards.length ? h(".baize", melds([{ label: t("latest_first"), cards }], gems)) : h("p", t("pile_empty")));
  }
}

/** Latest first. With `onpick`, each is a button that gives its place in the list. */
export function turnList(turns, gems, onpick) {
  if (!turns.length) return h("p.note", t("no_turns"));
  const said = (turn, at) => (onpick ? h("button.said", { type: "button", onclick: () => onpick(at) }, rich(turn.said, gems)) : h("span", rich(turn.said, gems)));
  const line = (turn, at) => h("li", h("span.round", { title: t("round_n", { round: turn.round }) }, turn.round), said(turn, at));
  return h("ul.turns", turns.map(line).reverse());
}
