// Keeps #live up to date over a socket, and its clocks ticking.

const notice = document.getElementById("connection");
const clockOffset = Date.now() / 1000 - Number(document.body.dataset.now);
const LONGEST_WAIT = 5000;

function morph(region, html) {
  Idiomorph.morph(region, html, {
    morphStyle: "innerHTML",
    // Which panels are open is the reader's business.
    callbacks: { beforeAttributeUpdated: (name) => name !== "open" },
  });
  showTimes();
}

async function showResult() {
  const response = await fetch(location.pathname);
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  morph(document.querySelector("main"), page.querySelector("main").innerHTML);
}

function connect(wait = 250) {
  const region = document.querySelector("[data-live]");
  if (!region) return;
  const address = new URL(region.dataset.live, location);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address);

  socket.onmessage = ({ data }) => {
    const { html, ended } = JSON.parse(data);
    notice.hidden = true;
    wait = 250;
    if (!ended) return morph(region, html);
    socket.onmessage = null;
    // If the fetch fails, the region is still live, so closing reconnects and tries again.
    showResult().finally(() => socket.close());
  };
  socket.onclose = () => {
    if (!document.querySelector("[data-live]")) return;
    notice.textContent = "Connection lost. Reconnecting…";
    notice.hidden = false;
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
  for (const clock of document.querySelectorAll("[data-since]")) {
    const seconds = Date.now() / 1000 - clockOffset - Number(clock.dataset.since);
    clock.textContent = duration(Math.max(0, Math.round(seconds)));
  }
}

connect();
showTimes();
setInterval(showTimes, 1000);
