// Reviewing the duplicates, one group at a time.

import { collection, folderName, json, loadInfo, queryString, thumbnail } from './api.js';
import { button, byId, confirm, counted, element, fileName, latestOnly, readable, tell } from './dom.js';

const MARK = 'not-a-duplicate';
const KEEPER = 'keep-this-copy';
const RELATIONS = { identical: 'Identical', copy: 'Copy', crop: 'Crop', edit: 'Edited' };

const nextSignal = latestOnly();
let groups = [];
let loadedFor = null; // the state of the index that the groups are of
let at = 0;
let chosen = 0;
let isBusy = false;
const marks = []; // those since the last move, for Undo

const filesOf = ({ keep, others }) => [keep, ...others];
const isWhole = ({ relation }) => relation === 'identical' || relation === 'copy';
const movable = ({ others }) => others.filter((file) => isWhole(file) && !file.spared);
const pathsOf = (files) => new Set(files.map(({ path }) => path));
const sizeOf = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`);
const indexState = () => `${collection.images} ${collection.bytes}`;

function fateOf(file, keep) {
  if (file === keep) return 'It stays.';
  if (!isWhole(file)) return 'It differs, so it stays.';
  if (file.spared) return `It stays, since ${readable(file.spared)}.`;
  const isLarger = file.width * file.height > keep.width * keep.height;
  return `It will be moved aside${isLarger ? ', though it is larger than the one that is kept' : ''}.`;
}

function choose(index) {
  const cards = [...byId('group').querySelectorAll('.open')];
  if (cards.length === 0) return;
  chosen = (index + cards.length) % cards.length;
  cards.forEach((card, i) => card.setAttribute('aria-pressed', i === chosen));
  cards[chosen].focus();
  byId('keep').disabled = !isWhole(filesOf(groups[at])[chosen]);
  byId('distinct').disabled = chosen === 0;
}

function showGroup(index) {
  at = Math.max(0, Math.min(index, groups.length - 1));
  const [group, signal, all] = [groups[at], nextSignal(), groups.flatMap(movable)];
  byId('duplicates-title').textContent = group ? `Group ${at + 1} of ${groups.length}` : 'No duplicates';
  byId('duplicates-note').textContent = group
    ? `${counted(all.length, 'copy', 'copies')} in all, of ${sizeOf(all.reduce((sum, { bytes }) => sum + bytes, 0))}. ← and → choose a photo.` : '';
  byId('group-actions').hidden = byId('group-steps').hidden = !group;
  byId('previous-group').disabled = at === 0;
  byId('next-group').disabled = at + 1 >= groups.length;
  byId('move').disabled = !group || movable(group).length === 0;
  byId('move-all').disabled = all.length === 0;
  byId('group').replaceChildren(...(group ? filesOf(group) : []).map((file, i) =>
    element('li', { class: i === 0 ? 'card match' : 'card' },
      button({ class: 'open', title: readable(file.path) }, () => choose(i),
        thumbnail(file, signal, 640),
        element('span', { class: 'name' }, fileName(file.path)),
        element('span', { class: 'quiet' }, folderName(file.path)),
        element('span', { class: 'quiet' }, `${file.width} × ${file.height} · ${sizeOf(file.bytes)}`),
        element('span', { class: 'place' }, fateOf(file, group.keep)),
        element('span', { class: 'badge' }, i === 0 ? 'Keep' : RELATIONS[file.relation])))));
  choose(1);
}

async function reload() {
  byId('duplicates-title').textContent = 'Looking for duplicates…';
  byId('duplicates-note').textContent = 'A large collection takes a minute or more.';
  byId('group').replaceChildren();
  byId('group-actions').hidden = byId('group-steps').hidden = true;
  [{ groups }] = await Promise.all([json('duplicates'), loadInfo()]);
  loadedFor = indexState();
}

/** The server judges these files again, with that keeper. */
const regrouped = async (files, keep) => (await json('duplicates', { file: pathsOf(files), keep: keep.path })).groups;

const setLabel = (path, key, value) => json('images', { path, label: `${key}=${value}` }, { method: 'PATCH' });

async function moveFiles(route, parameters, verb) {
  const body = queryString({ folder: byId('aside-folder').value, ...parameters });
  const { moved, sidecars, skipped } = await json(`duplicates/${route}`, {}, { method: 'POST', body });
  localStorage.setItem('aside', byId('aside-folder').value);
  const along = sidecars > 0 ? `, with ${counted(sidecars, 'sidecar')} among them` : '';
  tell([`${verb} ${counted(moved, 'file')}${along}.`, ...skipped].join('\n'), skipped.length > 0);
  marks.length = 0;
  await loadInfo();
  byId('count').textContent = collection.images.toLocaleString('en');
  loadedFor = indexState();
  return skipped.length === 0;
}

/** Exactly the files that are shown as leaving are named. */
async function moveAside(some) {
  const keep = pathsOf(some.map((group) => group.keep));
  const isWhollyDone = await moveFiles('move', { keep, file: new Set([...keep, ...pathsOf(some.flatMap(movable))]) }, 'Moved aside');
  if (isWhollyDone) groups = groups.filter((group) => !some.includes(group));
  else await reload();
}

/** A Live Photo's clip or a RAW is in a group of its own, and moves only together with its photo. */
function withPartners(group) {
  const stemOf = ({ path }) => path.replace(/\.[^./]*$/u, '');
  const stems = new Set(movable(group).map(stemOf));
  return groups.filter((other) => movable(other).some((file) => stems.has(stemOf(file))));
}

const ACTIONS = {
  async keep() {
    const files = filesOf(groups[at]);
    await setLabel(files[0].path, KEEPER, '');
    await setLabel(files[chosen].path, KEEPER, 'yes');
    groups.splice(at, 1, ...await regrouped(files, files[chosen]));
  },
  async distinct() {
    const [group, before] = [groups[at], [...groups]];
    const { path } = filesOf(group)[chosen];
    await setLabel(path, MARK, 'yes');
    marks.push({ path, before, at });
    const others = group.others.filter((file) => file.path !== path);
    groups.splice(at, 1, ...(others.length > 0 ? [{ ...group, others }] : []));
    tell(`${fileName(path)} will not be listed again.`);
  },
  move: () => moveAside(withPartners(groups[at])),
  async 'move-all'() {
    const some = groups.filter((group) => movable(group).length > 0);
    const question = `Move ${counted(some.flatMap(movable).length, 'copy', 'copies')} aside?`;
    if (await confirm(question, `They go to ${byId('aside-folder').value}, and Undo puts them back.`, 'Move')) await moveAside(some);
  },
  async undo() {
    if (marks.length > 0) {
      await setLabel(marks.at(-1).path, MARK, '');
      tell(`${fileName(marks.at(-1).path)} is listed again.`);
      ({ before: groups, at } = marks.pop());
    } else if (await confirm('Put everything back?', `All that was moved to ${byId('aside-folder').value} returns to its place.`, 'Put back')) {
      await moveFiles('undo', {}, 'Put back');
      await reload();
    }
  },
};

/** One at a time, so that a key never acts on a group that has not been seen. */
async function act(action) {
  if (isBusy) return;
  isBusy = true;
  try {
    await action();
  } finally {
    isBusy = false;
    showGroup(at);
  }
}

export const showDuplicates = () => act(async () => {
  if ((await loadInfo(), indexState()) !== loadedFor) await reload();
  const stored = localStorage.getItem('aside');
  const usual = collection.folders.length > 0 ? `${collection.folders[0]}/Duplicates moved aside` : '';
  byId('aside-folder').value ||= stored ?? usual;
});

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener('click', () => act(action));
byId('previous-group').addEventListener('click', () => isBusy || showGroup(at - 1));
byId('next-group').addEventListener('click', () => isBusy || showGroup(at + 1));

const KEYS = { ArrowUp: 'previous-group', ArrowDown: 'next-group', k: 'keep', x: 'distinct', m: 'move', u: 'undo' };
addEventListener('keydown', (event) => {
  const isElsewhere = byId('duplicates').hidden || event.target.matches('input') || document.querySelector('dialog[open]');
  if (isElsewhere || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = byId(KEYS[event.key]);
  if (event.key === 'ArrowLeft' || event.key === 'ArrowRight') choose(chosen + (event.key === 'ArrowLeft' ? -1 : 1));
  else if (!control?.offsetParent) return;
  else if (!event.repeat || event.key.startsWith('Arrow')) control.click();
  event.preventDefault();
});
