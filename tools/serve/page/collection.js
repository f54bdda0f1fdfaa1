// Browsing, adding and removing photos.

import { json, thumbnail } from './api.js';
import { ask, button, byId, clockTime, counted, element, fileName, latestOnly, readable, tell } from './dom.js';

const PAGE = 48;

const nextSignal = latestOnly();
let offset = 0;
let onPick;

async function remove({ path, uploaded }) {
  byId('confirm-title').textContent = `Remove ${fileName(path)}?`;
  byId('confirm-note').textContent = uploaded
    ? 'It was uploaded, so the copy on the server is deleted too.'
    : 'It leaves the index. Its file stays where it is.';
  if ((await ask(byId('confirm'))) !== 'remove') return;
  await json('images', { path }, { method: 'DELETE' });
  await loadCollection();
  byId('collection-title').focus({ preventScroll: true });
  tell(`Removed ${fileName(path)}.`);
}

const extent = ({ pages, duration, width, height }) =>
  pages ? counted(pages, 'page') : duration === undefined ? `${width} × ${height}` : `Video, ${clockTime(duration)}`;

function card(photo, signal) {
  const name = fileName(photo.path);
  return element('li', { class: 'card' },
    button({ class: 'open', title: readable(photo.path) }, () => onPick({ path: photo.path }),
      thumbnail(photo, signal),
      element('span', { class: 'name' }, name),
      element('span', { class: 'quiet' }, extent(photo))),
    button({ class: 'remove', title: 'Remove', 'aria-label': `Remove ${name}` }, () => remove(photo), '×'));
}

export async function loadCollection(from = offset) {
  const signal = nextSignal();
  const { total, images } = await json('images', { offset: from, limit: PAGE }, { signal });
  if (images.length === 0 && from > 0) return loadCollection(Math.max(0, Math.ceil(total / PAGE) - 1) * PAGE);
  offset = from;
  byId('count').textContent = total.toLocaleString('en');
  byId('collection-title').textContent = total > 0 ? counted(total, 'photo') : 'No photos yet';
  byId('collection-note').textContent = total > 0
    ? 'Click one to search for it.'
    : 'Add some with the button above, or run bow-build-index on a folder of photos.';
  byId('photos').replaceChildren(...images.map((photo) => card(photo, signal)));
  byId('pager').hidden = total <= PAGE;
  byId('range').textContent = `${offset + 1}–${offset + images.length} of ${total}`;
  byId('previous').disabled = offset === 0;
  byId('next').disabled = offset + PAGE >= total;
}

export async function addPhotos(files) {
  const failures = [];
  for (const [done, file] of files.entries()) {
    tell(`Adding ${done + 1} of ${files.length}…`);
    await json('images', { name: file.name }, { method: 'POST', body: file })
      .catch((error) => failures.push(error.message));
  }
  const added = `Added ${counted(files.length - failures.length, 'photo')}.`;
  tell([added, ...new Set(failures)].join('\n'), failures.length > 0);
}

export function watchCollection(pick) {
  onPick = pick;
  for (const [id, step] of [['previous', -PAGE], ['next', PAGE]]) {
    byId(id).addEventListener('click', async () => {
      await loadCollection(offset + step);
      byId('collection-title').focus();
    });
  }
}
