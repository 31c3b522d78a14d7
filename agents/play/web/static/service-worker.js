// Keeps the whole site in a cache, so that it works offline. `gin-rummy site` puts VERSION, and
// FILES with a hash of each, above this line.
//
// A new version is fetched in the background, but the oldest one goes on being served until the
// page, between matches, asks for the update.

const PAGE = "index.html";
const PREFIX = `gin-rummy ${registration.scope} `;
const NEWEST = PREFIX + VERSION;

const versions = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));

/** Caches are listed oldest first. One whose download was cut short is empty. */
async function inUse() {
  for (const cacheName of await versions()) {
    if (await caches.match(PAGE, { cacheName, ignoreVary: true })) return cacheName;
  }
  return NEWEST;
}

async function keepOnly(...kept) {
  for (const name of await versions()) if (!kept.includes(name)) await caches.delete(name);
}

/** All or nothing: a host caught half way through an upload fails the hashes. */
async function download() {
  const request = ([path, hash]) =>
    // Some hosts add a script of their own to every page.
    new Request(path, { cache: "no-cache", integrity: path === PAGE ? "" : hash });
  await (await caches.open(NEWEST)).addAll(Object.entries(FILES).map(request));
  await skipWaiting();
}

async function respond(request) {
  const path = request.url.split(/[?#]/)[0].slice(registration.scope.length) || PAGE;
  const found = await caches.match(`./${path}`, { cacheName: await inUse(), ignoreVary: true });
  if (!found) return fetch(request);
  // Some hosts redirect index.html, and a browser refuses such a response for a page.
  return found.redirected ? new Response(found.body, found) : found;
}

/** "current", "waiting" for the page's word, "updated", or "shared" with another open tab. */
async function update(isWanted) {
  if ((await inUse()) === NEWEST) return "current";
  if (!isWanted) return "waiting";
  if ((await clients.matchAll()).length > 1) return "shared";
  await keepOnly(NEWEST);
  return "updated";
}

addEventListener("install", (event) => event.waitUntil(download()));
addEventListener("activate", (event) =>
  event.waitUntil(inUse().then((name) => Promise.all([keepOnly(name, NEWEST), clients.claim()]))),
);
addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(registration.scope)) {
    event.respondWith(respond(event.request));
  }
});
addEventListener("message", (event) =>
  event.waitUntil(update(event.data.update).then((status) => event.ports[0].postMessage(status))),
);
