import { ask, byId, element, shape } from './dom.js';

/** The API writes a byte that is not UTF-8 as a lone surrogate, which encodeURIComponent refuses. */
const encoded = (value) =>
  Array.from(String(value), (character) =>
    /[\udc80-\udcff]/u.test(character)
      ? `%${(character.charCodeAt(0) - 0xdc00).toString(16)}`
      : encodeURIComponent(character)).join('');

let login; // shared by all the requests that wait for the token

async function askForToken() {
  await ask(byId('login'));
  if (byId('token').validity.valid) sessionStorage.setItem('token', byId('token').value);
  byId('token').value = '';
  login = null;
}

/** Parameters that are empty, missing or false are left out. A refusal throws the server's own words. */
export async function call(route, parameters = {}, init = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value || value === 0);
  const url = `api/${route}?${given.map(([name, value]) => `${name}=${encoded(value)}`).join('&')}`;
  const token = sessionStorage.getItem('token');
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(url, { ...init, headers }).catch((error) => {
    throw error.name === 'AbortError' ? error : new Error('cannot reach the server; check that bow-serve is running');
  });
  if (response.ok) return response;
  const { error } = await response.json();
  if (response.status !== 401) throw new Error(error);
  await (login ??= askForToken());
  return call(route, parameters, init);
}

export const json = async (...request) => (await call(...request)).json();

/** The arguments of call() for a route that takes a query: {file} or the {path} of an indexed photo. */
export const about = ({ file, path, page, time }, route, parameters, signal) =>
  file
    ? [route, { page, time, ...parameters }, { method: 'POST', body: file, signal }]
    : [route, { page, time, ...parameters, path }, { signal }];

/** A JPEG of a query, which may be of a format that browsers cannot show. The caller revokes `url`. */
export async function preview(query, size, signal) {
  const response = await call(...about(query, 'thumbnail', { size }, signal));
  const [width, height] = ['Photo-Width', 'Photo-Height'].map((name) => Number(response.headers.get(name)));
  return { url: URL.createObjectURL(await response.blob()), width, height };
}

/** An indexed photo with its outline. It is fetched by script, because <img> cannot send a token. */
export function thumbnail({ path, page, time, width, height, outline, outlines = [outline], displaced }, signal) {
  if (displaced) return element('span', { class: 'thumbnail' }, element('span', {}, 'Its drive is unplugged'));
  const image = element('img', { alt: '', draggable: 'false' });
  const frame = element('span', { class: 'thumbnail' }, image);
  if (outline) {
    const polygons = outlines.map((corners) => shape('polygon', { class: 'outline', points: corners.join(' ') }));
    frame.append(shape('svg', { viewBox: `0 0 ${width} ${height}`, 'aria-hidden': 'true' },
      shape('svg', { width, height }, ...polygons)));
  }
  preview({ path, page, time }, 480, signal).then(
    ({ url }) => {
      image.addEventListener('load', () => URL.revokeObjectURL(url));
      image.src = url;
    },
    (error) => signal.aborted || frame.replaceChildren(element('span', { title: error.message }, 'No preview')));
  return frame;
}
