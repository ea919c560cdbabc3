// The end of a deal: its settlement, how the evening stands, and the review.

import { complain, get, post } from "../api.js";
import { note, table } from "../blocks.js";
import { melds, rich } from "../cards.js";
import { button, fold, h, icon, put, saveFile } from "../dom.js";
import { turnList } from "../felt.js";
import { signed, signOf, t } from "../words.js";
import { recordAddress } from "./opening.js";
import { reviewPanel } from "./review.js";

const figure = (chips) => h("b.figure", { class: signOf(chips) }, signed(chips));

export function result(root, state, signal, onward) {
  const { id, deal, deals, view, result: found } = state;
  const address = `games/${id}/deals/${deal}`;
  const next = (game) => {
    history.replaceState(null, "", `#/play/${id}`);
    onward(game);
  };
  const proceed =
    deal < deals
      ? button(t("next_deal"), () => post(`${address}/next`, {}, signal).then(next, complain), { class: "primary", "data-control": "next" })
      : h("a.button.primary", { href: "#/play" }, t("new_game"));
  const own = found.players[0];
  const isLast = deal === deals && deals > 1;
  const step = (to, side) => to >= 1 && to <= state.dealt && h("a.bare", { href: `#/play/${id}/${to}`, "aria-label": t("deal_of", { deal: to, deals }) }, icon(side));
  const which = h("p.stepper", step(deal - 1, "left"), t("deal_of", state), step(deal + 1, "right"));
  // On a phone the review lies below the settlement, so its verdict is also shown at the top.
  const gist = h("button.gist.narrow-only", { type: "button", onclick: () => review.scrollIntoView() });
  const review = reviewPanel(t("review"), { game: id, deal }, signal, { onverdict: (text) => put(gist, rich(text, view.gems), h("b", t("see_review"))) });
  put(
    root,
    h(
      ".page.wide.result",
      h(".banner.baize", { class: found.won && "won" }, h("div", which, h("h1", found.headline)), own && h("p.net", signed(own.chips))),
      gist,
      note(state.house),
      h(
        ".columns",
        h("div", isLast && standings(state), settlement(found.players, view), deals > 1 && !isLast && standings(state)),
        h(
          "div",
          review,
          isLast && reviewPanel(t("review_evening"), { game: id }, signal, { waits: true }),
          h(
            "section.panel",
            h("h2", t("record")),
            fold(t("turns"), turnList(view.turns, view.gems)),
            h(".buttons", recordButtons(address, `dragulji-${id}-${deal}`), deal > 1 && saveButton(`games/${id}`, `dragulji-${id}`, t("save_evening"))),
          ),
        ),
      ),
      h(".sticky", proceed),
    ),
  );
  proceed.focus({ preventScroll: true });
}

function settlement(players, { gems, open }) {
  const items = (player) =>
    h("ul.items", player.items.map((item) => h("li", h("span", h("b", item.whose), ": ", rich(item.what, gems)), figure(item.chips))));
  const entry = (player, at) =>
    h(
      ".settled",
      h(".who", h("h3", player.name), h("span.tag", player.status), figure(player.chips)),
      player.groups.length > 0 && h(".baize.small", melds(player.groups, gems)),
      at ? fold(t("itemised"), items(player)) : items(player),
    );
  return players.length > 0 && h("section.panel", h("h2", t("settlement")), h("p.note", rich(t("was_open", { card: open }))), players.map(entry));
}

function standings({ id, deal, deals, result: found }) {
  const links = found.standings[0].chips.map((_, at) => h("a", { href: `#/play/${id}/${at + 1}`, "aria-label": t("deal_of", { deal: at + 1, deals }) }, at + 1));
  const rows = found.standings.map((each) => [h(each.own ? "b" : "span", each.name), figure(each.total), ...each.chips.map(signed)]);
  return h(
    "section.panel",
    h("h2", deal === deals ? t("final_standings") : t("standings")),
    table({ headers: [t("player"), t("total"), ...links], rows }),
    found.transfers.length > 0 && [h("h3", t("square_up")), h("ul", found.transfers.map((line) => h("li", line)))],
  );
}

function saveButton(address, name, label) {
  const save = ({ text }) => saveFile(`${name}.txt`, text, "text/plain");
  return button(label, () => get(`${address}/record`).then(save, complain), { "data-control": "save" });
}

export function recordButtons(address, name, isInPlay) {
  const ask = ({ text, rules, opponents }) => (location.hash = recordAddress(text, rules, opponents));
  return [saveButton(address, name, t("save_record")), isInPlay && button(t("play_out"), () => get(`${address}/record`).then(ask, complain))];
}
