// @ts-check
// Starts the page's program and its worker, and is all that the program asks of the browser.
"use strict";
{
  // Every file is asked for under this script's version, so that a cache cannot mix two.
  const version = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src).search;
  const root = /** @type {HTMLElement} */ (document.getElementById("app"));

  /** @type {{handle: (event: string) => void, receive: (reply: string, file: Uint8Array | null) => void, died: () => void, render: () => void} | undefined} */
  let program;
  /** @type {Worker | undefined} */
  let worker;
  let frame = 0;
  let focusID = "";
  let locationTimer = 0;

  /** @returns {void} draws once in the next frame, however many things have changed */
  const invalidate = () => {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      program?.render();
    });
  };

  /** @param {(storage: Storage) => string | null | void} use @returns {string} */
  const inSession = (use) => {
    try {
      return use(sessionStorage) ?? "";
    } catch {
      return ""; // storage is blocked
    }
  };

  const page = {
    /** The stored run behind the first screen, as JSON. */
    opening: document.getElementById("opening-run")?.textContent,

    /** @type {(handle: (event: string) => void, receive: (reply: string, file: Uint8Array | null) => void, died: () => void, render: () => void) => void} */
    connect(handle, receive, died, render) {
      program = { handle, receive, died, render };
      listenForEvents((event) => {
        handle(JSON.stringify(event));
        invalidate();
      });
      // The first screen's slider may have been moved while the program was loading.
      const chance = /** @type {HTMLInputElement} */ (document.getElementById("chance"));
      if (chance.value !== chance.defaultValue) chance.dispatchEvent(new Event("input", { bubbles: true }));
      page.startWorker();
      invalidate();
      // Without it, as in a private window or over plain HTTP, the site only needs its connection.
      navigator.serviceWorker?.register("offline.js").catch(() => {});
    },

    /** @returns {void} */
    startWorker() {
      worker?.terminate();
      const own = (worker = new Worker(`worker.js${version}`));
      /** @param {{reply?: string, file?: Uint8Array}} data without a reply, the worker has died */
      const hear = ({ reply, file }) => {
        if (own !== worker) return;
        if (reply) program?.receive(reply, file ?? null);
        else program?.died();
        invalidate();
      };
      own.onmessage = (event) => hear(event.data);
      own.onerror = () => hear({});
    },

    /** @param {string} request @param {string} files @returns {void} */
    send(request, files) {
      /** @type {FileRef[]} */
      const refs = JSON.parse(files) ?? [];
      worker?.postMessage({ request, files: refs.map(({ handle }) => chosenFiles[handle]) });
    },

    /** @param {string} html @param {string} title @returns {void} */
    draw(html, title) {
      morph(root, html);
      document.title = title;
      document.documentElement.classList.remove("deep-link");
      document.documentElement.dataset.ready = "true";
      if (focusID === "heading") scrollTo(0, 0);
      if (focusID) document.getElementById(focusID)?.focus({ preventScroll: focusID === "heading" });
      focusID = "";
    },

    /** @param {string} id @returns {void} */
    focus(id) {
      focusID = id;
    },

    /** @param {string} hash @param {boolean} push @returns {void} */
    setLocation(hash, push) {
      clearTimeout(locationTimer);
      const from = location.hash;
      if (push) history.pushState(null, "", hash);
      // Browsers limit how often the address may change, and a slider would pass that.
      else if (hash !== from) locationTimer = setTimeout(() => location.hash === from && history.replaceState(null, "", hash), 150);
    },

    /** @param {string} name @param {Uint8Array<ArrayBuffer>} contents @returns {void} */
    download(name, contents) {
      const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },

    /** @param {number} milliseconds @param {() => void} callback @returns {void} */
    after(milliseconds, callback) {
      setTimeout(() => {
        callback();
        invalidate();
      }, milliseconds);
    },

    /** @param {string} key @param {string} value @returns {string} */
    remember: (key, value) => inSession((storage) => storage.setItem(`gzsl-${key}`, value)),
    /** @param {string} key @returns {string} */
    recall: (key) => inSession((storage) => storage.getItem(`gzsl-${key}`)),
  };
  Object.assign(globalThis, { gzslPage: page });

  /** @returns {Promise<void>} ends only if the program does */
  const run = async () => {
    const go = new Go();
    const response = await fetch(`page.wasm${version}`);
    // Not instantiateStreaming, which needs a content type that not every static host sends.
    const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), go.importObject);
    await go.run(instance);
  };
  run().catch(console.error).finally(() => {
    program = undefined;
    document.documentElement.classList.remove("deep-link");
    const text = "GZSL Lab could not start, or has stopped. Check the connection and reload the page. Your stored models are safe.";
    root.prepend(Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: text }));
  });
}
