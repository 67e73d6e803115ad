// @ts-check
// Changes the page to match new HTML, keeping the elements that stay, and so their focus, selection and scroll.
"use strict";

/** @param {Node} node @returns {string} what must be equal for one node to be changed into another */
function identity(node) {
  return node instanceof Element ? `${node.nodeName}#${node.id}#${node.getAttribute("type")}` : node.nodeName;
}

/** @param {Node} parent @param {Node} wanted @returns {void} */
function morphChildren(parent, wanted) {
  let at = parent.firstChild;
  for (const child of [...wanted.childNodes]) {
    let match = at;
    // Only an element with an id is looked for further on.
    while (match && identity(match) !== identity(child)) match = child instanceof Element && child.id ? match.nextSibling : null;
    if (!match) {
      parent.insertBefore(child, at);
      continue;
    }
    // Moving the match would take its focus, so what stands before it makes way.
    while (at && at !== match) {
      const next = at.nextSibling;
      if (at instanceof Element && at.id) parent.appendChild(at);
      else at.remove();
      at = next;
    }
    morphNode(match, child);
    at = match.nextSibling;
  }
  while (at) {
    const next = at.nextSibling;
    at.remove();
    at = next;
  }
}

/** @param {Node} node @param {Node} wanted @returns {void} */
function morphNode(node, wanted) {
  if (!(node instanceof Element && wanted instanceof Element)) {
    if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    return;
  }
  const chosen = wanted instanceof HTMLSelectElement ? wanted.value : "";
  const valueChanged = node.getAttribute("value") !== wanted.getAttribute("value");
  for (const name of node.getAttributeNames()) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  morphChildren(node, wanted);

  if (node instanceof HTMLSelectElement && node.value !== chosen && !node.hasAttribute("data-keep")) node.value = chosen;
  if (node instanceof HTMLInputElement && node.type !== "file") {
    node.checked = wanted.hasAttribute("checked");
    // Text that is being typed is the user's.
    const typing = node === document.activeElement && node.type === "text";
    if (!typing && (valueChanged || node.type === "text" || node.type === "range")) node.value = wanted.getAttribute("value") ?? "";
  }
}

/** @param {Element} root @param {string} html @returns {void} */
function morph(root, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(root, template.content);
}
