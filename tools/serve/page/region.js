// Choosing a rectangle of the query, by pointer or by keyboard.

import { byId } from './dom.js';

const STEP = 0.05;
const SMALLEST = 0.03;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const stage = byId('stage');
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

let box = null; // in shares of the photo's width and height

function show(next) {
  box = next;
  byId('region').hidden = byId('whole').hidden = !box;
  if (!box) return;
  const [left, top, width, height] = [box.x, box.y, box.width, box.height].map((share) => `${100 * share}%`);
  Object.assign(byId('region').style, { left, top, width, height });
}

export const clearRegion = () => show(null);

/** [x, y, width, height] in pixels of a photo of this size, or null for all of it. */
export const regionOf = ({ width, height }) =>
  box && [box.x * width, box.y * height, box.width * width, box.height * height].map(Math.ceil);

function position(event) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  return [clamp((event.clientX - left) / width, 0, 1), clamp((event.clientY - top) / height, 0, 1)];
}

function nudged({ x, y, width, height }, [across, down], resize) {
  if (resize) {
    width = clamp(width + across * STEP, STEP, 1 - x);
    height = clamp(height + down * STEP, STEP, 1 - y);
  } else {
    x = clamp(x + across * STEP, 0, 1 - width);
    y = clamp(y + down * STEP, 0, 1 - height);
  }
  return { x, y, width, height };
}

export function watchRegion(onChange) {
  let drag = null;
  stage.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    stage.setPointerCapture(event.pointerId);
    drag = { start: position(event), before: box };
  });
  stage.addEventListener('pointermove', (event) => {
    if (!drag) return;
    const [[x0, y0], [x1, y1]] = [drag.start, position(event)];
    show({ x: Math.min(x0, x1), y: Math.min(y0, y1), width: Math.abs(x1 - x0), height: Math.abs(y1 - y0) });
  });
  stage.addEventListener('lostpointercapture', () => {
    const { before } = drag;
    drag = null;
    if (box !== before && Math.min(box.width, box.height) >= SMALLEST) onChange();
    else show(before);
  });

  const clear = () => {
    clearRegion();
    onChange();
  };
  byId('whole').addEventListener('click', () => {
    clear();
    stage.focus();
  });
  stage.addEventListener('keydown', (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) show(box ? nudged(box, arrow, event.shiftKey) : { x: 0.25, y: 0.25, width: 0.5, height: 0.5 });
    else if (event.key === 'Enter') onChange();
    else if (event.key === 'Escape' && box) clear();
    else return;
    event.preventDefault();
  });
}
