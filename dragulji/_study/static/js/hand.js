// The player's hand: grouped as the server groups it, until the player moves a card.

import { card } from "./cards.js";
import { h, put, slideFrom } from "./dom.js";
import { prefer, preference, t } from "./words.js";

const DRAG_FROM = 8; // pixels
const nameOf = (face) => face.dataset.card;
const sameCards = (some, others) => String([...some].sort()) === String([...others].sort());

export class Hand {
  /** `place` names the deal whose order is remembered; without one, cards cannot be moved. */
  constructor({ place, onselect, onplay, pile }) {
    Object.assign(this, { place, onselect, onplay, pile, groups: [], selected: null });
    const saved = preference("order", {});
    this.own = place && saved.place === place ? saved.groups : null;
    this.element = h(".hand.melds", { role: "group", "aria-label": t("your_hand"), class: place && "movable" });
    this.element.onkeydown = (event) => this.key(event);
  }

  get faces() {
    return this.groups.flat();
  }

  get choice() {
    return this.selected && nameOf(this.selected);
  }

  /** A card that is new to the hand slides in `from` that rectangle. */
  show(hand, gems, from) {
    Object.assign(this, { hand, gems });
    const spare = this.faces.filter((face) => face !== this.thrown);
    const faceFor = (name) => {
      const at = spare.findIndex((face) => nameOf(face) === name);
      return at < 0 ? this.newFace(name) : spare.splice(at, 1)[0];
    };
    const old = new Set(spare);
    this.arrange((this.own ? this.ownOrder() : hand.groups.map((group) => group.cards)).map((names) => names.map(faceFor)), from);
    const copies = this.faces.filter((face) => nameOf(face) === hand.drawn);
    const drawn = copies.find((face) => !old.has(face)) ?? copies.find((face) => face === this.drawn) ?? copies.at(-1);
    for (const face of this.faces) face.classList.toggle("drawn", face === drawn);
    Object.assign(this, { drawn, thrown: null });
    this.select(this.faces.includes(this.selected) ? this.selected : null);
  }

  /** The player's groups, less the cards that have gone, and with any new one at the end. */
  ownOrder() {
    const left = [...this.hand.cards];
    const thrown = this.faces.includes(this.thrown) && this.groups.map((group) => group.filter((face) => face !== this.thrown).map(nameOf));
    const kept = (thrown || this.own).map((names) => names.filter((name) => left.includes(name) && left.splice(left.indexOf(name), 1)));
    return [...kept, left];
  }

  groupByMelds() {
    this.own = null;
    prefer("order", {});
    this.show(this.hand, this.gems);
  }

  sortBySuit() {
    const runs = [];
    const suitOf = (name) => (this.gems.includes(name) || name === "JK" ? "wild" : name.at(-1));
    for (const name of this.hand.cards) {
      if (!runs.length || suitOf(runs.at(-1)[0]) !== suitOf(name)) runs.push([]);
      runs.at(-1).push(name);
    }
    this.own = runs;
    this.show(this.hand, this.gems);
  }

  select(face) {
    this.selected = face;
    const entry = face ?? this.drawn ?? this.faces[0];
    for (const each of this.faces) Object.assign(each, { ariaPressed: String(each === face), tabIndex: each === entry ? 0 : -1 });
    this.onselect();
  }

  find(name) {
    return this.choice === name ? this.selected : this.faces.findLast((face) => nameOf(face) === name);
  }

  mark(name, kind) {
    const marked = this.find(name);
    for (const face of this.faces) face.classList.toggle(kind, face === marked);
  }

  focus() {
    this.faces.find((face) => face.tabIndex === 0)?.focus({ preventScroll: true });
  }

  /** One place along. At the end of its group, a card first stands alone and then joins the next. */
  nudge(step) {
    const face = this.selected;
    const groups = this.groups.map((group) => [...group]);
    const at = groups.findIndex((group) => group.includes(face));
    const [group, next] = [groups[at], groups[at + step]];
    const place = group.indexOf(face);
    if (group.length === 1 && !next) return;
    group.splice(place, 1);
    if (place + step >= 0 && place + step <= group.length) group.splice(place + step, 0, face);
    else if (group.length) groups.splice(at + Math.max(step, 0), 0, [face]);
    else next.splice(step > 0 ? 0 : next.length, 0, face);
    this.own = [];
    this.arrange(groups);
  }

  arrange(groups, from) {
    const was = new Map(this.faces.map((face) => [face, face.getBoundingClientRect()]));
    const focused = this.faces.find((face) => face === document.activeElement);
    this.groups = groups.filter((group) => group.length);
    if (this.own) {
      this.own = this.groups.map((group) => group.map(nameOf));
      prefer("order", { place: this.place, groups: this.own });
    }
    const drawGroup = (faces) => {
      const known = this.hand.groups.find((group) => sameCards(group.cards, faces.map(nameOf)));
      return h(".meld", { class: known?.complete && "complete" }, h(".fan", faces), h(".label", known?.label));
    };
    put(this.element, this.groups.map(drawGroup));
    focused?.focus({ preventScroll: true });
    for (const face of this.faces) {
      face.style.transform = "";
      slideFrom(face, was.get(face) ?? from);
    }
  }

  newFace(name) {
    const face = card(name, this.gems, {
      onclick: () => face.wasDragged || this.select(face === this.selected ? null : face),
      ondblclick: (event) => face.pointer === "mouse" && !event.defaultPrevented && (this.select(face), this.onplay()),
      onpointerdown: (event) => {
        Object.assign(face, { wasDragged: false, pointer: event.pointerType });
        if (this.place && event.button === 0) this.drag(face, event);
      },
    });
    return face;
  }

  key(event) {
    const face = event.target.closest(".card");
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (face) face.wasDragged = false;
    if (event.key === "Enter" && face === this.selected) this.onplay();
    else if (step && event.shiftKey && this.place) {
      this.select(face);
      this.nudge(step);
    } else if (step) {
      this.select(this.faces.at((this.faces.indexOf(face) + step * (face === this.selected)) % this.faces.length));
      this.focus();
    } else return;
    event.preventDefault();
  }

  drag(face, start) {
    let target = null;
    const aim = (next) => {
      target?.element.classList.remove(target.side);
      (target = next)?.element.classList.add(target.side);
    };
    face.setPointerCapture(start.pointerId);
    face.onpointermove = (event) => {
      const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (!face.wasDragged && Math.hypot(dx, dy) < DRAG_FROM) return;
      face.wasDragged = true;
      face.classList.add("dragged");
      face.style.transform = `translate(${dx}px, ${dy}px)`;
      aim(this.targetAt(event, face));
    };
    face.onpointerup = face.onpointercancel = (event) => {
      const found = event.type === "pointerup" && target;
      aim(null);
      face.onpointermove = face.onpointerup = face.onpointercancel = null;
      face.classList.remove("dragged");
      if (face.wasDragged) this.drop(face, found);
    };
  }

  /** The pile, one side of another card, or the bare felt, where a card starts a new group. */
  targetAt({ clientX, clientY }, face) {
    const under = document.elementsFromPoint(clientX, clientY);
    if (under.includes(this.pile())) return { element: this.pile(), side: "aimed" };
    const other = under.find((each) => each !== face && this.faces.includes(each));
    if (!other) return under.includes(this.element) ? { element: this.element, side: "apart" } : null;
    const box = other.getBoundingClientRect();
    return { element: other, side: clientX < box.x + box.width * 0.35 ? "before" : "after" };
  }

  drop(face, target) {
    if (!target || target.side === "aimed") {
      this.arrange(this.groups);
      this.select(face);
      if (target) this.onplay();
      return;
    }
    const groups = this.groups.map((group) => group.filter((each) => each !== face));
    const group = groups.find((each) => each.includes(target.element));
    if (group) group.splice(group.indexOf(target.element) + (target.side === "after"), 0, face);
    this.own = [];
    this.arrange(group ? groups : [...groups, [face]]);
    this.onselect();
  }
}
