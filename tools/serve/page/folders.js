// Choosing the folders to index, and watching a build. Only whoever started the server may.

import { collection, json, loadInfo } from './api.js';
import { button, byId, confirm, counted, element, fileName, readable, tell } from './dom.js';

const POLL = 400; // milliseconds

let folder; // that is being looked into
let onBuild;

function summary({ report, notes }) {
  const changes = ['added', 'refreshed', 'moved', 'dropped', 'removed', 'skipped']
    .filter((kind) => report[kind] > 0).map((kind) => `${report[kind].toLocaleString('en')} ${kind}`);
  const start = report.interrupted ? 'Stopped. Look for new files to go on' : changes.join(', ') || 'Nothing has changed';
  return [`${start}. The collection holds ${counted(report.images, 'photo')}.`, ...notes].join('\n');
}

async function follow(state) {
  byId('build').hidden = false;
  for (; state.running; state = await json('build')) {
    const { stage, done, total } = state;
    byId('build-stage').textContent = total > 0
      ? `${readable(stage)}: ${done.toLocaleString('en')} of ${total.toLocaleString('en')}` : 'Looking for files…';
    if (total > 0) Object.assign(byId('build-progress'), { max: total, value: done });
    else byId('build-progress').removeAttribute('value');
    onBuild(false);
    await new Promise((resolve) => setTimeout(resolve, POLL));
  }
  byId('build').hidden = true;
  tell(state.error ?? summary(state), Boolean(state.error) || state.notes.length > 0);
  onBuild(true);
}

async function build(parameters) {
  byId('folders').close();
  await follow(await json('build', parameters, { method: 'POST' }));
}

/** Resolves to whether there is such a folder. */
async function lookInto(path) {
  const listing = await json('disk', { folder: path }).catch((error) => ({ error }));
  byId('disk-note').textContent = readable(listing.error?.message ?? '');
  if (listing.error) return false;
  folder = listing.path;
  byId('disk-path').value = readable(folder);
  byId('disk').replaceChildren(...listing.folders.map((inner) =>
    element('li', {}, button({}, () => lookInto(inner.path).then(() => byId('up').focus()), `${fileName(inner.path)} ›`))));
  return true;
}

async function stopIndexing(path) {
  if (await confirm(`Take ${fileName(path)} out of the collection?`, 'Its files stay where they are.', 'Take out')) await build({ remove: path });
}

async function showFolders() {
  await Promise.all([json('build'), loadInfo()]);
  byId('remembered').replaceChildren(...collection.folders.map((path) =>
    element('li', {}, readable(path), button({}, () => stopIndexing(path), 'Take out'))));
  byId('rescan').hidden = collection.folders.length === 0;
  await lookInto(folder);
  byId('folders').showModal();
}

/** `onChange(isDone)` is called while a build goes on, and at its end. */
export async function watchFolders(onChange) {
  onBuild = onChange;
  const typed = () => (byId('disk-path').value === readable(folder ?? '') ? folder : byId('disk-path').value);
  byId('show-folders').addEventListener('click', showFolders);
  byId('up').addEventListener('click', () => lookInto(folder.slice(0, folder.lastIndexOf('/')) || '/'));
  byId('disk-path').addEventListener('keydown', ({ key }) => key === 'Enter' && lookInto(typed()));
  byId('index-folder').addEventListener('click', async () => (await lookInto(typed())) && build({ folder }));
  byId('rescan').addEventListener('click', () => build({}));
  byId('stop-build').addEventListener('click', () => json('build', {}, { method: 'DELETE' }));
  // A key from an earlier run of the server is refused, and that needs no message here.
  const state = localStorage.getItem('key') && await json('build').catch(() => null);
  if (state?.running) await follow(state);
}
