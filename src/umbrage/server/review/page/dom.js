// Building the page's elements. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);
export const number = (count) => count.toLocaleString("en");

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** `action`, run once the calls to it have paused. */
export function debounced(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

export function showProblem(message) {
  byId("problem").textContent = message;
  byId("problem").hidden = !message;
  if (message) byId("problem").scrollIntoView({ block: "nearest" });
}
