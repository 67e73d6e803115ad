// @ts-check
// Starts the worker's program, and is all that the program asks of the browser.
"use strict";

importScripts(`wasm_exec.js${location.search}`);

/** @param {string} name @returns {Promise<ArrayBuffer>} one of the site's own files */
async function fetchOwn(name) {
  const response = await fetch(name + location.search);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

const turns = new MessageChannel();
const fileReader = new FileReaderSync();

Object.assign(globalThis, {
  gzslWorker: {
    /** @param {(request: string, files: {name: string, file: File}[]) => void} accept @returns {void} */
    listen(accept) {
      onmessage = ({ data }) => accept(data.request, data.files);
    },

    /** @param {string} reply @param {Uint8Array | null} file @returns {void} */
    send(reply, file) {
      postMessage({ reply, file }, { transfer: file ? [file.buffer] : [] });
    },

    /** @param {File} file @param {number} offset @param {number} length @returns {Uint8Array} */
    read: (file, offset, length) => new Uint8Array(fileReader.readAsArrayBuffer(file.slice(offset, offset + length))),

    /** @param {(nothing: null) => void} resume called once waiting messages have had their turn @returns {void} */
    yield(resume) {
      turns.port1.onmessage = () => resume(null);
      turns.port2.postMessage(null);
    },

    /** @param {(contents: Uint8Array | null) => void} answer @param {string} name @returns {void} */
    fetch(answer, name) {
      fetchOwn(name).then((buffer) => answer(new Uint8Array(buffer)), () => answer(null));
    },
  },
});

/** @returns {Promise<void>} ends only if the program does */
async function run() {
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(await fetchOwn("worker.wasm"), go.importObject);
  await go.run(instance);
}

// A message without a reply tells the page that the program is gone.
run().catch(console.error).finally(() => postMessage({}));
