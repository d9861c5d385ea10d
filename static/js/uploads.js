// Each chosen file is sent at once, so that the Ask page can show what was read of it.

import { addressWithFiles } from "./drafts.js";
import { changed, on } from "./on.js";

// A reload keeps what was typed, so it must not drop the files in silence.
function filesChanged(form) {
  history.replaceState(null, "", addressWithFiles(form));
  changed(form);
}

async function preview(chooser, file, option) {
  const most = Number(chooser.dataset.most);
  if (file.size > most) throw new Error(`It is over the limit of ${most / 1e6} MB.`);
  const query = new URLSearchParams({ name: file.name, option });
  const response = await fetch(`${chooser.dataset.upload}?${query}`, {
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

const isFree = (row) => !row.querySelector("textarea").value.trim() && !row.querySelector("input, .reading");

function show(row) {
  row.hidden = false;
  const add = document.querySelector("[data-add-option]");
  if (add) add.hidden = !document.querySelector(".option[hidden]");
}

on("click", "[data-add-option]", () => {
  const row = document.querySelector(".option[hidden]");
  show(row);
  row.querySelector("textarea").focus();
});

// Returns the number of the option that the file becomes, or nothing if all are taken.
function placeAsOption(file, note) {
  const rows = [...document.querySelectorAll(".option")];
  const row = rows.find(isFree);
  if (!row) {
    document.getElementById("no-room").append(`${file.name} was left out: ${rows.length} options are the most. `);
    return;
  }
  show(row);
  row.querySelector(".from-file").replaceChildren(note);
  return row.dataset.number;
}

on("change", "[data-upload]", async (chooser) => {
  document.getElementById("no-room").replaceChildren();
  const chosen = [...chooser.files].flatMap((file) => {
    const note = Object.assign(document.createElement("p"), { className: "notice reading" });
    note.textContent = `Reading ${file.name}…`;
    if ("options" in chooser.dataset) {
      const option = placeAsOption(file, note);
      return option ? [[file, note, option]] : [];
    }
    document.getElementById("attached").append(note);
    return [[file, note, ""]];
  });
  chooser.value = "";
  for (const [file, note, option] of chosen) {
    try {
      note.outerHTML = await preview(chooser, file, option);
      htmx.process(chooser.form);
    } catch (error) {
      note.className = "notice error";
      note.textContent = `${file.name} was not attached. ${error.message}`;
    }
    filesChanged(chooser.form);
  }
});

on("click", "[data-detach]", (button) => {
  const { form } = button;
  button.closest(".attached").remove();
  filesChanged(form);
});

// A run must not start without a file that is still on its way.
on("click", "form:has(.reading) button.primary", (button, event) => {
  event.preventDefault();
  button.form.querySelector(".reading").scrollIntoView({ block: "center" });
});

// The file's text goes into a box of the form, where it can be read and changed.
on("change", "[data-read-into]", async (chooser) => {
  const [file] = chooser.files;
  const fault = document.getElementById(`${chooser.id}-fault`);
  if (!file) return;
  const bytes = new Uint8Array(await file.slice(0, 1e6).arrayBuffer());
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  chooser.value = "";
  if (file.size > bytes.length) fault.textContent = `${file.name} is too long for a check.`;
  else if (/[\0\ufffd]/.test(text)) fault.textContent = `${file.name} is not text in UTF-8.`;
  else {
    const box = chooser.form.elements[chooser.dataset.readInto];
    [box.value, fault.textContent] = [text, ""];
    changed(chooser.form);
  }
});
