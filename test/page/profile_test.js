// The figures expected here are sums of the stacks in make_page.cc's Shop.
const assert = require('node:assert/strict');
const { describePage } = require('./browser.js');

describePage('the page of a profile', (it) => {
  it('walks the graph by keyboard, merging the kinds of a method', 'shop', async (reader) => {
    assert.equal(await reader.status(), 'all Total 1.00 s (100%)');
    await reader.press('ArrowDown', 'ArrowDown');
    assert.equal(
      await reader.status(),
      'shop/Cart.price Total 400 ms (40.0%) Self 400 ms (40.0%) C2 75.0% Inlined 25.0%',
    );
    await reader.press('ArrowRight');
    assert.match(await reader.status(), /^shop\/Cart.sort Total 200 ms \(20.0%\) Self 50.0 ms/);
    await reader.press('Home', 'ArrowDown', 'ArrowRight', 'ArrowRight');
    assert.match(await reader.status(), /^\[GC Thread#0\] Total 80.0 ms/);
  });

  it('zooms to a click, and back', 'shop', async (reader, page) => {
    const nameAt = async (across, row) => {
      await page.mouse.move(...(await reader.point(across, row)));
      return reader.text('#tooltip .name');
    };
    assert.equal(await nameAt(0.1, 2), 'shop/Cart.price');
    await page.mouse.click(...(await reader.point(0.7, 1)));
    assert.equal(await nameAt(0.7, 2), 'write');
    assert.match(await reader.text('#tooltip'), /37.5% of the zoom/);
    await page.click('#unzoom');
    assert.equal(await nameAt(0.5, 2), 'shop/Cart.sort');
  });

  it('colours frames by kind, as the legend says', 'shop', async (reader) => {
    assert.equal(
      await reader.text('#legend'),
      'Interpreted C2 70.0% Inlined 10.0% Native 12.0% Thread 8.0%',
    );
    const [java, native] = [await reader.colourAt(0.1, 1), await reader.colourAt(0.85, 2)];
    assert(java[1] > java[0] && native[0] > native[1], `${java} is green and ${native} orange`);
  });

  it('counts a stack once in the matched share', 'shop', async (reader, page) => {
    const matched = async (query) => {
      await page.fill('#search', query);
      return reader.text('#matched');
    };
    assert.equal(await matched('sort'), '20.0% matched');
    assert.equal(await matched('shop.Cart'), '80.0% matched');
    assert.equal(await matched('sort|write'), 'No match');
    await page.click('#regex');
    assert.equal(await reader.text('#matched'), '32.0% matched');
    assert.equal(await matched('('), 'Invalid regex');
  });

  it('marks matches and steps through them', 'shop', async (reader, page) => {
    const plain = await reader.colourAt(0.1, 2);
    await reader.press('/');
    await page.keyboard.type('price');
    assert.notDeepEqual(await reader.colourAt(0.1, 2), plain);
    await reader.press('Enter');
    assert.match(await reader.status(), /price Total 400 ms/);
    await reader.press('n');
    assert.match(await reader.status(), /price Total 200 ms/);
    await reader.press('Escape');
    assert.deepEqual(await reader.colourAt(0.1, 2), plain);
  });

  it('shows who calls a method, wherever it runs', 'shop', async (reader) => {
    await reader.press('ArrowDown', 'ArrowDown', 'c');
    assert.match(await reader.status(), /^shop\/Cart.price Total 600 ms/);
    await reader.press('ArrowDown', 'ArrowRight');
    assert.match(await reader.status(), /^shop\/Worker.run Total 200 ms/);
    await reader.press('Escape', 'ArrowDown', 'ArrowRight');
    assert.match(await reader.status(), /^shop\/Cart.sort Total 200 ms/);
  });

  it('sorts methods, and counts recursion once', 'shop', async (reader, page) => {
    await reader.press('3');
    assert.deepEqual((await reader.rows()).slice(0, 2), [
      '600 ms 60.0% | 600 ms 60.0% | shop/Cart.price',
      '200 ms 20.0% | 200 ms 20.0% | shop/Cart.sort',
    ]);
    await page.click('th:has-text("Total") button');
    assert.match((await reader.rows())[2], /320 ms 32.0% \| shop\/Worker.run/);
    await reader.press('Enter');
    assert.match((await reader.rows())[0], /GC Thread/);
    await reader.press('ArrowDown', 'ArrowDown', 'Enter', 'ArrowDown');
    assert.match(await reader.status(), /^shop\/Worker.run Total 120 ms/);
  });

  it('filters by thread and by pool, across events', 'shop', async (reader, page) => {
    await page.selectOption('#thread', { label: 'worker-2 tid=12 · 12.0%' });
    assert.equal(await reader.status(), 'all Total 120 ms (100%)');
    await page.selectOption('#thread', { label: 'worker-* (2 threads) · 32.0%' });
    assert.equal(await reader.status(), 'all Total 320 ms (100%)');
    await page.click('#events :text("Allocation")');
    assert.match(await reader.text('#empty'), /no samples of this event/);
  });

  it('holds every event, with weights past 32 bits', 'shop', async (reader) => {
    await reader.press('e', 'End');
    assert.match(await reader.status(), /^byte\[\] Total 6.00 GiB/);
  });

  it('opens with the settings of the view, which can be changed', 'detailed', async (reader) => {
    await reader.press('ArrowDown');
    assert.match(await reader.status(), /^\[main tid=10\] Total 600 ms/);
    await reader.press('End');
    assert.match(await reader.status(), /^shop\/Cart.price\(I\)J:12 Total 300 ms/);
    await reader.press('g', 'l', 's', 'End');
    assert.match(await reader.status(), /^shop\/Cart.price Total 400 ms/);
  });

  it('gives the ledger in plain words', 'shop', async (reader, page) => {
    assert.equal(
      await reader.text('#quality'),
      "1 warning 100 samples · 90.0% whole · 80.0% of the process's CPU time",
    );
    await page.click('#quality');
    const ledger = await reader.text('#ledger');
    assert.match(ledger, /compiled before the attach is less exact/);
    assert.match(ledger, /8 8.0% Of a thread without Java frames.* 2 2.0% Dropped/);
    assert.match(ledger, /covers 2.00 s. Candor itself used 7.00 ms of CPU time and 3.00 MiB/);
  });

  it('is dark with the system, or when told', 'shop', async (reader, page) => {
    const isDark = async () => {
      await reader.drawn();
      return Math.max(...(await reader.colourAt(0.1, 1))) < 128;
    };
    assert(!(await isDark()));
    await page.emulateMedia({ colorScheme: 'dark' });
    assert(await isDark());
    await reader.press('d');
    assert(!(await isDark()));
  });

  it('lists its keys', 'shop', async (reader, page) => {
    await reader.press('?');
    assert.match(await reader.text('#help'), /Enter Zoom in/);
    await reader.press('Escape');
    assert(await page.isHidden('#help'));
  });
});
