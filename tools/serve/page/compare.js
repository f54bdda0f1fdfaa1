// The query and one result: side by side with lines between the points that matched, or one over the other.

import { about, json, preview } from './api.js';
import { ask, boundsOf, byId, clockTime, counted, element, fileName, placeName, readable, shape } from './dom.js';
import { labelsOf, measured } from './results.js';
import { showZoomable } from './viewer.js';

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

function sideBySide(query, region, result, pairs) {
  const [[left, right], viewBox] = lay([query, result]);
  const picture = ({ url, width, height }) => shape('image', { href: url, width, height, preserveAspectRatio: 'none' });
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
    shape('svg', left.frame, picture(query),
      region ? shape('rect', { class: 'outline', x, y, width, height }) : ''),
    shape('svg', right.frame, picture(result),
      ...(result.outlines ?? [result.outline]).filter(Boolean).map((corners) =>
        shape('polygon', { class: 'outline', points: corners.join(' ') }))),
    shape('g', { id: 'lines' }, ...lines));
}

/** The CSS transform that takes a rectangle of that size to four corners (Heckbert, 1989). */
function projection(width, height, [[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [sx, sy] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (sx * (y3 - y2) - sy * (x3 - x2)) / determinant;
  const h = (sy * (x1 - x2) - sx * (y1 - y2)) / determinant;
  const across = [x1 - x0 + g * x1, y1 - y0 + g * y1, 0, g].map((value) => value / width);
  const down = [x3 - x0 + h * x3, y3 - y0 + h * y3, 0, h].map((value) => value / height);
  return `matrix3d(${[...across, ...down, 0, 0, 1, 0, x0, y0, 0, 1]})`;
}

/** The result, and over it the query as it lies there. Its unit is a pixel of the result. */
function overlay(query, region, result) {
  const layer = (photo, id, [x, y, width, height]) =>
    shape('svg', { id, width, height, viewBox: `${x} ${y} ${width} ${height}` },
      shape('image', { href: photo.url, width: photo.width, height: photo.height, preserveAspectRatio: 'none' }));
  const area = region ?? [0, 0, query.width, query.height];
  const warped = layer(query, 'warped', area);
  warped.style.transform = projection(area[2], area[3], result.outline);
  const layers = element('div', { class: 'layers' }, layer(result, 'beneath', [0, 0, result.width, result.height]), warped);
  layers.style.transform = `scale(calc(var(--width) / ${result.width}))`;
  return layers;
}

function flick(showsQuery = byId('compare').classList.contains('flicked')) {
  byId('compare').classList.toggle('flicked', !showsQuery);
  byId('flicked').textContent = showsQuery ? 'Your photo, laid over the result' : 'The result alone';
}

/** Shows frames one after another, as fast as they come, so it works for any format that the server reads. */
function showVideo(result, signal) {
  const frame = element('img', { src: result.url, alt: '', draggable: 'false' });
  showZoomable(byId('pair'), frame, result.width / result.height);
  let [time, isPlaying] = [result.time, false];
  const setPlaying = (on) => (byId('play').textContent = (isPlaying = on) ? 'Pause' : 'Play');
  const seek = async (next) => {
    const { url } = await preview({ path: result.path, time: Math.max(0, next) }, 960, signal);
    if (frame.src !== result.url) URL.revokeObjectURL(frame.src);
    frame.src = url;
    time = Math.max(0, next);
    byId('clock').textContent = clockTime(time);
  };
  const stopAtEnd = () => setPlaying(false);
  byId('back').onclick = () => seek(time - 1).catch(stopAtEnd);
  byId('forth').onclick = () => seek(time + 1).catch(stopAtEnd);
  byId('play').onclick = async () => {
    setPlaying(!isPlaying);
    const origin = performance.now() / 1000 - time;
    while (isPlaying && frame.isConnected) {
      await seek(performance.now() / 1000 - origin).catch(stopAtEnd);
      await new Promise(requestAnimationFrame);
    }
  };
  setPlaying(false);
  byId('clock').textContent = clockTime(time);
}

function showMode(mode, { query, region, result, pairs, signal, refine }) {
  for (const name of ['pair', 'overlay', 'video']) byId(`${name}-tools`).hidden = name !== mode;
  if (mode === 'video') return showVideo(result, signal);
  if (mode === 'pair') {
    const drawing = sideBySide(query, region, result, pairs);
    const { width, height } = drawing.viewBox.baseVal;
    return showZoomable(byId('pair'), drawing, width / height, { onZoom: refine });
  }
  const zoomTo = showZoomable(byId('pair'), overlay(query, region, result), result.width / result.height, { onZoom: refine });
  const [x, y, width, height] = boundsOf(result.outline);
  zoomTo(0.7 * Math.min(result.width / width, result.height / height), [(x + width / 2) / result.width, (y + height / 2) / result.height]);
  flick(true);
}

function describe(result) {
  const grounds = result.via
    ? `it matches ${fileName(result.via)}, which shows the same part`
    : `${counted(result.inliers, 'point')} agree`;
  byId('compare-title').textContent = result.id ?? placeName(result);
  byId('compare-note').textContent = result.match ? `Match: ${grounds}` : 'Not a match, only a look-alike';
  byId('compare-path').textContent =
    [readable(result.path), `${result.width} × ${result.height}`, labelsOf(result), measured(result)].filter(Boolean).join(' · ');
  const offered = { pair: true, overlay: result.match, video: result.time !== undefined };
  for (const input of byId('modes').querySelectorAll('input')) {
    input.parentNode.hidden = !offered[input.value];
    input.checked = input.value === 'pair';
    byId(`${input.value}-tools`).hidden = true;
  }
  byId('modes').inert = true;
  byId('pair').replaceChildren('Loading…');
}

/** Resolves, once it is closed, to whether the result is to be the next query. */
export async function compare(query, { region }, result) {
  describe(result);
  const controller = new AbortController();
  const { signal } = controller;
  // A document or a video is shown at the page or frame that found this result.
  const part = { ...query, page: result.query_page ?? query.page, time: result.query_time ?? query.time };
  const asked = { photo: result.path, 'photo-page': result.page, 'photo-time': result.time, region };
  const flip = { mirror: result.mirrored, negative: result.negative };
  const urls = [];
  const loaded = async (source, size) => {
    const picture = await preview(source, size, signal);
    urls.push(picture.url);
    return { ...source, ...picture };
  };
  let isFine = false;
  const refine = (...photos) => {
    if (isFine) return;
    isFine = true;
    photos.forEach(async (photo) => {
      const { url } = await loaded(photo, 4096);
      for (const image of byId('pair').querySelectorAll(`image[href="${photo.url}"]`)) image.setAttribute('href', url);
      photo.url = url;
    });
  };
  Promise.all([
    result.match && !result.via ? json(...about(part, 'correspondences', { ...asked, ...flip }, signal)) : {},
    result.displaced ? Promise.reject(new Error('Its drive is unplugged.')) : loaded(result, 1280),
    part.page === query.page && part.time === query.time ? part : loaded(part, 1280),
  ]).then(
    ([{ correspondences = [] }, right, left]) => {
      const scene = { query: left, region, result: right, pairs: correspondences, signal, refine: () => refine(left, right) };
      byId('modes').onchange = (event) => showMode(event.target.value, scene);
      byId('modes').inert = false;
      showMode('pair', scene);
    },
    (error) => signal.aborted || byId('pair').replaceChildren(readable(error.message)));
  const choice = await ask(byId('compare'));
  controller.abort();
  urls.forEach((url) => URL.revokeObjectURL(url));
  return choice === 'search';
}

byId('flick').addEventListener('click', () => flick());
byId('compare').addEventListener('keydown', (event) => event.key === 'f' && flick());
