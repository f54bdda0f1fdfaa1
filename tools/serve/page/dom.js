// Elements are built from nodes and text, never from markup, so that a file name stays text.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const element = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export function button(attributes, action, ...children) {
  const node = element('button', attributes, ...children);
  node.addEventListener('click', action);
  return node;
}

/** Shows a byte that is not UTF-8 as \xNN, as the commands do. */
export const readable = (text) =>
  text.replace(/[\udc80-\udcff]/gu, (byte) => `\\x${(byte.charCodeAt(0) - 0xdc00).toString(16)}`);

export const fileName = (path) => readable(path.slice(path.lastIndexOf('/') + 1));

export function clockTime(seconds) {
  const [whole, two] = [Math.round(seconds), (number) => String(number % 60).padStart(2, '0')];
  const minutes = Math.floor(whole / 60);
  return `${whole < 3600 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(whole)}`;
}

/** A file's name, with its page or time if it has one. */
export const placeName = ({ path, page, time }) =>
  fileName(path) + (page ? `, page ${page}` : time === undefined ? '' : `, at ${clockTime(time)}`);

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

/** Opens a dialog, and resolves to the value of the button that closed it. */
export function ask(dialog) {
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue), { once: true }));
}

export async function confirm(question, note, verb) {
  byId('confirm-title').textContent = question;
  byId('confirm-note').textContent = note;
  byId('confirmed').textContent = verb;
  return (await ask(byId('confirm'))) === 'yes';
}

/** [x, y, width, height] around some points. */
export function boundsOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
}

let toastTimer;

/** An error stays until it is dismissed. */
export function tell(message, isError = false) {
  const toast = byId('toast');
  toast.hidden = false;
  toast.classList.toggle('error', isError);
  byId('message').textContent = readable(message);
  clearTimeout(toastTimer);
  if (!isError) toastTimer = setTimeout(() => (toast.hidden = true), 4000);
}

/** Returns a function that aborts the work it started last, and gives the signal for the next. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
