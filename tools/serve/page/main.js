// Searching, and the wiring between the address and the parts of the page.

import { about, call, collection, json, loadInfo, preview } from './api.js';
import { addPhotos, showCollection } from './collection.js';
import { compare } from './compare.js';
import { byId, element, latestOnly, tell } from './dom.js';
import { showDuplicates } from './duplicates.js';
import { watchFolders } from './folders.js';
import { showQuery } from './query.js';
import { FEATURE_WORDS, showFailure, showResults, showSearching, smallParts } from './results.js';
import { currentState, go, watchAddress } from './state.js';

const USUAL_TOP = 12;
const MOST_ON_A_SHELF = 200;

const form = byId('options');
const nextSearch = latestOnly();
const files = new Map(); // the photos that were chosen since the page was loaded, by the `upload` of their address
const lastStates = { results: null, collection: {}, duplicates: { view: 'duplicates' } };
const scrolls = new Map(); // by address
let query = null; // {file} or {path}, with the url and the size of its preview

const numberIn = (text) => (text === undefined ? undefined : Number(text));

function optionsInForm() {
  const data = new FormData(form);
  return { features: data.getAll('features').join(','), metric: data.get('metric'), mirror: data.has('mirror') };
}

function fillForm({ features = '', metric = '', mirror }) {
  for (const box of form.querySelectorAll('[name=features]')) box.checked = features.split(',').includes(box.value);
  form.elements.metric.value = metric;
  form.elements.mirror.checked = Boolean(mirror);
  byId('settings').open ||= Boolean(features || metric || mirror);
  byId('expert').open ||= Boolean(metric);
}

/** Returns whether the query differs from the last one. */
async function loadQuery({ upload, path, page, time }, signal) {
  const source = { file: files.get(upload), path, page: numberIn(page), time: numberIn(time) };
  if (query && Object.entries(source).every(([name, value]) => query[name] === value)) return false;
  const picture = await preview(source, 1280, signal).catch((error) => {
    // The index can still answer for a photo whose drive is unplugged.
    if (!source.file && error.name !== 'AbortError') return { url: 'icon.svg', width: 1, height: 1 };
    byId('query').hidden = true;
    throw error;
  });
  URL.revokeObjectURL(query?.url);
  query = { ...source, ...picture };
  return true;
}

async function saveAsCsv(asked, options) {
  const table = await (await call(...about(asked, 'search', { ...options, format: 'csv' }))).blob();
  // The mark tells a spreadsheet that it is UTF-8.
  const href = URL.createObjectURL(new Blob(['\ufeff', table], { type: 'text/csv' }));
  element('a', { href, download: 'results.csv' }).click();
  URL.revokeObjectURL(href);
}

async function search(state) {
  const signal = nextSearch();
  const { features, metric, mirror } = state;
  const options = { features, metric, mirror, top: Number(state.top ?? USUAL_TOP), region: state.region?.split(',').map(Number) };
  fillForm(state);
  showSearching();
  try {
    const isNew = await loadQuery(state, signal);
    const asked = query;
    options.name = asked.file?.name;
    showQuery(asked, options.region, (region) => go({ ...state, region }), (page) => go({ ...state, page, region: null }));
    if (isNew) scrollTo(0, 0);
    const find = async () => (await json(...about(asked, 'search', options, signal))).results;
    let results = await find();
    // A shelf has more products than the usual number of results.
    if (results.filter(({ match }) => match).length === options.top && smallParts(results, asked).length > 1) {
      options.top = Math.max(options.top, MOST_ON_A_SHELF);
      results = (await find()).filter(({ match }) => match);
    }
    const open = async (result) => (await compare(asked, options, result)) &&
      go({ view: 'results', path: result.path, page: result.page, time: result.time });
    showResults(results, asked, options, open, signal);
    byId('more').onclick = () => go({ ...state, top: 4 * options.top }, { replace: true });
    byId('save').onclick = () => saveAsCsv(asked, options);
    if (isNew) byId('verdict').focus({ preventScroll: true });
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
}

async function show(state) {
  // A photo that was chosen from the disk does not outlast the page.
  if (state.view === 'results' && !state.path && !files.has(state.upload)) return go({}, { replace: true });
  const view = Object.hasOwn(lastStates, state.view) ? state.view : 'collection';
  const scroll = scrolls.get(location.hash) ?? 0;
  lastStates[view] = state;
  for (const name of Object.keys(lastStates)) {
    byId(name).hidden = name !== view;
    byId(`show-${name}`).setAttribute('aria-pressed', name === view);
  }
  byId('show-results').disabled = !lastStates.results;
  byId('side').hidden = view === 'duplicates';
  if (view !== 'collection') await ready;
  return { results: search, collection: showCollection, duplicates: showDuplicates }[view](state, scroll);
}

function searchFor(file) {
  const upload = String(Date.now());
  files.set(upload, file);
  byId('toast').hidden = true;
  go({ view: 'results', upload, ...optionsInForm() });
}

function watchPicker(opener, input, take) {
  opener.addEventListener('click', () => input.click());
  input.addEventListener('change', () => {
    const files = [...input.files];
    input.value = '';
    if (files.length > 0) take(files);
  });
}

function watchDropAndPaste() {
  const take = (event, [file]) => {
    if (!file || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    searchFor(file);
  };
  const highlight = (on) => document.body.classList.toggle('dropping', on);
  addEventListener('paste', (event) => take(event, event.clipboardData.files));
  addEventListener('dragover', (event) => {
    event.preventDefault();
    highlight(true);
  });
  addEventListener('dragleave', () => highlight(false));
  addEventListener('drop', (event) => {
    event.preventDefault();
    highlight(false);
    take(event, event.dataTransfer.files);
  });
}

async function loadChoices() {
  const [{ components: { schemas } }] = await Promise.all([json('openapi.json'), loadInfo()]);
  byId('count').textContent = collection.images.toLocaleString('en');
  form.elements.metric.append(...schemas.Metric.enum.map((name) => element('option', {}, name)));
  byId('features').append(...schemas.Feature.enum.filter((name) => name !== 'embedding' || collection.embedding).map((value) =>
    element('label', {}, element('input', { type: 'checkbox', name: 'features', value }), FEATURE_WORDS[value] ?? value)));
}

const ready = loadChoices();
addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  if (event.reason.name !== 'AbortError') tell(event.reason.message, true);
});
addEventListener('scroll', () => scrolls.set(location.hash, scrollY), { passive: true });
byId('dismiss').addEventListener('click', () => (byId('toast').hidden = true));
for (const view of Object.keys(lastStates)) byId(`show-${view}`).addEventListener('click', () => go(lastStates[view]));
form.addEventListener('change', () => lastStates.results && go({ ...lastStates.results, ...optionsInForm() }));
watchPicker(byId('pick'), byId('pick-file'), ([file]) => searchFor(file));
watchPicker(byId('add'), byId('add-files'), (chosen) => addPhotos(chosen).then(() => go({})));
watchDropAndPaste();
watchAddress(show);
watchFolders((isDone) => {
  const state = currentState();
  // While a build goes on, the photos that somebody is looking at stay where they are.
  if (!state.view && (isDone || collection.images === 0)) go(state, { replace: true });
});
