// Listens on the document, so that a handler outlives live updates.
export function on(type, selector, act) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) act(target, event);
  });
}

// For a change that a script made, which fires no event of its own.
export const changed = (form) => form.dispatchEvent(new Event("input", { bubbles: true }));
