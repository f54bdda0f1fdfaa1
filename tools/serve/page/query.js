// The query's picture: choosing a rectangle of it, by pointer or by keyboard, and marking what was found in it.

import { preview } from './api.js';
import { ask, byId, element, placeName, shape } from './dom.js';
import { showZoomable } from './viewer.js';

const STEP = 0.05;
const SMALLEST_DRAG = 8; // pixels of the screen
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function nudged([x, y, width, height], [across, down], resize, photo) {
  const [dx, dy] = [across * STEP * photo.width, down * STEP * photo.height];
  return resize
    ? [x, y, clamp(width + dx, Math.abs(dx), photo.width - x), clamp(height + dy, Math.abs(dy), photo.height - y)]
    : [clamp(x + dx, 0, photo.width - width), clamp(y + dy, 0, photo.height - height), width, height];
}

/** A region is [x, y, width, height] in pixels of the photo, or null for all of it. */
function drawablePicture(photo, region, onDrawn) {
  const { url, width, height } = photo;
  const image = shape('image', { href: url, width, height, preserveAspectRatio: 'none' });
  const shade = shape('path', { class: 'shade' });
  const frame = shape('rect', { class: 'outline region' });
  const marks = shape('g');
  const node = shape('svg', { viewBox: `0 0 ${width} ${height}` }, image, shade, frame, marks);
  const show = (next) => {
    region = next?.map(Math.round) ?? null;
    const [x, y, w, h] = region ?? [0, 0, 0, 0];
    for (const [name, value] of Object.entries({ x, y, width: w, height: h })) frame.setAttribute(name, value);
    shade.setAttribute('d', region ? `M0 0H${width}V${height}H0Z M${x} ${y}v${h}h${w}v${-h}Z` : '');
  };
  const position = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(node.getScreenCTM().inverse());
    return [clamp(x, 0, width), clamp(y, 0, height)];
  };

  let drag = null;
  node.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    node.setPointerCapture(event.pointerId);
    drag = { start: position(event), before: region };
  });
  node.addEventListener('pointermove', (event) => {
    if (!drag || !event.isPrimary) return;
    const [[x0, y0], [x1, y1]] = [drag.start, position(event)];
    show([Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)]);
  });
  node.addEventListener('lostpointercapture', () => {
    if (!drag) return;
    const { before } = drag;
    drag = null;
    if (region !== before && Math.min(region[2], region[3]) * node.getScreenCTM().a >= SMALLEST_DRAG) onDrawn(region);
    else show(before);
  });
  const onKey = (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) show(region ? nudged(region, arrow, event.shiftKey, photo) : [width / 4, height / 4, width / 2, height / 2]);
    else if (event.key === 'Enter') onDrawn(region);
    else return;
    event.preventDefault();
  };
  show(region);
  return { node, image, marks, onKey, region: () => region };
}

async function chooseDetail(query, region, onRegion) {
  const choice = ask(byId('detail'));
  const picture = drawablePicture(query, region, () => {});
  const frame = element('div', { class: 'drawable', tabindex: 0 }, picture.node);
  frame.addEventListener('keydown', (event) => (event.key === 'Enter' ? byId('detail').close('search') : picture.onKey(event)));
  showZoomable(byId('detail-view'), frame, query.width / query.height, { dragPans: false });
  frame.focus();
  const fine = preview(query, 4096).then(({ url }) => (picture.image.setAttribute('href', url), url), () => null);
  if ((await choice) === 'search') onRegion(picture.region());
  URL.revokeObjectURL(await fine);
}

let shown;

export function showQuery(query, region, onRegion, onPage) {
  shown = { query, ...drawablePicture(query, region, onRegion) };
  byId('stage').replaceChildren(shown.node);
  byId('stage').onkeydown = (event) => (event.key === 'Escape' && region ? onRegion(null) : shown.onKey(event));
  byId('whole').onclick = () => onRegion(null);
  byId('enlarge').onclick = () => chooseDetail(query, region, onRegion);
  byId('whole').hidden = !region;
  byId('query-name').textContent = placeName({ ...query, path: query.path ?? query.file.name });
  byId('query-pages').hidden = !(query.pages > 1);
  Object.assign(byId('query-page'), {
    max: query.pages,
    value: query.page ?? '',
    onchange: ({ target }) => target.reportValidity() && onPage(target.value),
  });
  byId('query').hidden = false;
  byId('invitation').hidden = true;
}

/** Outlines the parts that were found, each with the number of its result. */
export function markInQuery(parts) {
  const size = shown.query.width / 22;
  shown.marks.replaceChildren(...parts.flatMap(({ number, corners }) => {
    const [x, y] = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis] / 4, 0));
    return [shape('polygon', { class: 'outline', points: corners.join(' ') }),
      shape('text', { x, y, 'font-size': size, 'stroke-width': size / 4 }, number)];
  }));
}
