// Talking to topicboost. Every reply brings the project's state, which the screens draw from.

const POLL_MS = 2000;
const POLL_WHILE_LEARNING_MS = 600;
const SAVE_TIMEOUT_MS = 20000;
const tab = crypto.randomUUID();

/** Announces "state" when the state is new, and "connection" with "ok", "lost" or "other-tab". */
export const events = new EventTarget();
export let state = null;

export class ConnectionError extends Error {}

function announce(type, detail) {
  events.dispatchEvent(new CustomEvent(type, { detail }));
}

async function send(path, options, read) {
  let response;
  let content;
  try {
    response = await fetch(path, { headers: { "X-Tab": tab }, ...options });
    content = response.ok ? await read(response) : await response.json().catch(() => ({}));
  } catch {
    response = null;
  }
  // A topicboost that was started again on this port has another secret, and refuses this page.
  if (!response || response.status === 403) {
    announce("connection", "lost");
    throw new ConnectionError("There is no connection to topicboost.");
  }
  if (response.status === 409) announce("connection", "other-tab");
  if (response.ok) return content;
  throw new Error(
    content.detail ?? "Something went wrong. The window in which topicboost runs has the details.",
  );
}

async function post(path, body, signal) {
  const reply = await send(`api/${path}`, { method: "POST", body, signal }, (response) => response.json());
  if (!state || reply.state.serial > state.serial) {
    state = reply.state;
    announce("connection", reply.active ? "ok" : "other-tab");
    announce("state");
  }
  return reply.result;
}

export const ask = (action, body = {}) => post(action, JSON.stringify(body));
export const save = (action, body) =>
  post(action, JSON.stringify(body), AbortSignal.timeout(SAVE_TIMEOUT_MS));
export const upload = (file) => post(`add-file?name=${encodeURIComponent(file.name)}`, file);
export const download = (name) => send(`download/${name}`, {}, (response) => response.blob());

/** Keep the state fresh while the model learns, and notice a lost connection or another tab. */
export async function poll() {
  for (let waited = 0; ; waited += POLL_WHILE_LEARNING_MS) {
    await new Promise((resolve) => setTimeout(resolve, POLL_WHILE_LEARNING_MS));
    if (document.hidden || (waited < POLL_MS && !state?.learning)) continue;
    waited = 0;
    await save(state ? "state" : "claim", {}).catch(() => {}); // The failure has been announced.
  }
}
