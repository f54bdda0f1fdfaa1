// The query beside one result, with lines between the points that matched.

import { about, json, preview } from './api.js';
import { ask, byId, counted, fileName, placeName, readable, shape } from './dom.js';
import { measured } from './results.js';

const SIDE = 1000; // of the edge that the two photos share, in the drawing's units
const GAP = 24;
const MOST_LINES = 80;

/** Where each photo lies in the drawing: in a row, or in a column on a screen that is upright. */
function lay(photos) {
  const upright = innerHeight > innerWidth;
  let next = 0;
  const places = photos.map(({ width, height }) => {
    const scale = SIDE / (upright ? width : height);
    const [x, y] = upright ? [0, next] : [next, 0];
    next += scale * (upright ? height : width) + GAP;
    return {
      frame: { x, y, width: scale * width, height: scale * height, viewBox: `0 0 ${width} ${height}` },
      at: ([u, v]) => [x + scale * u, y + scale * v],
    };
  });
  return [places, upright ? `0 0 ${SIDE} ${next - GAP}` : `0 0 ${next - GAP} ${SIDE}`];
}

function drawing(query, region, result, url, pairs) {
  const [[left, right], viewBox] = lay([query, result]);
  const picture = (href, { width, height }) => shape('image', { href, width, height, preserveAspectRatio: 'none' });
  const [x, y, width, height] = region ?? [];
  const stride = Math.ceil(pairs.length / MOST_LINES);
  const lines = pairs.filter((_, i) => i % stride === 0).map((pair) => {
    const [[x1, y1], [x2, y2]] = [left.at(pair.query), right.at(pair.photo)];
    return shape('g', { color: `hsl(${Math.round((300 * pair.query[1]) / query.height)} 95% 60%)` },
      shape('line', { x1, y1, x2, y2 }),
      shape('circle', { cx: x1, cy: y1, r: 6 }),
      shape('circle', { cx: x2, cy: y2, r: 6 }));
  });
  return shape('svg', { viewBox, role: 'img', 'aria-label': 'The query and the result, with their matched points' },
    shape('svg', left.frame, picture(query.url, query),
      region ? shape('rect', { class: 'outline', x, y, width, height }) : ''),
    shape('svg', right.frame, picture(url, result),
      ...(result.outlines ?? [result.outline]).filter(Boolean).map((corners) =>
        shape('polygon', { class: 'outline', points: corners.join(' ') }))),
    shape('g', { id: 'lines' }, ...lines));
}

/** Resolves, once it is closed, to whether the result is to be the next query. */
export async function compare(query, { region }, result) {
  const flip = { mirror: result.mirrored, negative: result.negative };
  byId('compare-title').textContent = placeName(result);
  byId('compare-path').textContent = readable(result.path);
  const grounds = result.via
    ? `it matches ${fileName(result.via)}, which shows the same part`
    : `${counted(result.inliers, 'point')} agree`;
  byId('compare-note').textContent = result.match
    ? `Match: ${grounds} · ${measured(result)}`
    : `Not a match, only a look-alike · ${measured(result)}`;
  byId('pair').replaceChildren('Loading…');
  const controller = new AbortController();
  const { signal } = controller;
  // A document or a video is shown at the page or frame that found this result.
  const part = { ...query, page: result.query_page ?? query.page, time: result.query_time ?? query.time };
  const photo = { photo: result.path, 'photo-page': result.page, 'photo-time': result.time };
  const urls = [];
  const shown = (source) => preview(source, 1280, signal).then((picture) => (urls.push(picture.url), picture));
  Promise.all([
    result.match && !result.via ? json(...about(part, 'correspondences', { ...photo, region, ...flip }, signal)) : {},
    result.displaced ? Promise.reject(new Error('Its drive is unplugged.')) : shown(result),
    part.page === query.page && part.time === query.time ? query : shown(part),
  ]).then(
    ([{ correspondences = [] }, { url }, left]) =>
      byId('pair').replaceChildren(drawing(left, region, result, url, correspondences)),
    (error) => signal.aborted || byId('pair').replaceChildren(readable(error.message)));
  const choice = await ask(byId('compare'));
  controller.abort();
  urls.forEach((url) => URL.revokeObjectURL(url));
  return choice === 'search';
}
