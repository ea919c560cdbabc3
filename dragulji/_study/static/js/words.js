// The server's words, choices and limits, and this browser's own preferences.

export const setup = { words: {}, lang: "en", locale: "en" };

/** A sentence from the catalogue, with its {fields} filled in. */
export function t(key, values = {}) {
  return setup.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function signed(chips) {
  return chips.toLocaleString(setup.locale, { signDisplay: "exceptZero" }).replace("-", "−");
}

export const signOf = (chips) => (chips > 0 ? "gain" : chips < 0 ? "loss" : "");

export function when(seconds, withTime = true) {
  const time = withTime ? { hour: "2-digit", minute: "2-digit" } : {};
  return new Date(seconds * 1000).toLocaleString(setup.locale, { day: "numeric", month: "short", ...time });
}

const unsaved = new Map(); // where the browser allows no storage

export function preference(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? otherwise;
  } catch {
    return unsaved.get(key) ?? otherwise;
  }
}

export function prefer(key, value) {
  unsaved.set(key, value);
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // It then lasts until the page is closed.
  }
}
