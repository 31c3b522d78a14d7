// Elements are built from nodes and never from markup, so text from a file stays text.

/**
 * @typedef {Node | string | number | false | null | undefined | Children} Child
 * @typedef {readonly Child[]} Children
 * @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Attribute
 */

/**
 * @template {string} Selector
 * @typedef {HTMLElementTagNameMap[
 *   (Selector extends `${infer Tag}.${string}` ? Tag : Selector) & keyof HTMLElementTagNameMap
 * ]} ElementOf
 */

/**
 * The element with this id, which must exist.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 */
export function $(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (element);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * The nearest element that matches, from where an event happened outwards.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const targetOf = ({ target }, selector) =>
  target instanceof Element ? target.closest(selector) : null;

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [String(child)] : [];
}

/**
 * `h("p.aside", {id: "x"}, ...children)`. Attributes that start with `--` set CSS variables.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Record<string, Attribute>} attributes
 * @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  return /** @type {ElementOf<Selector>} */ (fill(element, children));
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodesOf(children));
  return element;
}

/**
 * `fill` for what is drawn on every change of state. If the content is the same, the old nodes
 * stay, with their listeners, and so do the focus, a selection and a screen reader's place.
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  const wanted = fill(/** @type {Element} */ (element.cloneNode()), children);
  return wanted.isEqualNode(element) ? element : fill(element, [...wanted.childNodes]);
}

/**
 * A decorative picture from an SVG file of symbols.
 * @param {string} href
 * @param {string} viewBox
 */
export function sprite(href, viewBox) {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", href);
  svg.append(use);
  return svg;
}

/** @param {string} name */
export function icon(name) {
  const svg = sprite(`art/icons.svg#${name}`, "0 0 24 24");
  svg.classList.add("icon");
  return svg;
}

/**
 * Enable or disable a button. Unlike the `disabled` attribute, this lets it keep the focus.
 * @param {Element} button
 * @param {boolean} enabled
 */
export function enable(button, enabled) {
  button.setAttribute("aria-disabled", String(!enabled));
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Phones hide scrollbars, so whatever has more below gets `data-more`, and CSS draws a cue. */
export function watchOverflow() {
  const slackPx = 12;
  let isScheduled = false;
  function mark() {
    isScheduled = false;
    for (const area of all(".scrolls, #panels, .panel > div, dialog[open]")) {
      const below = area.scrollHeight - area.clientHeight - area.scrollTop;
      area.toggleAttribute("data-more", below > slackPx);
    }
  }
  function schedule() {
    if (!isScheduled) requestAnimationFrame(mark);
    isScheduled = true;
  }
  const changes = { subtree: true, childList: true, attributeFilter: ["open", "hidden", "class"] };
  new MutationObserver(schedule).observe(document.body, changes);
  for (const type of ["scroll", "resize"]) addEventListener(type, schedule, { capture: true });
}
