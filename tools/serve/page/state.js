// What the page shows stands in its address, so that Back, reloading and sharing all work.

// JSON's escapes carry the bytes of a name that are not UTF-8.
const escaped = (value) => JSON.stringify(String(value)).slice(1, -1);

function unescaped(text) {
  try {
    return JSON.parse(`"${text}"`);
  } catch {
    return text;
  }
}

export const currentState = () =>
  Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].map(([name, value]) => [name, unescaped(value)]));

let show;

/** With `replace`, Back skips the state that is left. */
export function go(state, { replace = false } = {}) {
  const given = Object.entries(state).filter(([, value]) => value || value === 0);
  const hash = `#${new URLSearchParams(given.map(([name, value]) => [name, escaped(value)]))}`;
  history[replace || hash === (location.hash || '#') ? 'replaceState' : 'pushState'](null, '', hash);
  return show(currentState());
}

/** The owner's key leaves the address at once, so that it is never shared. */
export function watchAddress(onState) {
  show = onState;
  history.scrollRestoration = 'manual';
  const arrive = () => {
    const { key, ...state } = currentState();
    if (key) localStorage.setItem('key', key);
    go(state, { replace: true });
  };
  addEventListener('popstate', arrive);
  arrive();
}
