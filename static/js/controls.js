// Small behaviours, attached by data attributes so that they outlive live updates.

const panel = document.getElementById("panel");

function on(type, selector, act) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) act(target, event);
  });
}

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
on("htmx:afterSwap", "#panel", () => panel.showModal());
panel.addEventListener("click", ({ target }) => target === panel && panel.close());

// htmx shows nothing of a failed request, and would put the sign-in page inside another.
document.addEventListener("htmx:sendError", () => tell("The server cannot be reached."));
document.addEventListener("htmx:responseError", ({ detail }) =>
  tell(`The server answered ${detail.xhr.status} ${detail.xhr.statusText}.`),
);
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname !== "/sign-in/") return;
  detail.shouldSwap = false;
  tell("You are signed out. Sign in again in another tab to keep what you typed.");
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

on("click", "[data-copy]", async (button) => {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    return tell("The browser would not copy. Select the text, or download the report.");
  }
  button.lastElementChild.textContent = "Copied";
  setTimeout(() => (button.lastElementChild.textContent = "Copy"), 2000);
});

on("click", "[data-example]", (button) => {
  const box = button.form.elements.text;
  box.value ||= button.dataset.example;
  box.focus();
});

on("change", "#preset", (select) => {
  select.form.elements.base_url.value = select.selectedOptions[0].dataset.address;
  // One provider's key must never go to another.
  select.form.elements.key.value = "";
  document.getElementById("models").replaceChildren();
});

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
