const assert = require('node:assert/strict');
const { describePage } = require('./browser.js');

describePage('the page of a diff', (it) => {
  it('colours strongly only what is beyond noise', 'diff', async (reader) => {
    const redness = async (ms) => {
      const [red, , blue] = await reader.colourAt(ms / 2000, 2);
      return Math.abs(red - blue) > 100 ? Math.sign(red - blue) : 0;
    };
    // Before and after added up: steady 800, slower 500, wobbles 400, vanished 200, appeared 100.
    assert.deepEqual(
      await Promise.all([400, 1000, 1500, 1800, 1950].map(redness)),
      [0, 1, 0, -1, 1],
    );
  });

  it('scales before, and says what is beyond noise', 'diff', async (reader, page) => {
    assert.equal(await page.textContent('#summary'), '3 changes\nof 6\n+50%  slower');
    await reader.press('End');
    assert.match(
      await reader.status(),
      /^steady Total 400 ms → 400 ms \(0%\).* Not shown to be beyond/,
    );
    await reader.press('ArrowRight');
    assert.match(
      await reader.status(),
      /^slower Total 200 ms → 300 ms \(\+50.0%\).* Beyond noise$/,
    );
  });

  it('shows code that vanished unless the widths are from after', 'diff', async (reader) => {
    const last = async () => {
      await reader.press('w', 'Home', 'End', ...Array(5).fill('ArrowRight'));
      return reader.status();
    };
    assert.match(await last(), /^vanished Total 200 ms → 0 s \(gone\)/);
    assert.match(await last(), /^appeared Total 0 s → 100 ms \(new\)/);
    await reader.press('ArrowLeft');
    assert.match(await reader.status(), /^wobbles/);
  });

  it('lists the largest changes first, of its own event only', 'diff', async (reader) => {
    await reader.press('3');
    const rows = await reader.rows();
    assert.match(rows[0], /^−200 ms gone .* vanished beyond noise$/);
    assert.match(rows[3], /wobbles$/);
    assert.equal(rows.length, 6);
  });

  it('opens when before is empty', 'diff-from-nothing', async (reader) => {
    assert.equal(await reader.status(), 'all Total 0 s → 1.00 s (new)');
    await reader.press('w');
    assert.equal(await reader.text('#empty'), 'No samples before.');
  });
});
