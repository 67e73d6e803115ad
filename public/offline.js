// @ts-check
// The service worker. It keeps one build of the site, so that the site works with no connection.
"use strict";

const service = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @type {string[]} filled in when the site is built */
const files = [/*FILES*/];
const version = "?v=BUILD";
// Several copies of the site may share an origin.
const prefix = `gzsl-lab ${service.registration.scope} `;

/** @returns {Promise<void>} fails, and so leaves the last build in place, unless every file arrives */
async function install() {
  const cache = await caches.open(prefix + version);
  await cache.addAll(files.map((name) => new Request(name + version, { cache: "no-cache" })));
  await service.skipWaiting();
}

/** @returns {Promise<void>} */
async function activate() {
  for (const name of await caches.keys()) if (name.startsWith(prefix) && name !== prefix + version) await caches.delete(name);
  await service.clients.claim();
}

/** @param {Request} request @returns {Promise<Response>} */
async function answer(request) {
  const url = new URL(request.url);
  const kept = () => caches.match(url.origin + url.pathname.replace(/index\.html$/, "") + version, { cacheName: prefix + version });
  if (url.search === version) return (await kept()) ?? fetch(request);
  // Another build's page must not be given this one's files.
  if (url.searchParams.has("v")) return fetch(request);
  // The page names its build, so asking the server for it is what brings a new one in.
  try {
    return await fetch(request, { cache: "no-cache" });
  } catch {
    return (await kept()) ?? Response.error();
  }
}

service.addEventListener("install", (event) => event.waitUntil(install()));
service.addEventListener("activate", (event) => event.waitUntil(activate()));
service.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
