// The query, and the wiring between the parts of the page.

import { about, json, preview } from './api.js';
import { addPhotos, loadCollection, watchCollection } from './collection.js';
import { compare } from './compare.js';
import { byId, element, latestOnly, placeName, tell } from './dom.js';
import { clearRegion, regionOf, watchRegion } from './region.js';
import { showFailure, showResults, showSearching } from './results.js';

const form = byId('options');
const nextPreview = latestOnly();
const nextSearch = latestOnly();
let query = null; // {file} or {path}, with the url and the size of its preview

function showView(view) {
  for (const name of ['results', 'collection']) {
    byId(name).hidden = name !== view;
    byId(`show-${name}`).setAttribute('aria-pressed', name === view);
  }
  if (view === 'results') byId('show-results').disabled = false;
  else loadCollection();
}

function chosenOptions() {
  const data = new FormData(form);
  return {
    features: data.getAll('features').join(','),
    metric: data.get('metric'),
    top: data.get('top'),
    mirror: data.has('mirror'),
    region: regionOf(query),
  };
}

async function search() {
  if (!query) return;
  const [asked, options, signal] = [query, chosenOptions(), nextSearch()];
  const open = async (result) => (await compare(asked, options, result)) &&
    setQuery({ path: result.path, page: result.page, time: result.time });
  showSearching();
  showView('results');
  try {
    const { results } = await json(...about(asked, 'search', { ...options, name: asked.file?.name }, signal));
    showResults(results, asked, options, open, signal);
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
}

async function setQuery(source) {
  const picture = await preview(source, 1280, nextPreview()).catch((error) => {
    // The index can still answer for a photo whose drive is unplugged.
    if (source.file || error.name === 'AbortError') throw error;
    return { url: 'icon.svg', width: 1, height: 1 };
  });
  URL.revokeObjectURL(query?.url);
  query = { ...source, ...picture };
  clearRegion();
  byId('query-image').src = query.url;
  byId('query-name').textContent = placeName({ ...query, path: query.path ?? query.file.name });
  byId('query').hidden = false;
  byId('invitation').hidden = byId('toast').hidden = true;
  scrollTo(0, 0);
  await search();
  byId('verdict').focus({ preventScroll: true });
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
    setQuery({ file });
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
  const { Feature, Metric } = (await json('openapi.json')).components.schemas;
  form.elements.metric.append(...Metric.enum.map((name) => element('option', {}, name)));
  byId('features').append(...Feature.enum.map((value) =>
    element('label', {}, element('input', { type: 'checkbox', name: 'features', value }), value)));
}

addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  if (event.reason.name !== 'AbortError') tell(event.reason.message, true);
});
byId('dismiss').addEventListener('click', () => (byId('toast').hidden = true));
byId('show-results').addEventListener('click', () => showView('results'));
byId('show-collection').addEventListener('click', () => showView('collection'));
byId('settings').open = matchMedia('(min-width: 761px)').matches;
form.addEventListener('change', search);
watchPicker(byId('pick'), byId('pick-file'), ([file]) => setQuery({ file }));
watchPicker(byId('add'), byId('add-files'), (files) => addPhotos(files).then(() => showView('collection')));
watchDropAndPaste();
watchRegion(search);
watchCollection(setQuery);
loadChoices();
showView('collection');
