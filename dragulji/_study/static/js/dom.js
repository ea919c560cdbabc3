// Making elements. Text is only ever added as text, so no name can become markup.

import { t } from "./words.js";

/** `h("button.primary", {onclick}, "Deal")`. Children that are null or false are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  return fill(element, rest);
}

export function svg(tag, ...rest) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), rest);
}

function fill(element, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(...String(value || "").split(" ").filter(Boolean));
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(rest));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const put = (parent, ...children) => parent.replaceChildren(...present(children));

export const range = (from, to) => Array.from({ length: Math.max(0, to - from + 1) }, (_, at) => from + at);

export function icon(name, kind = "icon") {
  return svg("svg", { class: kind, "aria-hidden": true }, svg("use", { href: `#${name}` }));
}

export function button(label, onclick, attributes = {}) {
  return h("button.button", { type: "button", onclick, ...attributes }, label);
}

export const field = (label, control) => h("label.field", h("span", label), control);

export const fold = (title, ...children) => h("details.fold", h("summary", title), h(".folded", children));

/** `choices` are [value, label] pairs, and `onchange` is given the value as it was listed. */
export function select(choices, chosen, onchange) {
  const options = choices.map(([value, label]) => h("option", { selected: value === chosen }, String(label)));
  return h("select", { onchange: (event) => onchange(choices[event.target.selectedIndex][0]) }, options);
}

let radioGroups = 0;

/** A row of radio buttons that looks like one control. */
export function segments(label, choices, chosen, onchange) {
  const name = `segments-${++radioGroups}`;
  const each = choices.map(([value, text]) =>
    h("label", h("input", { type: "radio", name, checked: value === chosen, onchange: () => onchange(value) }), h("span", String(text))),
  );
  return h("fieldset.segments", h("legend", label), h(".row", each));
}

export function checkbox(label, checked, onchange) {
  const box = h("input", { type: "checkbox", checked, onchange: () => onchange(box.checked) });
  return h("label.check", box, h("span", label));
}

/** A dialog, which on a phone rises from the bottom. It removes itself when closed. */
export function sheet(title, ...children) {
  const close = h("button.bare", { type: "button", "aria-label": t("close"), onclick: () => dialog.close() }, icon("close"));
  const dialog = h(
    "dialog.sheet",
    { "aria-label": title, onclose: () => dialog.remove(), onclick: (event) => event.target === dialog && dialog.close() },
    h(".sheet-head", h("h2", title), close),
    h(".sheet-body", { tabindex: 0 }, children),
  );
  closeSheets();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeSheets() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };

/** The second tap of a pair does nothing, whatever has come to lie under it. */
export function ignoreDoubleTaps() {
  let last = { timeStamp: -Infinity };
  const listener = (event) => {
    if (!event.detail || !event.target.closest("button, a, dialog") || event.target.closest("label, [data-repeats]")) return;
    const isNear = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP.pixels;
    if (isNear && event.timeStamp - last.timeStamp < DOUBLE_TAP.milliseconds) {
      event.preventDefault();
      event.stopPropagation();
    } else last = event;
  };
  document.addEventListener("click", listener, { capture: true });
}

export function saveFile(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** Slide an element to where it is now, from the middle of a rectangle where it was. */
export function slideFrom(element, was, milliseconds = 260) {
  if (!element || !was || isCalm()) return;
  const now = element.getBoundingClientRect();
  const dx = was.x + was.width / 2 - now.x - now.width / 2;
  const dy = was.y + was.height / 2 - now.y - now.height / 2;
  if (Math.abs(dx) + Math.abs(dy) < 2) return;
  element.animate({ translate: [`${dx}px ${dy}px`, "0 0"] }, { duration: milliseconds, easing: "ease-out" });
}

/** Single keys, for as long as the screen lasts, except while typing or in a dialog. */
export function shortcuts(signal, actions) {
  const listener = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.target.closest("input:not([type=radio]), textarea, select") || document.querySelector("dialog[open]")) return;
    actions(event.key.toLowerCase(), event);
  };
  document.addEventListener("keydown", listener, { signal });
}
