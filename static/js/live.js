// Keeps a page's live regions up to date over a socket, and its clocks ticking.

const notice = document.getElementById("connection");
const clockOffset = Date.now() / 1000 - Number(document.body.dataset.now);
const LONGEST_WAIT = 5000;
const NO_ACCESS = 4403;
let openUntil = 0;

function morph(region, html) {
  // A draft's box is scrolled from its end, which moves away from someone who is reading higher up.
  const read = [...region.querySelectorAll(".so-far")].filter((box) => box.scrollTop < 0);
  const fromTop = read.map((box) => box.scrollHeight + box.scrollTop);
  Idiomorph.morph(region, html, {
    morphStyle: "innerHTML",
    callbacks: {
      // Which panels are open, and what is typed, is the reader's business.
      beforeAttributeUpdated: (name) => name !== "open",
      beforeNodeMorphed: (node) => !node.hasAttribute?.("data-keep"),
    },
  });
  read.forEach((box, n) => (box.scrollTop = fromTop[n] - box.scrollHeight));
  showTimes();
}

// An edit is a new line, or the first and the number of the earlier lines to keep.
function edited(html, edits) {
  const lines = html.split("\n");
  return edits.flatMap((edit) => (Array.isArray(edit) ? lines.slice(edit[0], edit[0] + edit[1]) : edit)).join("\n");
}

async function showResult() {
  const response = await fetch(location.pathname);
  if (!response.ok || response.redirected) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const main = document.querySelector("main");
  morph(main, page.querySelector("main").innerHTML);
  htmx.process(main);
}

function say(text) {
  notice.textContent = text;
  notice.hidden = false;
}

// Only what the reader has typed stays on the page.
function withdraw() {
  const words = "This page is no longer open to you, or has been deleted.";
  const line = Object.assign(document.createElement("p"), { className: "notice", role: "alert", textContent: words });
  const main = document.querySelector("main");
  const typed = [...main.querySelectorAll("textarea")].filter((box) => box.value !== box.defaultValue);
  for (const box of typed) box.ariaLabel = "What you had typed";
  main.replaceChildren(line, ...typed);
  const panel = document.getElementById("panel");
  panel.close();
  panel.replaceChildren();
  document.title = "Verdion";
  notice.hidden = true;
}

// A socket that is refused is given no reason, so the page's own address is asked for one.
async function isRefused() {
  // Where sockets never get through, drawing the page for each try would burden the server.
  if (Date.now() < openUntil) return false;
  const response = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (response?.ok) openUntil = Date.now() + 60_000;
  return [403, 404].includes(response?.status) || response?.url.includes("/sign-in/");
}

function connect(wait = 250, doubted = false) {
  const live = () => document.querySelector("[data-live]");
  if (!live()) return;
  const address = new URL(live().dataset.live, location);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address);
  const known = {};
  let opened = false;

  socket.onopen = () => (opened = true);
  socket.onmessage = ({ data }) => {
    const { regions, ended, step, tiebreaks = [] } = JSON.parse(data);
    notice.hidden = true;
    wait = 250;
    doubted = false;
    for (const [id, news] of Object.entries(regions)) {
      const html = (known[id] = Array.isArray(news) ? edited(known[id], news) : news);
      const region = document.getElementById(id);
      if (region) morph(region, html);
    }
    if (step) document.dispatchEvent(new CustomEvent("step", { detail: step }));
    const awaited = [...document.querySelectorAll("[data-tiebreak]")];
    const answered = awaited.some((each) => !tiebreaks.includes(each.dataset.tiebreak));
    // A ruling can also set an ended run going again.
    if (!answered && Boolean(ended) === "ended" in live().dataset) return;
    socket.onmessage = null;
    // Closing reconnects: for the comments, or to try again if the fetch failed.
    showResult().finally(() => socket.close());
  };
  socket.onclose = async ({ code }) => {
    // A new password or second factor renews this browser's cookie, so the new one gets one try.
    if (code === NO_ACCESS && !doubted) return connect(wait, true);
    if (code === NO_ACCESS || (!opened && (doubted || (await isRefused())))) return withdraw();
    if (!live()) return;
    if (socket.onmessage) say("Connection lost. Reconnecting…");
    setTimeout(connect, wait, Math.min(2 * wait, LONGEST_WAIT));
  };
}

function duration(seconds) {
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  return `${Math.floor(seconds / 3600)} h`;
}

const localTime = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

function showTimes() {
  for (const time of document.querySelectorAll("time")) {
    const local = localTime.format(new Date(time.dateTime));
    if (time.textContent !== local) time.textContent = local;
  }
  const now = Date.now() / 1000 - clockOffset;
  for (const clock of document.querySelectorAll("[data-since]")) {
    clock.textContent = duration(Math.max(0, Math.round(now - clock.dataset.since)));
  }
  // A call that hangs changes nothing, so no push would tell of it.
  for (const line of document.querySelectorAll("[data-from][hidden]")) {
    line.hidden = now < line.dataset.from;
  }
}

connect();
showTimes();
document.addEventListener("htmx:load", showTimes);
setInterval(showTimes, 1000);
