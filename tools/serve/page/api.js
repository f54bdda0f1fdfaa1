import { ask, boundsOf, byId, element, readable, shape } from './dom.js';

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

/** Parameters that are empty, missing or false are left out. A Set gives its parameter several times. */
export const queryString = (parameters) => Object.entries(parameters)
  .flatMap(([name, value]) => (value instanceof Set ? [...value] : [value]).map((one) => [name, one]))
  .filter(([, value]) => value || value === 0)
  .map(([name, value]) => `${name}=${encoded(value)}`).join('&');

/** A refusal throws the server's own words. */
export async function call(route, parameters = {}, init = {}) {
  const url = `api/${route}?${queryString(parameters)}`;
  const [token, key] = [sessionStorage.getItem('token'), localStorage.getItem('key')];
  const headers = { ...(token && { Authorization: `Bearer ${token}` }), ...(key && { 'Owner-Key': key }) };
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
export async function preview(query, size, signal, parameters = {}) {
  const response = await call(...about(query, 'thumbnail', { size, ...parameters }, signal));
  const [width, height, pages] = ['Photo-Width', 'Photo-Height', 'Photo-Pages'].map((name) => Number(response.headers.get(name)));
  return { url: URL.createObjectURL(await response.blob()), width, height, pages };
}

/** What the server last said of its index. */
export const collection = { folders: [] };
export const loadInfo = async () => Object.assign(collection, await json('info'));

/** The folder of a file, from the indexed folder that holds it. */
export function folderName(path) {
  const folder = path.slice(0, path.lastIndexOf('/'));
  const root = collection.folders.find((known) => path.startsWith(`${known}/`)) ?? folder.match(/^.*\/uploads(?=\/|$)/)?.[0] ?? folder;
  return readable(folder.slice(root.lastIndexOf('/') + 1));
}

// The server cannot take back a request, so thumbnails wait here, where those that have scrolled away are dropped.
const MOST_AT_ONCE = 5;
const waiting = [];
let running = 0;

async function inTurn(job) {
  waiting.push(job);
  if (running === MOST_AT_ONCE) return;
  ++running;
  while (waiting.length > 0) await waiting.shift()();
  --running;
}

/** A match that covers less than this share of each side is shown with its surroundings alone. */
const SMALL_MATCH = 0.3;

function enlargedPart({ width, height, outline, outlines }) {
  if (!outline || outlines) return null;
  const [x, y, across, down] = boundsOf(outline);
  if (across > SMALL_MATCH * width || down > SMALL_MATCH * height) return null;
  const reach = Math.max(32, 1.2 * across, 1.6 * down);
  const [w, h] = [Math.min(width, (4 / 3) * reach), Math.min(height, reach)];
  const start = (middle, length, whole) => Math.min(Math.max(0, middle - length / 2), whole - length);
  return [start(x + across / 2, w, width), start(y + down / 2, h, height), w, h].map(Math.floor);
}

/** An <img> is quickest from the browser's cache, but cannot send a token. */
async function load(image, parameters) {
  const needsToken = sessionStorage.getItem('token');
  image.src = needsToken
    ? URL.createObjectURL(await (await call('thumbnail', parameters)).blob())
    : `api/thumbnail?${queryString(parameters)}`;
  try {
    if (!image.complete) await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
  } finally {
    if (needsToken) URL.revokeObjectURL(image.src);
  }
}

/** An indexed photo with its outline. */
export function thumbnail(photo, signal, size) {
  const { path, page, time, width, height, outline, outlines = [outline], version, displaced } = photo;
  if (displaced) return element('span', { class: 'thumbnail' }, element('span', {}, 'Its drive is unplugged'));
  const image = element('img', { alt: '', draggable: 'false' });
  const frame = element('span', { class: 'thumbnail' }, image);
  const region = enlargedPart(photo);
  if (outline) {
    const [x, y, across, down] = region ?? [0, 0, width, height];
    const polygons = outlines.map((corners) => shape('polygon', { class: 'outline', points: corners.join(' ') }));
    frame.append(shape('svg', { viewBox: `0 0 ${across} ${down}`, 'aria-hidden': 'true' },
      shape('svg', { width: across, height: down, viewBox: `${x} ${y} ${across} ${down}` }, ...polygons)));
  }
  if (region) frame.append(element('span', { class: 'enlarged' }, 'Enlarged'));
  inTurn(() => signal.aborted || load(image, { path, page, time, size, region, version })
    .catch(() => frame.replaceChildren(element('span', {}, 'No preview'))));
  return frame;
}
