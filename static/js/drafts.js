// What is typed in a form with data-draft stays in this browser until the server has stored it.

import { on } from "./on.js";

const PREFIX = "draft:";
const fields = (form) => [...form.querySelectorAll("textarea, input[type=text]")];
const chosen = (form) => [...form.querySelectorAll("select")];
const ticked = (form) => [...form.querySelectorAll(":is([type=checkbox], [type=radio]):checked:not([value=''])")];

export const isTypedIn = (root) => fields(root).some((box) => box.value !== box.defaultValue);
export const forget = (key) => localStorage.removeItem(PREFIX + key);

export function draftsUnder(start) {
  return Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX + start))
    .map((name) => [name.slice(PREFIX.length), JSON.parse(localStorage[name])]);
}

function restore(root) {
  for (const form of [root, ...root.querySelectorAll("form")]) {
    const kept = form.dataset.draft && localStorage.getItem(PREFIX + form.dataset.draft);
    for (const [name, text] of Object.entries(JSON.parse(kept ?? "{}"))) {
      form.elements[name][text === true ? "checked" : "value"] = text;
      if (form.elements[name].matches("textarea, [type=text]")) form.elements[name].closest("details")?.setAttribute("open", "");
    }
  }
}

on("input", "[data-draft]", (form) => {
  const typed = fields(form).filter((box) => box.value || box.defaultValue);
  const kept = [...typed.map((box) => [box.name, box.value]), ...ticked(form).map((box) => [box.type === "radio" ? box.id : box.name, true])];
  if (!kept.length) return forget(form.dataset.draft);
  kept.push(...chosen(form).map((list) => [list.name, list.value]));
  localStorage.setItem(PREFIX + form.dataset.draft, JSON.stringify(Object.fromEntries(kept)));
});
on("stored", "[data-draft]", (form) => forget(form.dataset.draft));
on("submit", "[data-sign-out]", () => draftsUnder("").forEach(([key]) => forget(key)));
document.addEventListener("htmx:load", ({ target }) => restore(target));
