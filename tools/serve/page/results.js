import { thumbnail } from './api.js';
import { button, byId, counted, element, fileName, placeName, readable } from './dom.js';

export const measured = (result) =>
  'distance' in result ? `distance ${result.distance.toPrecision(3)}` : `score ${result.score.toPrecision(3)}`;

function card(result, isQuery, open, signal) {
  const flip = [result.mirrored && 'Mirrored', result.negative && 'Negative'].filter(Boolean).join(', ');
  const badge = isQuery ? 'This photo' : flip || (result.match && 'Match');
  const grounds = result.via ? `via ${fileName(result.via)}` : counted(result.inliers, 'point');
  const detail = result.match ? `${grounds} · ${measured(result)}` : measured(result);
  return element('li', { class: result.match ? 'card match' : 'card' },
    button({ class: 'open', title: readable(result.path) }, () => open(result),
      thumbnail(result, signal),
      element('span', { class: 'name' }, placeName(result)),
      element('span', { class: 'quiet' }, detail),
      badge ? element('span', { class: 'badge' }, badge) : ''));
}

function fill(verdict, explanation, matches = [], others = []) {
  byId('verdict').textContent = verdict;
  byId('explanation').textContent = explanation;
  byId('matches').replaceChildren(...matches);
  byId('others').replaceChildren(...others);
  byId('others-title').hidden = matches.length === 0 || others.length === 0;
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
  const cards = (some) => some.map((result) => card(result, isQuery(result), open, signal));
  if (results.length === 0) return fill('No match', 'The collection is empty. Add some photos first.');
  if (options.features) {
    // The order is what was asked for, so matches are marked where they stand.
    const features = options.features.replaceAll(',', ', ');
    return fill('Look-alikes', `The nearest photos by ${features}.`, [], cards(results));
  }
  const matches = results.filter((result) => result.match);
  const found = matches.filter((result) => !isQuery(result)).length;
  const more = matches.length === Number(options.top) ? ' Ask for more results to see if there are others.' : '';
  const [verdict, explanation] = found > 0
    ? [counted(found, 'match', 'matches'), `The same object or place, confirmed by geometry. Open one to compare.${more}`]
    : ['No match', `No ${query.path ? 'other ' : ''}photo could be confirmed to show this. These are only the nearest.`];
  fill(verdict, explanation, cards(matches), cards(results.filter((result) => !result.match)));
}
