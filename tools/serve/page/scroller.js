// A grid of any length, of which only the rows near the window exist.

const ROWS_BEYOND = 1;
const TALLEST = 15e6; // pixels; browsers cut off at about twice this

/** `cardAt(index, signal)` makes a card, and its signal aborts when the card is dropped. */
export function virtualGrid(holder, list, cardAt) {
  const cards = new Map();
  let total = 0;
  let rowHeight = 190;

  function keepOnly(first, end) {
    for (const [index, { node, controller }] of cards) {
      if (index >= first && index < end) continue;
      controller.abort();
      node.remove();
      cards.delete(index);
    }
  }

  function lay() {
    if (!holder.offsetParent) return;
    const style = getComputedStyle(list);
    const columns = style.gridTemplateColumns.split(' ').length;
    const rows = Math.ceil(total / columns);
    const height = Math.min(rows * rowHeight, TALLEST);
    holder.style.height = `${height}px`;
    // A grid that is too tall moves faster than the page.
    const speed = height < TALLEST ? 1 : (rows * rowHeight - innerHeight) / (height - innerHeight);
    const scrolled = -holder.getBoundingClientRect().top;
    const depth = scrolled > 0 ? scrolled * speed : scrolled;
    const firstRow = Math.max(0, Math.floor(depth / rowHeight) - ROWS_BEYOND);
    const first = firstRow * columns;
    const end = Math.min(total, (Math.ceil((depth + innerHeight) / rowHeight) + ROWS_BEYOND) * columns);
    list.style.top = `${firstRow * rowHeight - (depth - scrolled)}px`;
    keepOnly(first, end);
    // The cards that stay are not touched, so that one of them keeps the focus.
    for (let index = first; index < end; ++index) {
      if (cards.has(index)) continue;
      const controller = new AbortController();
      const node = cardAt(index, controller.signal);
      if (index === first) list.prepend(node);
      else cards.get(index - 1).node.after(node);
      cards.set(index, { node, controller });
    }
    const measured = list.firstElementChild?.getBoundingClientRect().height + parseFloat(style.rowGap);
    if (Math.abs(measured - rowHeight) > 0.5) {
      rowHeight = measured;
      lay();
    }
  }

  addEventListener('scroll', lay, { passive: true });
  addEventListener('resize', lay);
  return (count) => {
    keepOnly(0, 0);
    total = count;
    lay();
  };
}
