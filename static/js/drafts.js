// What is typed in a form with data-draft stays in this browser until the server has stored it.
// A form that edits something stored has a field `version`. A draft of an older one is only offered.

import { changed, on } from "./on.js";

const PREFIX = "draft:";
const fields = (form) => [...form.querySelectorAll("textarea, input:is([type=text], [type=email], [type=number])")];
const chosen = (form) => [...form.querySelectorAll("select")];
const isAsServed = (list) => list.value === (list.querySelector("[selected]") ?? list.options[0])?.value;
const ticks = (form) => [...form.querySelectorAll("[type=checkbox], [type=radio]")];
const keyOf = (box) => (box.form.elements[box.name] === box ? box.name : box.id || `${box.name}=${box.value}`);
const versionOf = (form) => form.elements.version?.value || undefined;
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

function fillIn(form, kept) {
  const boxes = new Map([...fields(form), ...chosen(form), ...ticks(form)].map((box) => [keyOf(box), box]));
  let isOutdated = false;
  for (const [key, value] of Object.entries(kept)) {
    const box = boxes.get(key);
    if (!box) continue;
    // A link that names a Ring or a depth counts for more than an old draft's choice.
    if (box.type === "radio" && new URLSearchParams(location.search).has(box.name)) {
      isOutdated = true;
      continue;
    }
    const state = typeof value === "boolean" ? "checked" : "value";
    if (box[state] === value) continue;
    box[state] = value;
    box.closest("details")?.setAttribute("open", "");
    box.closest("[hidden]")?.removeAttribute("hidden");
  }
  form.dispatchEvent(new Event("restored"));
  // Whatever is worked out from the form, such as a forecast, follows. If it bubbles, the draft does too.
  form.dispatchEvent(new Event("input", { bubbles: isOutdated }));
}

function offer(form, kept) {
  const notice = document.getElementById("older-draft").content.firstElementChild.cloneNode(true);
  form.before(notice);
  notice.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    forget(form.dataset.draft);
    if (target.name === "restore") {
      fillIn(form, kept);
      changed(form);
    }
    notice.remove();
  });
}

function restore(root) {
  for (const form of [root, ...root.querySelectorAll("form")]) {
    if (!form.dataset.draft || "asServed" in form.dataset) continue;
    const { files, version, ...kept } = JSON.parse(localStorage.getItem(PREFIX + form.dataset.draft) ?? "{}");
    // A task that came back without its files would be asked without them.
    if (files && `${files}` !== `${attached(form)}` && !new URLSearchParams(location.search).has("file")) {
      return location.replace(addressWithFiles(form, files));
    }
    if (Object.keys(kept).length) (version === versionOf(form) ? fillIn : offer)(form, kept);
  }
}

on("input", "[data-draft]", (form) => {
  const typed = fields(form).filter((box) => box.value || box.defaultValue);
  // A radio button is unticked by ticking another.
  const ticked = ticks(form).filter((box) => box.checked || (box.defaultChecked && box.type === "checkbox"));
  if (![...typed, ...ticked].length && chosen(form).every(isAsServed)) return forget(form.dataset.draft);
  const kept = [...typed, ...chosen(form)].map((box) => [keyOf(box), box.value]);
  kept.push(...ticked.map((box) => [keyOf(box), box.checked]));
  if (form.querySelector("#attached")) kept.push(["files", attached(form)]);
  kept.push(["version", versionOf(form)]);
  localStorage.setItem(PREFIX + form.dataset.draft, JSON.stringify(Object.fromEntries(kept)));
});
on("click", "[data-cancel]", (link) => forget(link.closest("form").dataset.draft));
on("stored", "[data-draft]", (form) => forget(form.dataset.draft));
for (const { dataset } of document.querySelectorAll("[data-stored]")) forget(dataset.stored);
on("submit", "[data-sign-out]", () => draftsUnder("").forEach(([key]) => forget(key)));
document.addEventListener("htmx:load", ({ target }) => restore(target));
