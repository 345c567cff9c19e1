/**
 * Returns the element that the page's template is known to hold.
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function part(parent, selector) {
  const found = parent.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {string} text
 */
export function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * Returns a copy of what one of the page's template elements holds.
 * @param {string} id
 */
export function fromTemplate(id) {
  return document.importNode(/** @type {HTMLTemplateElement} */ (part(document, `#${id}`)).content, true);
}

/**
 * Returns the nearest element, from an event's target up, that matches a selector.
 * @param {Event} event
 * @param {string} selector
 */
export function hit({ target }, selector) {
  return target instanceof Element ? /** @type {HTMLElement | SVGElement | null} */ (target.closest(selector)) : null;
}

/**
 * Returns the value that Go embedded in an element.
 * @param {ParentNode} parent
 */
export function embedded(parent) {
  return JSON.parse(part(parent, ':scope > script[type="application/json"]').textContent ?? "");
}

/**
 * Animates an element towards the state that it already has, so that no state ever waits for an animation.
 * @param {Element} target
 * @param {Keyframe[]} frames
 * @param {KeyframeAnimationOptions} timing
 */
export function animate(target, frames, timing) {
  for (const running of target.getAnimations()) running.cancel();
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
    target.animate(frames, { easing: "ease-in-out", fill: "backwards", ...timing });
  }
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
