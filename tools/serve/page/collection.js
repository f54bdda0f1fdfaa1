// Browsing, adding and removing photos.

import { folderName, json, loadInfo, thumbnail } from './api.js';
import { button, byId, clockTime, confirm, counted, element, fileName, latestOnly, readable, tell } from './dom.js';
import { virtualGrid } from './scroller.js';
import { currentState, go } from './state.js';

const PAGE = 200;

const nextSignal = latestOnly();
let pageAt; // gives a promise of the page with that number

async function remove({ path, uploaded }) {
  const note = uploaded
    ? 'It was uploaded, so the copy on the server is deleted too.'
    : 'It leaves the index. Its file stays where it is.';
  if (!(await confirm(`Remove ${fileName(path)}?`, note, 'Remove'))) return;
  await json('images', { path }, { method: 'DELETE' });
  await showCollection(currentState());
  byId('collection-title').focus({ preventScroll: true });
  tell(`Removed ${fileName(path)}.`);
}

const extent = ({ pages, duration, width, height }) =>
  pages ? counted(pages, 'page') : duration === undefined ? `${width} × ${height}` : `Video, ${clockTime(duration)}`;

/** It has its height from the start, and is filled once its page has come. */
function cardAt(index, signal) {
  const card = element('li', { class: 'card' });
  pageAt(Math.floor(index / PAGE)).then(({ images }) => {
    const photo = images[index % PAGE];
    if (!photo || signal.aborted) return;
    const name = photo.id ?? fileName(photo.path);
    card.append(
      button({ class: 'open', title: readable(photo.path) }, () => go({ view: 'results', path: photo.path }),
        thumbnail(photo, signal, 320),
        element('span', { class: 'name' }, name),
        element('span', { class: 'quiet' }, extent(photo))),
      button({ class: 'remove', title: 'Remove', 'aria-label': `Remove ${name}` }, () => remove(photo), '×'));
  });
  return card;
}

const showGrid = virtualGrid(byId('scroller'), byId('photos'), cardAt);

function showFolders(under, folders) {
  const link = (path, ...children) => button({}, () => go({ under: path }), ...children);
  const names = under ? folderName(`${under}/`).split('/') : [];
  const above = names.map((name, i) => link(under.split('/').slice(0, i + 1 - names.length || undefined).join('/'), name));
  byId('trail').replaceChildren(...(under ? [link('', 'All folders'), ...above] : []));
  byId('subfolders').replaceChildren(...folders.map(({ path, images }) =>
    link(path, `${fileName(path)} `, element('span', { class: 'quiet' }, images.toLocaleString('en')))));
}

export async function showCollection({ under, name = '' }, scroll = scrollY) {
  const signal = nextSignal();
  const pages = [];
  const load = (number) => (pages[number] ??= json('images', { under, name, offset: number * PAGE, limit: PAGE }, { signal }));
  const [{ total }, { folders }] = await Promise.all([load(0), json('folders', { under }, { signal }), loadInfo()]);
  pageAt = load;
  if (document.activeElement !== byId('filter')) byId('filter').value = name;
  if (!under && !name) byId('count').textContent = total.toLocaleString('en');
  byId('collection-title').textContent = total > 0 ? counted(total, 'photo') : name ? 'No such name' : 'No photos yet';
  byId('collection-note').textContent =
    total > 0 ? 'Click one to search for it.' : name ? '' : 'Choose where they are with Folders, or add some with Add photos.';
  showFolders(under, folders);
  showGrid(total);
  scrollTo(0, scroll);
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

let typing;
byId('filter').addEventListener('input', () => {
  clearTimeout(typing);
  const { under, name } = currentState();
  typing = setTimeout(() => go({ under, name: byId('filter').value }, { replace: Boolean(name) }), 200);
});
