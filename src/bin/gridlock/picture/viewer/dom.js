// Small helpers for the document. The scripts share one scope, and a user's text is only ever set as text.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Appends a new element with these properties.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 */
function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/**
 * Replaces an element's text with a message, in which backticks mark code.
 * @param {Element} element
 * @param {string} message
 */
function say(element, message) {
  element.replaceChildren();
  message.split(/`(`|[^`]+)`/).forEach((piece, place) => {
    if (place % 2 === 1) add(element, "code", { textContent: piece });
    else element.append(piece);
  });
}

/**
 * A count with its noun, such as "1 step" or "1,024 steps".
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
