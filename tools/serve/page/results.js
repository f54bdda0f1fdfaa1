import { folderName, thumbnail } from './api.js';
import { boundsOf, button, byId, clockTime, counted, element, fileName, readable } from './dom.js';
import { markInQuery } from './query.js';

/** What the features are called on the page. */
export const FEATURE_WORDS = { words: 'details', embedding: 'meaning' };

/** A match that covers less than this share of the query is one thing among several, as on a shelf. */
const SMALL_PART = 0.3;

export const measured = (result) =>
  'distance' in result ? `distance ${result.distance.toPrecision(3)}` : `score ${result.score.toPrecision(3)}`;

export const labelsOf = ({ labels = {} }) => Object.entries(labels).map(([key, value]) => `${key}: ${value}`).join(' · ');

function placeOf({ page, time, start, end }) {
  if (page) return `Page ${page}`;
  return time === undefined ? '' : `At ${clockTime(time)} (${clockTime(start)} to ${clockTime(end)})`;
}

/** The matches that fill their own photo, and only a small part of the query. */
export const smallParts = (results, query) => results.filter((result) => {
  if (!result.match || result.via || result.query_page > 1 || result.query_time !== undefined) return false;
  const [[, , width, height], [, , across, down]] = [boundsOf(result.in_query), boundsOf(result.outline)];
  return width * height < SMALL_PART * query.width * query.height && across * down > 2 * result.width * result.height;
});

function card(result, badge, open, signal) {
  const flip = [result.mirrored && 'Mirrored', result.negative && 'Negative'].filter(Boolean).join(', ');
  const grounds = result.via ? `via ${fileName(result.via)}` : counted(result.inliers, 'point');
  const line = (kind, text) => (text ? element('span', { class: kind }, text) : '');
  return element('li', { class: result.match ? 'card match' : 'card' },
    button({ class: 'open', title: readable(result.path) }, () => open(result),
      thumbnail(result, signal, 480),
      line('name', result.id ?? fileName(result.path)),
      line('place', placeOf(result)),
      line('quiet', result.query_page && `Found by page ${result.query_page} of the query`),
      line('quiet', labelsOf(result)),
      line('quiet folder', folderName(result.path)),
      line('quiet', `${result.width} × ${result.height}`),
      line('quiet figures', result.match ? `${grounds} · ${measured(result)}` : measured(result)),
      line('badge', badge || flip || (result.match && 'Match'))));
}

function fill(verdict, explanation, matches = [], others = []) {
  byId('verdict').textContent = verdict;
  byId('explanation').textContent = explanation;
  byId('matches').replaceChildren(...matches);
  byId('others').replaceChildren(...others);
  byId('others-title').hidden = matches.length === 0 || others.length === 0;
  byId('result-actions').hidden = matches.length + others.length === 0;
  byId('results').removeAttribute('aria-busy');
}

export function showSearching() {
  byId('verdict').textContent = 'Searching…';
  byId('results').setAttribute('aria-busy', 'true');
}

export const showFailure = (error) => fill('Cannot search', readable(error.message));

export function showResults(results, query, options, open, signal) {
  const isQuery = ({ path, page, time }) =>
    path === query.path && page === (query.page ?? page) && time === (query.time ?? time);
  const parts = smallParts(results, query);
  markInQuery(parts.map((result, i) => ({ number: i + 1, corners: result.in_query })));
  const badgeOf = (result) => (isQuery(result) ? 'This photo' : parts.includes(result) && `No. ${parts.indexOf(result) + 1}`);
  const cards = (some) => some.map((result) => card(result, badgeOf(result), open, signal));
  byId('more').hidden = results.length < options.top;
  if (results.length === 0) return fill('No match', 'The collection is empty. Add some photos first.');
  if (options.features) {
    // The order is what was asked for, so matches are marked where they stand.
    const features = options.features.split(',').map((name) => FEATURE_WORDS[name] ?? name).join(', ');
    return fill('Look-alikes', `The photos that are most alike in ${features}.`, [], cards(results));
  }
  const matches = results.filter((result) => result.match);
  const found = matches.filter((result) => !isQuery(result)).length;
  const more = matches.length === options.top ? ' There may be more.' : '';
  const [verdict, explanation] = found > 0
    ? [counted(found, 'match', 'matches'), `The same object, place or picture, confirmed by its details. Open one to compare.${more}`]
    : ['No match', `No ${query.path ? 'other ' : ''}photo could be confirmed to show this. These are only the nearest.`];
  fill(verdict, explanation, cards(matches), cards(results.filter((result) => !result.match)));
}
