// Keeps the whole site in a cache, so that it works offline. `gin-rummy site` puts VERSION, and
// FILES with the hashes of each, above this line.
//
// A new version is fetched in the background, but the oldest one goes on being served until the
// page, between matches, asks for the update. A version that cannot start could never ask, so it
// gives way at the next visit.

const PAGE = "index.html";
/** Put in a version's cache once its page has started. It holds the number of files there. */
const STARTED = "started";
const PREFIX = `gin-rummy ${registration.scope} `;
const NEWEST = PREFIX + VERSION;
const IS_LOOPBACK = /^(127\.[\d.]+|\[::1\]|(.*\.)?localhost)$/.test(location.hostname);
const LOOPBACK_PATIENCE_MS = 5000;

/** The download that is putting lost files back, if there is one. */
let refilling = null;

const versions = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));
const cached = (path, cacheName) => caches.match(`./${path}`, { cacheName, ignoreVary: true });
const countFiles = async (name) => (await (await caches.open(name)).keys()).length;

/** The name of the oldest complete cache. The page is stored last, so it marks one as complete. */
async function inUse() {
  for (const name of await versions()) if (await cached(PAGE, name)) return name;
  return NEWEST;
}

async function isStored() {
  const found = await Promise.all(Object.keys(FILES).map((path) => cached(path, NEWEST)));
  return found.every(Boolean);
}

/** Store this version whole or not at all. A half-uploaded site fails a hash or lacks VERSION. */
async function download() {
  const { [PAGE]: _, ...files } = FILES;
  const page = await fetch(PAGE, { cache: "no-cache" });
  if (!page.ok || !(await page.clone().text()).includes(VERSION)) {
    throw new Error(`${PAGE} is not whole, or is of another version`);
  }
  const cache = await caches.open(NEWEST);
  const request = ([path, integrity]) => new Request(path, { cache: "no-cache", integrity });
  await cache.addAll(Object.entries(files).map(request));
  await cache.put(PAGE, page);
}

/** Keep the version in use and the newest. A later one may be downloading, and will tidy up itself. */
async function dropUnused() {
  const [names, kept] = [await versions(), [await inUse(), NEWEST]];
  if (registration.installing || registration.waiting) return;
  for (const name of names) if (!kept.includes(name)) await caches.delete(name);
}

/** Drop older versions that have never started, or have lost files since. */
async function dropBroken() {
  for (let name = await inUse(); name !== NEWEST; name = await inUse()) {
    const files = await (await cached(STARTED, name))?.json();
    if (files <= (await countFiles(name)) || !(await cached(PAGE, NEWEST))) return;
    await caches.delete(name);
  }
}

/** Record that a version's page has started. The earliest releases' pages send no `version`. */
async function noteStarted(version) {
  const name = version ? PREFIX + version : await inUse();
  if (!(await cached(PAGE, name)) || (await cached(STARTED, name))) return;
  await (await caches.open(name)).put(STARTED, new Response(`${(await countFiles(name)) + 1}`));
}

/** If the host now has another site at this address, unregister and delete the caches. */
async function leaveIfReplaced(url) {
  const textAt = async (address) => {
    const response = await fetch(address, { cache: "no-cache" });
    if (response.status >= 500) throw new Error("the host is down");
    return response.ok ? response.text() : "";
  };
  if ((await textAt(location.href)).includes("gin-rummy")) return;
  const page = await textAt(url);
  // A page cut short by an upload is still the game's.
  const own = (await (await cached(PAGE, await inUse()))?.text()) ?? "";
  if (own.startsWith(page) || page.includes("js/support.js")) return;
  await registration.unregister();
  for (const name of await versions()) await caches.delete(name);
}

async function respond(event) {
  const { request } = event;
  if (request.mode === "navigate") {
    const leaving = leaveIfReplaced(request.url).catch(() => {});
    event.waitUntil(leaving);
    // On localhost another program often has the port, and the check is quick, so wait for it.
    const patience = new Promise((end) => setTimeout(end, IS_LOOPBACK ? LOOPBACK_PATIENCE_MS : 0));
    await Promise.race([leaving, patience]);
    await dropBroken();
  }
  const path = request.url.split(/[?#]/)[0].slice(registration.scope.length) || PAGE;
  const found = await cached(path, await inUse());
  if (!found) return fetch(request);
  // Some hosts redirect index.html, and a browser refuses such a response for a page.
  return found.redirected ? new Response(found.body, found) : found;
}

/**
 * Switch to the newest version if `isWanted`. The result is "current" if there is none newer,
 * "waiting" if it was not wanted, "shared" if another tab is open, and otherwise "updated".
 */
async function update(isWanted) {
  const name = await inUse();
  if (name === NEWEST || !(await cached(PAGE, NEWEST))) return "current";
  if (!isWanted) return "waiting";
  if ((await clients.matchAll()).length > 1) return "shared";
  await caches.delete(name);
  return "updated";
}

/**
 * Answer a page's message, which also shows that its version can start. Then refill the cache if
 * need be, since any app on this origin may have cleared it.
 */
async function answer({ data, ports: [port] }) {
  await noteStarted(data.version).catch(() => {});
  port.postMessage(await (data.stored ? isStored() : update(data.update)));
  if (await isStored()) return;
  refilling ??= download().finally(() => {
    refilling = null;
  });
  await refilling;
  await noteStarted(data.version);
}

addEventListener("install", (event) => event.waitUntil(download().then(() => skipWaiting())));
addEventListener("activate", (event) =>
  event.waitUntil(Promise.all([dropUnused(), clients.claim()])),
);
addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(registration.scope)) event.respondWith(respond(event));
});
addEventListener("message", (event) => event.waitUntil(answer(event).catch(() => {})));
