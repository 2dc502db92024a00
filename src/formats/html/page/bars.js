// Draws the strip: a bar for each bucket or few, above a lane of GC pauses.
import { sumOver } from './timeline.js';

const NARROWEST_BAR_PX = 3;
const FEWEST_BARS = 20;
const PAUSE_LANE_PX = 8;

/**
 * Each layer is a part of the one before, and is drawn over it.
 * @typedef {{colour: string, weights: Float64Array}} Layer
 */

/**
 * Neighbouring buckets share a bar where each would be too narrow or too short.
 * @param {import('./timeline.js').Timeline} timeline
 * @param {number} width in pixels
 * @param {number} shortest in nanoseconds
 * @returns {import('./timeline.js').Span[]}
 */
export function barsOf({ count, bucketLength }, width, shortest) {
  const each = Math.ceil(
    Math.max(
      (count * NARROWEST_BAR_PX) / width,
      Math.min(shortest / bucketLength, count / FEWEST_BARS),
    ),
  );
  // The last takes what is left over.
  const length = Math.max(Math.floor(count / each), 1);
  return Array.from({ length }, (_, bar) => [
    bar * each,
    bar + 1 < length ? (bar + 1) * each : count,
  ]);
}

/**
 * Returns the weight in a nanosecond that the full height stands for.
 * @param {HTMLCanvasElement} canvas
 * @param {import('./timeline.js').Timeline} timeline
 * @param {import('./timeline.js').Span[]} bars
 * @param {Layer[]} layers
 */
export function paintBars(canvas, timeline, bars, layers) {
  const scale = window.devicePixelRatio;
  const width = (canvas.width = Math.round(canvas.clientWidth * scale));
  const height = (canvas.height = Math.round(canvas.clientHeight * scale));
  const floor = height - Math.round(PAUSE_LANE_PX * scale);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const style = window.getComputedStyle(canvas);
  /** @param {Float64Array} values */
  const ratesOf = (values) => bars.map((bar) => sumOver(values, bar) / timeline.lengthOf(bar));
  const edges = bars.map((bar) =>
    bar.map((bucket) => Math.round((width * timeline.edge(bucket)) / timeline.duration)),
  );

  const peak = Math.max(...ratesOf(layers[0].weights));
  for (const { colour, weights } of layers) {
    context.fillStyle = style.getPropertyValue(`--${colour}`);
    ratesOf(weights).forEach((rate, bar) => {
      if (!rate) return;
      const [left, right] = edges[bar];
      // However little, it must not look like nothing.
      const tall = Math.max(Math.round((floor * rate) / peak), scale);
      context.fillRect(left, floor - tall, right - left - (right - left > 6 * scale ? 1 : 0), tall);
    });
  }

  context.fillStyle = style.getPropertyValue('--pause');
  ratesOf(timeline.paused).forEach((share, bar) => {
    if (!share && !sumOver(timeline.pauses, bars[bar])) return;
    const [left, right] = edges[bar];
    context.globalAlpha = Math.min(0.35 + Math.sqrt(share), 1);
    context.fillRect(left, floor + 2 * scale, right - left, height - floor - 3 * scale);
  });
  return peak;
}
