// Finds the page's elements.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} sort
 * @returns {T}
 */
export function element(id, sort) {
  const found = document.getElementById(id);
  if (!(found instanceof sort)) throw new Error(`the page has no #${id}`);
  return found;
}
