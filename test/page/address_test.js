// The figures expected here are sums of the Shop's stacks, in make_page.cc and timed_examples.cc.
const assert = require('node:assert/strict');
const { describePage } = require('./browser.js');

/** All that shows which view is in force. */
async function viewOf(reader, page) {
  await reader.drawn();
  const controls = await page.$$eval('select, input, [aria-pressed=true], .chip', (all) =>
    all.map((e) => [e.id, e.hidden, e.checked, e.selectedIndex, e.value].join()),
  );
  return [await reader.status(), await reader.text('#caption'), ...controls];
}

describePage('the address', (it) => {
  it('holds the whole view', 'timed', async (reader, page) => {
    await page.selectOption('#thread', { label: 'main tid=10 · 60.0%' });
    await page.selectOption('#tag', { label: 'endpoint=/pay · 50.0%' });
    await page.selectOption('#group', { label: 'By tenant' });
    await page.fill('#search', 'pri.e & more');
    await page.click('#regex');
    await reader.press('l', 'i', 'ArrowRight', 'Enter', 'End', 'Enter');
    const view = await viewOf(reader, page);
    assert.match(view[0], /^shop\/Cart.price:12 Total 75.0 ms/);
    await page.reload();
    assert.deepEqual(await viewOf(reader, page), view);

    await page.goto('about:blank');
    await page.goBack();
    assert.deepEqual(await viewOf(reader, page), view);
  });

  it('lets Back and Forward move between views', 'timed', async (reader, page) => {
    const views = [await viewOf(reader, page)];
    for (const keys of [['End', 'Enter'], ['c'], ['g'], ['e']]) {
      await reader.press(...keys);
      views.push(await viewOf(reader, page));
    }
    for (const view of views.slice(0, -1).reverse()) {
      await page.goBack();
      assert.deepEqual(await viewOf(reader, page), view);
    }
    await page.goForward();
    assert.deepEqual(await viewOf(reader, page), views[1]);
  });

  it('takes a typed search as one step', 'shop', async (reader, page) => {
    await page.clock.setFixedTime(0);
    await reader.press('/', 's', 'o', 'r', 't');
    await page.goBack();
    assert.equal(await page.inputValue('#search'), '');
  });

  it('ignores what the profile does not have', 'timed', async (reader, page) => {
    const view = await viewOf(reader, page);
    await page.goto(`${page.url()}#event=lock&view=x&span=1-x&only=1234567&group=y&zoom=%zzzzzzz`);
    assert.deepEqual(await viewOf(reader, page), view);
  });
});
