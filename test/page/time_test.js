// The figures expected here are sums of the seconds that timed_examples.cc gives the Shop's stacks.
const assert = require('node:assert/strict');
const { describePage } = require('./browser.js');

/** The ends are from 0 to 1. */
async function drag(page, from, to) {
  const { x, y, width } = await page.locator('#bars').boundingBox();
  await page.mouse.move(x + from * width, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + 20);
  await page.mouse.up();
}

/** The red, green, blue and alpha at a point of the strip, `up` pixels above its bottom. */
function pixel(page, across, up) {
  return page.$eval(
    '#bars',
    (canvas, [x, y]) => [
      ...canvas.getContext('2d').getImageData(x * canvas.width, canvas.height - y, 1, 1).data,
    ],
    [across, up],
  );
}

const options = (page, id) => page.locator(`${id} option`).allTextContents();

describePage('time and labels', (it) => {
  it('narrows every figure to a dragged span', 'timed', async (reader, page) => {
    await drag(page, 0.6, 0.4);
    assert.equal(await reader.status(), 'all Total 300 ms (100%)');
    assert.equal(
      await reader.text('#caption'),
      '✕ 4 s – 6 s CPU: 300 ms (30.0%) 22:13:24.000 – 22:13:26.000, 14 Nov 2023, UTC ' +
        'Part of a GC pause, 50.0 ms Peak 0.15 cores',
    );
    assert.deepEqual((await options(page, '#thread')).slice(-2), [
      'main tid=10 · 66.7%',
      'worker-1 tid=11 · 33.3%',
    ]);
    await reader.press('3');
    assert.equal((await reader.rows())[0], '200 ms 66.7% | 200 ms 66.7% | shop/Cart.sort');
    assert.match(await reader.text('#quality'), /Whole profile: 100 samples/);
    await reader.press('4');
    assert.match(await reader.text('#ledger'), /^The ledger describes the whole profile/);

    await reader.press('1', 'e');
    assert.equal(await reader.status(), 'all Total 2.00 GiB (100%)');
    await reader.press('e');
    assert.equal(await reader.status(), 'all Total 5.00 MiB (100%)');
    assert(await page.isHidden('#time'), 'live objects have no strip');
    await reader.press('e');
    assert.equal(await reader.status(), 'all Total 300 ms (100%)');

    await drag(page, 0.92, 1.005);
    assert.equal(await reader.text('#empty'), 'No such samples in this span of time.');
    await page.click('#unspan');
    assert.equal(await reader.status(), 'all Total 1.00 s (100%)');
  });

  it('chooses and clears a span by keyboard', 'timed', async (reader, page) => {
    await reader.press('i', 'ArrowRight');
    assert.equal(await reader.text('#unspan'), '✕ 0 s – 1 s');
    await reader.press('ArrowRight', 'Shift+ArrowRight');
    assert.equal(await reader.text('#unspan'), '✕ 0.26 s – 1.52 s');
    await reader.press('Shift+End', 'Home', 'Enter', 'ArrowDown');
    assert.equal(await reader.text('#unspan'), '✕ 0 s – 9.74 s');
    assert.match(await reader.status(), /^shop\/Shop.main/);
    await reader.press('Escape');
    assert(await page.isHidden('#unspan'));
  });

  it('shows when pauses, matches and a thread were', 'timed', async (reader, page) => {
    assert.match(await reader.text('#axis'), /^\+0 s 22:13:20 \+2 s 22:13:22 /);
    assert.equal(await reader.text('#pauses'), '2 GC pauses, 102 ms');
    assert((await pixel(page, 0.4, 3))[3] > 0 && (await pixel(page, 0.3, 3))[3] === 0);
    assert.equal((await pixel(page, 0.95, 10))[3], 0);

    const [plain, other] = [await pixel(page, 0.705, 10), await pixel(page, 0.205, 10)];
    assert.deepEqual(plain, other);
    await page.selectOption('#thread', { label: 'worker-2 tid=12 · 12.0%' });
    assert.deepEqual(await pixel(page, 0.705, 10), plain);
    assert.notDeepEqual(await pixel(page, 0.205, 10), plain);

    await page.selectOption('#thread', '');
    await drag(page, 0.1, 0.2);
    await page.fill('#search', 'sort');
    const { x, y, width } = await page.locator('#bars').boundingBox();
    await page.mouse.move(x + 0.501 * width, y + 20);
    assert.match(await reader.text('#tooltip'), /^5 s – .*\(0.15 cores\) 66.7% matched$/);
  });

  it('never splits a step', 'stepped', async (reader, page) => {
    await drag(page, 0.5, 0.504);
    assert.equal(await reader.text('#unspan'), '✕ 2 min 30 s – 2 min 33 s');
    assert.equal(await reader.status(), 'all Total 10.0 ms (100%)');
    assert(await page.isHidden('#tag'), 'there are no labels');
  });

  it('filters by a label, or by its lack', 'timed', async (reader, page) => {
    assert.deepEqual(await options(page, '#tag'), [
      'All labels',
      'endpoint=/pay · 50.0%',
      'no endpoint · 35.0%',
      'endpoint=/cart · 15.0%',
      'no tenant · 50.0%',
      'tenant=acme · 50.0%',
    ]);
    await reader.press('b', 'ArrowDown', 'ArrowDown');
    assert.equal(await reader.status(), 'all Total 350 ms (100%)');
    await drag(page, 0.4, 0.6);
    assert.equal(await reader.status(), 'all Total 50.0 ms (100%)');
  });

  it('groups by a label, above threads', 'timed', async (reader) => {
    await reader.press('B', 'ArrowDown', 'Escape', 'ArrowDown');
    assert.match(await reader.status(), /^\[endpoint=\/pay\] Total 500 ms/);
    await reader.press('ArrowRight');
    assert.match(await reader.status(), /^\[no endpoint\] Total 350 ms \(35.0%\) Self 0 s/);
    await reader.press('g', 'ArrowDown');
    assert.match(await reader.status(), /^\[main tid=10\] Total 150 ms/);
  });

  it('shows labels as text', 'hostile', async (reader, page) => {
    assert((await options(page, '#tag')).includes('__proto__=</script><img src=x> · 11.1%'));
    await page.selectOption('#group', { label: 'By </script><img src=x>' });
    await reader.press('1', 'ArrowDown');
    assert.match(await reader.status(), /^\[<\/script><img src=x>=\] Total 9.00 ms/);
    assert.equal(await page.locator('img').count(), 0);
    assert(await page.isHidden('#time'), 'there is no timeline');
  });

  it('offers neither on a diff', 'timed-diff', async (reader, page) => {
    for (const id of ['#time', '#tag', '#group']) assert(await page.isHidden(id), id);
    assert.match(await reader.status(), /^all Total 1.00 s → 1.00 s/);
  });
});
