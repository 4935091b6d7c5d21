// What both screens use. A site's text only ever enters the page as text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

let waiting = 0;

export async function api(action, query = {}) {
  document.body.classList.toggle("busy", ++waiting > 0);
  try {
    const response = await fetch(`api/${action}`, {
      method: "POST",
      body: JSON.stringify(query),
    }).catch(() => {
      throw new Error("The review command has stopped. Start it again.");
    });
    const answer = await response.json().catch(() => null);
    if (response.ok) return answer;
    throw new Error(
      answer?.error ?? `Error ${response.status}; see the terminal.`,
    );
  } finally {
    document.body.classList.toggle("busy", --waiting > 0);
  }
}

let toastTimer;

// With 0 for `seconds`, the message stays until the next one.
export function toast(text, { isError = false, seconds = 4 } = {}) {
  const box = byId("toast");
  Object.assign(box, { textContent: text, hidden: false });
  box.classList.toggle("error", isError);
  clearTimeout(toastTimer);
  if (seconds) {
    toastTimer = setTimeout(() => (box.hidden = true), seconds * 1000);
  }
}

// The mirror as the server last described it.
export const mirror = { manuals: [], config: "", notice: "" };

export async function loadMirror() {
  Object.assign(mirror, await api("overview"));
  Object.assign(byId("notice"), {
    textContent: mirror.notice,
    hidden: !mirror.notice,
  });
}

// Saves or undoes a correction, and has the screen drawn again.
export async function changeConfig(action, query, done) {
  toast("Converting the pages that this changes…", { seconds: 0 });
  document.body.inert = true;
  try {
    const notes = await api(action, query);
    await loadMirror();
    toast([done, ...notes].join("\n"), { seconds: notes.length ? 15 : 4 });
  } finally {
    document.body.inert = false;
  }
  dispatchEvent(new Event("configchange"));
}

// Each kind of block: its label, and its key.
export const KINDS = {
  content: ["Content", "c"],
  remove: ["Remove", "r"],
  keep: ["Keep", "e"],
  title: ["Title", "t"],
  ...Object.fromEntries([..."123456"].map((n) => [`h${n}`, [`H${n}`, n]])),
  code: ["Code", "o"],
  note: ["Note"],
  tip: ["Tip"],
  important: ["Important"],
  warning: ["Warning"],
  caution: ["Caution"],
};

export function correctionItems(manual) {
  return manual.corrections.map((rule) => {
    const parts = rule.entries.flatMap(([kind, selector]) => [
      element("b", {}, KINDS[kind]?.[0] ?? kind),
      element("code", { className: "clip", title: selector }, selector),
    ]);
    const onclick = () => changeConfig("undo", rule, "Undone.");
    return element("li", {}, ...parts, element("button", { onclick }, "Undo"));
  });
}
