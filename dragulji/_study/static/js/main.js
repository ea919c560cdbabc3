// The frame: tabs, settings, and which screen an address means.

import { clearToasts, complain, get, Refusal, sentence, watchServer } from "./api.js";
import { checkbox, closeSheets, fold, h, icon, ignoreDoubleTaps, put, segments, sheet } from "./dom.js";
import { ask } from "./screens/ask.js";
import { follow } from "./screens/follow.js";
import { lobby } from "./screens/lobby.js";
import { play } from "./screens/play.js";
import { practise } from "./screens/practise.js";
import { progress } from "./screens/progress.js";
import { rules } from "./screens/rules.js";
import { prefer, preference, setup, t } from "./words.js";

const TABS = { play: "tab_play", ask: "tab_ask", practise: "tab_practise", progress: "tab_progress", rules: "tab_rules" };
const lastSeen = {}; // a tab leads back to where it was left
let leaving = new AbortController();

function screenAt(tab, path, query) {
  if (tab === "play") return path.length ? play : lobby;
  if (tab === "ask") return query.has("record") ? follow : ask;
  return { practise, progress, rules }[tab];
}

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [, address, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const [first, ...rest] = address.split("/").filter(Boolean);
  const [tab, path] = Object.hasOwn(TABS, first) ? [first, rest] : ["play", []];
  const query = new URLSearchParams(search);
  const root = h("div");
  const remember = (hash) => {
    lastSeen[tab] = hash;
    history.replaceState(null, "", hash);
  };
  lastSeen[tab] = location.hash;
  closeSheets();
  document.title = `${t(TABS[tab])} · Dragulji`;
  drawTop(tab);
  put(document.getElementById("screen"), root);
  scrollTo(0, 0);
  try {
    await screenAt(tab, path, query)({ root, path, query, signal, remember });
  } catch (error) {
    if (!(error instanceof Refusal)) return complain(error);
    delete lastSeen[tab];
    put(root, h(".page", h("h1", t(TABS[tab])), h("p.problem", sentence(error.message)), h("a.button", { href: `#/${tab}` }, t("start_again"))));
    addEventListener("reconnected", route, { signal });
  }
}

function drawTop(current) {
  const link = ([tab, label]) => {
    const href = (tab !== current && lastSeen[tab]) || `#/${tab}`;
    return h("a", { href, "aria-current": tab === current ? "page" : null }, icon(tab), h("span", t(label)));
  };
  put(
    document.getElementById("top"),
    h("span.brand", icon("gem"), "Dragulji"),
    h("nav", Object.entries(TABS).map(link)),
    h("button.bare", { type: "button", "aria-label": t("settings"), onclick: settings }, icon("settings")),
  );
}

function settings() {
  const themes = [["auto", t("theme_auto")], ["light", t("theme_light")], ["dark", t("theme_dark")]];
  const speak = async (lang) => {
    prefer("lang", { over: setup.served_lang, lang });
    await load(lang).then(route, complain);
  };
  sheet(
    t("settings"),
    segments(t("language"), Object.entries(setup.languages), setup.lang, speak),
    segments(t("theme"), themes, preference("theme", "auto"), (theme) => (prefer("theme", theme), paint())),
    checkbox(t("tutor_setting"), preference("tutor", true), (wanted) => prefer("tutor", wanted)),
    fold(t("keyboard"), h("ul", ["keys_choose", "keys_move", "keys_play", "keys_leave", "keys_drill"].map((key) => h("li", t(key))))),
  );
}

function paint() {
  document.documentElement.dataset.theme = preference("theme", "auto");
}

async function load(lang) {
  setup.lang = lang;
  Object.assign(setup, await get("setup"));
  document.documentElement.lang = setup.locale;
}

/** The switch on this page, unless `--lang` has changed since; then `--lang`; then the browser's. */
function wantedLanguage() {
  const saved = preference("lang", {});
  const own = navigator.languages.map((each) => each.split("-")[0]).find((each) => each in setup.languages);
  return (saved.over === setup.served_lang && saved.lang) || setup.served_lang || own || setup.lang;
}

paint();
ignoreDoubleTaps();
if (location.search) history.replaceState(null, "", location.pathname + location.hash); // the token is now a cookie
await load("");
if (wantedLanguage() !== setup.lang) await load(wantedLanguage());
addEventListener("hashchange", () => {
  clearToasts();
  route();
  document.getElementById("screen").focus({ preventScroll: true });
});
watchServer();
route();
