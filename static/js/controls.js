// Small behaviours, attached by data attributes so that they outlive live updates.

import { on } from "./on.js";

const panel = document.getElementById("panel");

function tell(text) {
  const toast = Object.assign(document.createElement("p"), { className: "toast", role: "alert" });
  toast.textContent = text;
  document.body.append(toast);
  setTimeout(() => toast.remove(), 6000);
}

on("click", "a[data-panel]", (link, event) => {
  if (event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  htmx.ajax("GET", link.href, { source: panel, target: panel });
});
on("htmx:afterSwap", "#panel", () => {
  panel.showModal();
  panel.scrollTop = 0;
});
panel.addEventListener("click", ({ target }) => target === panel && panel.close());

// htmx shows nothing of a failed request, and would put the sign-in page inside another.
document.addEventListener("htmx:sendError", () => tell("The server cannot be reached. Try again."));
document.addEventListener("htmx:responseError", ({ detail }) => {
  const page = new DOMParser().parseFromString(detail.xhr.responseText, "text/html");
  const cause = page.querySelector(".empty p")?.textContent;
  tell(cause ?? `The server answered ${detail.xhr.status} ${detail.xhr.statusText}.`);
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname !== "/sign-in/") return;
  detail.shouldSwap = false;
  tell("You are signed out. Sign in, or open your link, in another tab. What you typed stays here.");
});

on("click", "[data-confirm]", (button, event) => {
  if (!confirm(button.dataset.confirm)) event.preventDefault();
});

// A double click must not pay for two runs.
on("submit", "[data-once]", (form, event) => {
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 5000);
});

// A reload would send the form again, and make a second link or token.
const secret = document.querySelector("[data-shown-once]");
if (secret) history.replaceState(null, "", secret.dataset.shownOnce);

on("click", "[data-copy]", async (button) => {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    return tell("The browser would not copy. Select the text and copy it by hand.");
  }
  button.lastElementChild.textContent = "Copied";
  setTimeout(() => (button.lastElementChild.textContent = "Copy"), 2000);
});

// The address chooses the tab. This only tells a screen reader which that is.
function markTab() {
  for (const tab of document.querySelectorAll(".tabs a")) {
    tab.ariaCurrent = document.querySelector(tab.hash).checkVisibility() ? "true" : null;
  }
}
addEventListener("hashchange", markTab);
addEventListener("load", markTab);

on("click", "[data-print]", () => print());

// Paper cannot unfold anything.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("main details:not([open])")];
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of unfolded) details.open = false;
});

document.addEventListener("click", ({ target }) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && !menu.contains(target)) menu.open = false;
});

on("click", "[data-add-guest]", (button) => {
  const [next, another] = button.form.querySelectorAll(".guest[hidden]");
  next.hidden = false;
  next.querySelector("input").focus();
  button.hidden = !another;
});

on("click", "[data-example]", (button) => {
  const box = button.form.elements.text;
  box.value ||= button.dataset.example;
  box.focus();
});

on("change", "#preset", (select) => {
  const { base_url: address, key, headers } = select.form.elements;
  const chosen = select.selectedOptions[0].dataset;
  address.value = chosen.address;
  if (!address.readOnly) {
    document.getElementById("address-like").textContent = chosen.like && `Such as ${chosen.like}`;
  }
  // One provider's secrets must never go to another.
  key.value = headers.value = "";
  document.getElementById("models").replaceChildren();
});

on("input", "#models", (models) => models.querySelector("#fault").replaceChildren());

on("input", "[data-filter]", (box) => {
  for (const choice of document.querySelector(box.dataset.filter).children) {
    choice.hidden = !choice.textContent.toLowerCase().includes(box.value.toLowerCase());
  }
});

// Enter would otherwise press the form's first button, which fetches the list afresh.
on("keydown", "[data-enter], [data-filter], #model-list", (field, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  if (field.dataset.enter) document.querySelector(field.dataset.enter).click();
});
