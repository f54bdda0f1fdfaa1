// A picture that can be zoomed and panned.

import { button, element } from './dom.js';

const MOST_ZOOM = 24;

/**
 * Shows `content`, whose width is `aspect` times its height, fitted into `viewer`. `onZoom` is called once, when
 * finer pixels begin to matter. Returns a function that zooms onto a place, given in shares of the content.
 */
export function showZoomable(viewer, content, aspect, { onZoom = () => {}, dragPans = true } = {}) {
  const sheet = element('div', { class: 'sheet' }, content);
  const pane = element('div', { class: 'pane', tabindex: 0 }, sheet);
  let zoom = 1;
  let isFine = false;

  const lay = () => {
    const width = Math.floor(zoom * Math.min(pane.offsetWidth, pane.offsetHeight * aspect));
    Object.assign(sheet.style, { width: `${width}px`, height: `${Math.floor(width / aspect)}px` });
    sheet.style.setProperty('--width', width);
  };
  const middle = () => {
    const { left, top, width, height } = pane.getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  };
  /** Brings `place` to the point `at` of the window. Without a place, what lies at that point stays there. */
  const zoomTo = (next, at = middle(), place = null) => {
    const before = sheet.getBoundingClientRect();
    const [u, v] = place ?? [(at[0] - before.left) / before.width, (at[1] - before.top) / before.height];
    zoom = Math.min(Math.max(next, 1), MOST_ZOOM);
    lay();
    const after = sheet.getBoundingClientRect();
    pane.scrollBy(after.left + u * after.width - at[0], after.top + v * after.height - at[1]);
    if (zoom > 1.3 && !isFine) onZoom();
    isFine ||= zoom > 1.3;
  };

  pane.addEventListener('wheel', (event) => {
    event.preventDefault();
    zoomTo(zoom * 2 ** (-Math.sign(event.deltaY) * Math.min(0.4, Math.abs(event.deltaY) / 100)), [event.clientX, event.clientY]);
  }, { passive: false });
  pane.addEventListener('keydown', ({ key }) => '+=-'.includes(key) && zoomTo(zoom * (key === '-' ? 1 / 1.5 : 1.5)));
  pane.addEventListener('mousemove', ({ buttons, movementX, movementY }) =>
    buttons & (dragPans ? 5 : 4) && pane.scrollBy(-movementX, -movementY));
  viewer.replaceChildren(pane, element('div', { class: 'zoom' },
    button({ 'aria-label': 'Zoom in' }, () => zoomTo(zoom * 1.5), '+'),
    button({ 'aria-label': 'Zoom out' }, () => zoomTo(zoom / 1.5), '−')));
  new ResizeObserver(lay).observe(pane, { box: 'border-box' });
  lay();
  return (next, place) => zoomTo(next, middle(), place);
}
