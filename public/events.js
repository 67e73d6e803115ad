// @ts-check
// Turns what the user does into the events of package ui. A control names its action in data-on.
"use strict";

/** @typedef {{name: string, file: File}} Chosen a file, under its path in a folder */
/** @typedef {{handle: number, name: string, size: number}} FileRef */
/** @typedef {{action?: string, arg?: string, value?: string, checked?: boolean, files?: FileRef[], x?: number, y?: number, class?: string}} AppEvent */

/** @type {Chosen[]} every file that was chosen, by its handle */
const chosenFiles = [];

// A dataset's folder may hold tens of thousands of pictures, which are not its features.
const PICTURES = /\.(jpe?g|png|gif|webp|bmp|tiff?)$/i;

/** @param {Chosen[]} files @returns {FileRef[]} */
function register(files) {
  return files
    .filter(({ name }) => !(name.includes("/") && PICTURES.test(name)))
    .map((chosen) => ({ handle: chosenFiles.push(chosen) - 1, name: chosen.name, size: chosen.file.size }));
}

/** @param {FileSystemEntry} entry @returns {Promise<Chosen[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Chosen[]} */
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return files;
    for (const inner of some) if (!PICTURES.test(inner.name)) files.push(...(await filesUnder(inner)));
  }
}

/** @param {(event: AppEvent) => void} raise @returns {void} */
function listenForEvents(raise) {
  /** @param {Element} control @param {AppEvent} more @returns {void} */
  const raiseOn = (control, more) => raise({ action: control.getAttribute("data-on") ?? "", arg: control.getAttribute("data-arg") ?? "", ...more });
  /** @param {Event} event @param {string} selector @returns {Element | null} */
  const target = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

  document.addEventListener("click", (event) => {
    const button = target(event, "button[data-on]");
    if (button) raiseOn(button, {});
    // The state opens a fold, so that a redraw between the click and its toggle event cannot shut it again.
    const fold = target(event, "summary")?.parentElement;
    if (fold instanceof HTMLDetailsElement && fold.dataset.on) {
      event.preventDefault();
      raiseOn(fold, { checked: !fold.open });
    }
  });
  document.addEventListener("input", (event) => {
    const input = target(event, "input[data-on]:is([type=text], [type=range]):not([data-when])");
    if (input instanceof HTMLInputElement) raiseOn(input, { value: input.value });
  });
  document.addEventListener("change", (event) => {
    const control = target(event, "[data-on]:is(select, [type=checkbox], [type=radio], [type=file], [data-when])");
    if (control instanceof HTMLInputElement && control.files) {
      const files = [...control.files].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
      if (files.length > 0) raiseOn(control, { files: register(files) });
      control.value = ""; // so that the same file can be chosen again
    } else if (control instanceof HTMLInputElement || control instanceof HTMLSelectElement) {
      raiseOn(control, { value: control.value, checked: "checked" in control && control.checked });
    }
  });

  // A chart is one control: the pointer in its own units, or an arrow key.
  /** @param {PointerEvent} event @param {string} selector @returns {void} */
  const point = (event, selector) => {
    const chart = target(event, selector);
    const toChart = chart?.querySelector("svg")?.getScreenCTM()?.inverse();
    if (!chart || !toChart || event.buttons !== 1) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toChart);
    raiseOn(chart, { x, y, class: target(event, "[data-class]")?.getAttribute("data-class") ?? "" });
  };
  document.addEventListener("pointerdown", (event) => point(event, ".plot[data-on]"));
  document.addEventListener("pointermove", (event) => point(event, ".plot.draggable[data-on]"));
  document.addEventListener("keydown", (event) => {
    const chart = target(event, ".plot[data-on]");
    if (!chart || !/^(Arrow\w+|Home|End)$/.test(event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    raiseOn(chart, { value: event.key });
  });

  /** @param {DragEvent} event @param {boolean} over @returns {void} */
  const drag = (event, over) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.documentElement.classList.toggle("dragging", over);
  };
  document.addEventListener("dragover", (event) => drag(event, true));
  document.addEventListener("dragleave", (event) => drag(event, false));
  document.addEventListener("drop", async (event) => {
    drag(event, false);
    const items = [...(event.dataTransfer?.items ?? [])].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
    const found = await Promise.all(items.map(({ entry, file }) => (entry?.isDirectory ? filesUnder(entry) : file ? [{ name: file.name, file }] : [])));
    if (found.flat().length > 0) raise({ action: "drop", files: register(found.flat()) });
  });

  window.addEventListener("hashchange", () => raise({ action: "hash", value: location.hash }));
  document.addEventListener("visibilitychange", () => document.hidden || raise({ action: "visible" }));
}
