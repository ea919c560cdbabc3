// Starting a game, and the games so far.

import { complain, get, post, remove } from "../api.js";
import { card } from "../cards.js";
import { button, checkbox, field, fold, h, icon, put, range, segments, select, sheet } from "../dom.js";
import { houseForm, houseRules, preferRules, showingRules } from "../house.js";
import { isOffered } from "../rivals.js";
import { prefer, preference, setup, signed, signOf, t, when } from "../words.js";
import { openRecord } from "./opening.js";

export async function lobby({ root, signal }) {
  const listing = await get("games", signal);
  const [list, invitation] = [h("section.panel"), h("div")];
  const fan = h(".hero-cards", { "aria-hidden": true }, ["JH", "QH", "KH", "7S", "JK"].map((name) => card(name, ["7S"])));
  const credit = setup.lang === "en" ? null : h("p.note", t("translated"));
  put(root, h(".page.wide", h(".hero.baize", fan, h("div", h("h1", "Dragulji"), h("p", t("tagline")), invitation)), h(".columns", newGame(), list), credit));
  showingRules(houseRules());
  drawGames(list, invitation, listing);
}

function newGame() {
  const { members } = setup;
  const most = setup.players.at(-1);
  const usual = { players: members.length ? Math.min(most, members.length + 1) : 4, styles: range(1, most - 1).map((n) => members[n - 1] ?? "casual") };
  const saved = preference("game", {});
  const isSameClub = (saved.members ?? 0) === members.length && saved.styles?.every(isOffered);
  const plan = { deals: 1, name: "", ...saved, ...(isSameClub ? {} : usual), members: members.length };
  const styles = setup.opponents.filter((each) => each.is_player).map((each) => [each.name, each.title]);
  const [rivals, about, seats] = [h("div"), h("p.note"), h(".fields")];
  const lineUp = () => plan.styles.slice(0, plan.players - 1);
  const drawAll = () => {
    const mixed = new Set(lineUp()).size > 1;
    const choose = (style) => {
      if (style) plan.styles.fill(style);
      drawAbout();
      drawSeats();
    };
    put(rivals, field(t("opponents"), select(mixed ? [["", t("mixed_table")], ...styles] : styles, mixed ? "" : plan.styles[0], choose)));
    drawAbout();
  };
  const drawAbout = () => put(about, new Set(lineUp()).size === 1 && setup.opponents.find((each) => each.name === plan.styles[0]).about);
  const drawSeats = () =>
    put(seats, lineUp().map((style, at) => field(t("rival_n", { number: at + 1 }), select(styles, style, (chosen) => ((plan.styles[at] = chosen), drawAll())))));
  const name = h("input", { type: "text", maxlength: setup.most_letters, value: plan.name, placeholder: t("guest"), autocomplete: "nickname" });
  const deal = h("button.button.primary.broad", t("deal_cards"));
  const key = crypto.getRandomValues(new Uint32Array(4)).join();
  const start = async (event) => {
    event.preventDefault();
    plan.name = name.value;
    prefer("game", plan);
    deal.disabled = true;
    const asked = { key, opponents: lineUp(), deals: plan.deals, name: plan.name, rules: houseRules() };
    await post("games", asked).then((game) => (location.hash = `#/play/${game.id}`), complain);
    deal.disabled = false;
  };
  drawAll();
  drawSeats();
  return h(
    "form.panel",
    { onsubmit: start },
    h("h2", t("new_game")),
    segments(t("players"), setup.players.map((n) => [n, n]), plan.players, (n) => ((plan.players = n), drawAll(), drawSeats())),
    h(
      ".fields",
      rivals,
      field(t("deals"), select(range(1, setup.most_deals).map((n) => [n, n]), plan.deals, (n) => (plan.deals = n))),
    ),
    about,
    deal,
    field(t("your_name"), name),
    checkbox(t("tutor_setting"), preference("tutor", true), (wanted) => prefer("tutor", wanted)),
    fold(t("each_rival"), seats),
    houseForm(houseRules(), preferRules),
  );
}

function drawGames(list, invitation, { games, more }) {
  const redraw = (listing) => drawGames(list, invitation, listing);
  const unfinished = games.find((game) => !game.over);
  put(invitation, unfinished ? h("a.button.primary", { href: `#/play/${unfinished.id}` }, t("continue_game")) : h("a", { href: "#/rules" }, t("learn_rules")));
  const earlier = () => get(`games/before/${games.at(-1).id}`).then((found) => redraw({ ...found, games: [...games, ...found.games] }), complain);
  const forget = (game) => {
    const confirmed = () => remove(`games/${game.id}`).then((left) => (dialog.close(), redraw(left)), complain);
    const dialog = sheet(t("delete_game"), h("p", t("delete_warning")), h(".buttons", button(t("cancel"), () => dialog.close()), button(t("delete_game"), confirmed, { class: "primary" })));
  };
  const row = (game) =>
    h(
      "li",
      h(
        "a",
        { href: `#/play/${game.id}` },
        h("span", h("b", when(game.started)), h("span.note", `${game.table} · ${game.over ? t("finished") : t("deal_of", game)}`)),
        h("b.figure", { class: signOf(game.chips) }, signed(game.chips)),
      ),
      h("button.bare", { type: "button", "aria-label": t("delete_game"), onclick: () => forget(game) }, icon("close")),
    );
  const rows = games.length ? h("ul.games", games.map(row)) : h("p.note", t("no_games"));
  put(list, h("h2", t("your_games")), rows, more && h(".buttons", button(t("earlier_games"), earlier)), openRecord(() => ({ rules: houseRules() })));
}
