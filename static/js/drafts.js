// What is typed in a form with data-draft stays in this browser until the server has stored it.

import { on } from "./on.js";

const PREFIX = "draft:";
const fields = (form) => [...form.querySelectorAll("textarea, input:is([type=text], [type=email], [type=number])")];
const chosen = (form) => [...form.querySelectorAll("select")];
const ticked = (form) => [...form.querySelectorAll(":is([type=checkbox], [type=radio]):checked:not([value=''])")];
const attached = (form) => [...form.querySelectorAll(".attached [type=hidden]")].map((file) => [file.name, file.value]);

export const isTypedIn = (root) => fields(root).some((box) => box.value !== box.defaultValue);
export const forget = (key) => localStorage.removeItem(PREFIX + key);

export function draftsUnder(start) {
  return Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX + start))
    .map((name) => [name.slice(PREFIX.length), JSON.parse(localStorage[name])]);
}

// The server draws the files that the address names. The blank says that there may be none.
export function addressWithFiles(form, files = attached(form)) {
  const address = new URL(location);
  const others = [...address.searchParams].filter(([name]) => !/^(option_)?file/.test(name));
  address.search = new URLSearchParams([...others, ["file", ""], ...files]);
  return address;
}

function restore(root) {
  for (const form of [root, ...root.querySelectorAll("form")]) {
    if (!form.dataset.draft || "asServed" in form.dataset) continue;
    const { files, ...kept } = JSON.parse(localStorage.getItem(PREFIX + form.dataset.draft) ?? "{}");
    // A task that came back without its files would be asked without them.
    if (files && `${files}` !== `${attached(form)}` && !new URLSearchParams(location.search).has("file")) {
      return location.replace(addressWithFiles(form, files));
    }
    for (const [key, value] of Object.entries(kept)) {
      const box = form.elements[key];
      if (!(box instanceof Element)) continue;
      // A link that names a Ring or a depth counts for more than an old draft's choice.
      if (box.type === "radio" && new URLSearchParams(location.search).has(box.name)) continue;
      if (value === true) box.checked = true;
      else if (box.value !== value) {
        box.value = value;
        box.closest("details")?.setAttribute("open", "");
        box.closest("[hidden]")?.removeAttribute("hidden");
      }
    }
    // Whatever is worked out from the form, such as a forecast, follows.
    if (Object.keys(kept).length) form.dispatchEvent(new Event("input"));
  }
}

on("input", "[data-draft]", (form) => {
  const typed = fields(form).filter((box) => box.value || box.defaultValue);
  const key = (box) => (form.elements[box.name] === box ? box.name : box.id);
  const kept = [...typed.map((box) => [key(box), box.value]), ...ticked(form).map((box) => [key(box), true])];
  if (!kept.length) return forget(form.dataset.draft);
  kept.push(...chosen(form).map((list) => [list.name, list.value]));
  if (form.querySelector("#attached")) kept.push(["files", attached(form)]);
  localStorage.setItem(PREFIX + form.dataset.draft, JSON.stringify(Object.fromEntries(kept)));
});
on("click", "[data-cancel]", (link) => forget(link.closest("form").dataset.draft));
on("stored", "[data-draft]", (form) => forget(form.dataset.draft));
for (const { dataset } of document.querySelectorAll("[data-stored]")) forget(dataset.stored);
on("submit", "[data-sign-out]", () => draftsUnder("").forEach(([key]) => forget(key)));
document.addEventListener("htmx:load", ({ target }) => restore(target));
