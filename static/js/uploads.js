// Each chosen file is sent at once, so that the Ask page can show what was read of it.

import { on } from "./on.js";

const changed = (form) => form.dispatchEvent(new Event("input", { bubbles: true }));

async function preview(chooser, file) {
  const most = Number(chooser.dataset.most);
  if (file.size > most) throw new Error(`It is over the limit of ${most / 1e6} MB.`);
  const response = await fetch(`${chooser.dataset.upload}?name=${encodeURIComponent(file.name)}`, {
    method: "POST",
    body: file,
    headers: {
      "Content-Type": "application/octet-stream",
      "X-CSRFToken": chooser.form.elements.csrfmiddlewaretoken.value,
    },
  });
  if (response.redirected) throw new Error("You are signed out. Sign in in another tab.");
  if (!response.ok) throw new Error(`The server answered ${response.status} ${response.statusText}.`);
  return response.text();
}

on("change", "[data-upload]", async (chooser) => {
  const chosen = [...chooser.files].map((file) => {
    const note = Object.assign(document.createElement("p"), { className: "notice reading" });
    note.textContent = `Reading ${file.name}…`;
    document.getElementById("attached").append(note);
    return [file, note];
  });
  chooser.value = "";
  for (const [file, note] of chosen) {
    try {
      note.outerHTML = await preview(chooser, file);
    } catch (error) {
      note.className = "notice error";
      note.textContent = `${file.name} was not attached. ${error.message}`;
    }
    changed(chooser.form);
  }
});

on("click", "[data-detach]", (button) => {
  const { form } = button;
  button.closest(".attached").remove();
  changed(form);
});

// A run must not start without a file that is still on its way.
on("click", "form:has(.reading) button.primary", (button, event) => {
  event.preventDefault();
  button.form.querySelector(".reading").scrollIntoView({ block: "center" });
});
