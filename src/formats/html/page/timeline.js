// The samples' weights and the GC pauses in buckets of time, as page_timeline.cc writes them.

/**
 * @typedef {[number, number]} Span from one bucket until just before another
 * @typedef {{samples: Int32Array, weights: Float64Array}} Cells the samples of one bucket
 */

/**
 * @param {{next: () => number}} numbers
 * @returns {Cells}
 */
function readCells(numbers) {
  const samples = new Int32Array(numbers.next());
  const weights = new Float64Array(samples.length);
  for (let i = 0, sample = 0, weight = 0; i < samples.length; i++) {
    const distance = numbers.next();
    samples[i] = sample += distance >>> 1;
    weights[i] = weight = distance & 1 ? numbers.next() : weight;
  }
  return { samples, weights };
}

/**
 * @param {Float64Array} values by bucket
 * @param {Span} span
 */
export function sumOver(values, [from, to]) {
  return values.subarray(from, to).reduce((sum, value) => sum + value, 0);
}

/** Offsets and lengths are in nanoseconds. */
export class Timeline {
  /** @param {{next: () => number}} numbers */
  constructor(numbers) {
    this.startMs = numbers.next();
    this.duration = numbers.next();
    /** By which the first bucket is longer, so that the others begin with steps. */
    this.phase = numbers.next();
    this.bucketLength = numbers.next();
    this.count = numbers.next();
    this.pauses = new Float64Array(this.count);
    this.paused = new Float64Array(this.count);
    for (let bucket = 0; bucket < this.count; bucket++) {
      this.pauses[bucket] = numbers.next();
      this.paused[bucket] = numbers.next();
    }
    this.cells = Array.from({ length: this.count }, () => readCells(numbers));
  }

  /**
   * The offset at which a bucket begins.
   * @param {number} bucket
   */
  edge(bucket) {
    if (bucket >= this.count) return this.duration;
    return bucket && this.phase + bucket * this.bucketLength;
  }

  /**
   * The place in buckets, with a fraction.
   * @param {number} offset
   */
  placeOf(offset) {
    const whole = Math.floor((offset - this.phase) / this.bucketLength);
    const bucket = Math.min(Math.max(whole, 0), this.count - 1);
    const fraction = (offset - this.edge(bucket)) / this.lengthOf([bucket, bucket + 1]);
    return bucket + Math.min(Math.max(fraction, 0), 1);
  }

  /**
   * When a bucket begins, since 1970.
   * @param {number} bucket
   */
  clockMsAt(bucket) {
    return this.startMs + Math.round(this.edge(bucket) / 1e6);
  }

  /**
   * The buckets nearest to these times since 1970; null if that is none of them, or all.
   * @param {number} fromMs
   * @param {number} toMs
   * @returns {Span | null}
   */
  spanBetween(fromMs, toMs) {
    const [from, to] = [fromMs, toMs].map((ms) =>
      Math.round(this.placeOf((ms - this.startMs) * 1e6)),
    );
    return from < to && to - from < this.count ? [from, to] : null;
  }

  /** @param {Span} span */
  lengthOf([from, to]) {
    return this.edge(to) - this.edge(from);
  }

  /**
   * The samples with the weights that they have in the span.
   * @param {import('./data.js').Sample[]} all
   * @param {Span} span
   */
  narrow(all, [from, to]) {
    const sums = new Float64Array(all.length);
    for (const { samples, weights } of this.cells.slice(from, to)) {
      for (let i = 0; i < samples.length; i++) sums[samples[i]] += weights[i];
    }
    return all.flatMap((sample, i) => (sums[i] ? { ...sample, weight: sums[i] } : []));
  }

  /**
   * The weight of some samples in each bucket.
   * @param {import('./data.js').Sample[]} all
   * @param {(sample: import('./data.js').Sample) => boolean} counts
   */
  activity(all, counts) {
    const wanted = all.map(counts);
    return Float64Array.from(this.cells, ({ samples, weights }) => {
      let sum = 0;
      for (let i = 0; i < samples.length; i++) if (wanted[samples[i]]) sum += weights[i];
      return sum;
    });
  }
}
