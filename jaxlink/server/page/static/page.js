// Choosing a file and options, sending them, and saying in words how that goes.

import { byId, html } from "./elements.js";
import * as result from "./result.js";

const OWN_SCHEMA = "/own";
const UNREACHABLE = "The service cannot be reached. Check that it is still running.";
const NOT_SENT = "If it or the schema has changed, choose that again. Else it may be a folder, or the service may have stopped.";
const settings = document.documentElement.dataset;

let file = null;
let request = null;

function say(status, { progress, errors = [] } = {}) {
  byId("status").textContent = status;
  byId("errors").replaceChildren(...errors.map((error) => html("p", {}, error)));
  byId("progress").hidden = progress === undefined;
  if (progress) byId("progress").value = progress;
  else byId("progress").removeAttribute("value");
}

function fail(error) {
  request?.abort();
  result.clear();
  say("", { errors: [error] });
}

const schema = () => (byId("schema").value === OWN_SCHEMA ? byId("schema-file").files[0] : byId("schema").value);

function fields() {
  const body = new FormData();
  const given = { file, schema: schema(), locale: byId("locale").value.trim(), language: byId("language").value.trim() };
  for (const [name, value] of Object.entries(given)) if (value) body.append(name, value);
  return body;
}

// `fetch` cannot tell how much of an upload has gone.
function send(chosen = file) {
  if (!(file = chosen)) return;
  request?.abort();
  result.clear();
  const { name, size } = file;
  const token = byId("token")?.value.trim();
  if (size > settings.megabytes * 2 ** 20) return fail(`${name} is over the limit of ${settings.megabytes} MB.`);
  if (token !== undefined && !/^[!-~]+$/.test(token)) return askForToken("This service needs its token. Enter it above.");
  if (schema() === undefined) return say(`Choose the schema's file to read ${name}.`);
  const own = (request = new XMLHttpRequest());
  const started = Date.now();
  const clock = setInterval(() => (byId("clock").textContent = `${Math.round((Date.now() - started) / 1000)} s`), 1000);
  own.upload.onprogress = ({ loaded, total }) => (byId("progress").value = loaded / total);
  own.upload.onload = () => say(`Reading ${name}…`, { progress: null });
  own.onerror = () => fail(`${name} could not be sent. ${NOT_SENT}`);
  own.onload = () => receive(own, name);
  own.onloadend = () => {
    clearInterval(clock);
    byId("clock").textContent = "";
  };
  own.open("POST", "view");
  own.responseType = "json";
  if (token) own.setRequestHeader("Authorization", `Bearer ${token}`);
  say(`Sending ${name}…`, { progress: null });
  own.send(fields());
}

function receive({ status, response }, name) {
  if (status === 401) return askForToken("The token is wrong. Enter it again.");
  if (status !== 200 || !response) return fail(response?.detail ?? `The service failed, with status ${status}.`);
  document.body.classList.add("working");
  result.show(response, name);
  say(`${name}: ${result.summary(response)}`, { errors: response.faults });
}

function askForToken(why) {
  fail(why);
  byId("token").focus();
}

async function tryExample() {
  const answer = await fetch("example.pdf").catch(() => null);
  if (answer?.ok) send(new File([await answer.blob()], "example.pdf"));
  else fail(UNREACHABLE);
}

for (const [label, colour] of Object.entries(JSON.parse(settings.colours))) {
  document.documentElement.style.setProperty(`--${label}`, colour.join(" "));
}
byId("choose").addEventListener("click", () => byId("file").click());
byId("example").addEventListener("click", tryExample);
byId("file").addEventListener("change", ({ target }) => {
  send(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
});
byId("schema-file").addEventListener("click", ({ target }) => (target.value = "")); // likewise, after an edit
byId("options").addEventListener("change", () => {
  byId("region").hidden = !byId("schema").value;
  byId("own").hidden = byId("schema").value !== OWN_SCHEMA;
  send();
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    const dropped = name === "drop" ? event.dataTransfer.files : [];
    if (dropped.length > 1) fail("Drop one file at a time. For many, use the command jaxlink predict.");
    else if (dropped.length) send(dropped[0]);
  });
}
