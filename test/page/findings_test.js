const assert = require('node:assert/strict');
const { describePage } = require('./browser.js');

const scrollOf = (page, id) => page.$eval(id, (element) => element.scrollTop);

async function zoomToScan(reader, page) {
  await reader.press('1', 'End', 'ArrowUp', 'Enter');
  assert.match(await reader.status(), /Stock\.scan/);
  return scrollOf(page, '#graph');
}

describePage('a page with findings', (it) => {
  it('opens on them, and each links to its proof', 'findings', async (reader, page) => {
    assert.match(await page.title(), /shop\.jar, pid 7 on web-1/);
    assert.match(await reader.text('#findings'), /^1\. Stock\.scan uses much of the CPU time/);
    await page.click('#findings a');
    await page.waitForSelector('#graph');
    assert.match(await reader.status(), /Stock\.scan Total 8\.00 s/);
    await page.goBack();
    await page.waitForSelector('#findings');
  });

  it('charges libraries to own code, and lists classes apart', 'findings', async (reader, page) => {
    await reader.press('3');
    assert.match((await reader.rows())[0], /^8\.00 s 100%.*Stock\.scan$/);
    await reader.press('o');
    assert.match((await reader.rows())[0], /ArrayList\.contains$/);
    await reader.press('o', 'e');
    assert.match((await reader.rows())[0], /^1\.00 MiB 100%.*Stock\.scan$/);
    assert.ok(await page.$('#rows button:focus'));
    await page.click('#subjects');
    assert.deepEqual(await reader.rows(), ['1.00 MiB 100% | 1.00 MiB 100% | int[]']);
  });

  it('keeps a deep zoom at the top, through other views', 'findings', async (reader, page) => {
    assert.equal(await zoomToScan(reader, page), 39 * 20);
    await reader.press('l', 'g', 's', '2', 'Backspace', '3', 'Backspace', '1');
    assert.match(await reader.status(), /Stock\.scan:42/);
    assert.equal(await scrollOf(page, '#graph'), 40 * 20);
  });

  it('finds what is pasted, and says why it cannot', 'findings', async (reader, page) => {
    await reader.press('1');
    for (const text of ['\tat com.shop.warehouse.inventory.Stock.scan(Stock.java:42)', 'scan ']) {
      await page.fill('#search', text);
      assert.match(await reader.text('#search-note'), /^1 method, out of sight/);
    }
    await page.click('#regex');
    await page.fill('#search', 'Stock.(scan');
    assert.match(await reader.text('#search-note'), /Unterminated group/);
    await page.fill('#search', '(\\w+.)*book');
    assert.match(await reader.text('#search-note'), /could freeze/);
  });

  it('marks a method of the table in the whole graph', 'findings', async (reader, page) => {
    await reader.press('3', 'Enter');
    assert.equal(await page.textContent('#copy'), 'Copy path from top');
    await page.click('#views [value=flame]');
    assert.ok(await page.isHidden('#unfocus'));
    assert.equal(await page.textContent('#matched'), '100% matched');
  });

  it('has an entry for each pool', 'findings', async (_, page) => {
    assert.equal(await page.locator('#thread [label=Pools] option').count(), 2);
  });

  it('fits a phone', 'findings', async (reader, page) => {
    await page.setViewportSize({ width: 390, height: 700 });
    await zoomToScan(reader, page);
    assert.ok(await page.isVisible('#copy'));
    for (const key of ['1', '3', '6']) {
      await reader.press(key);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    }
  });

  it('links to the rest of a live agent', 'live', async (_, page) => {
    const links = await page.$$eval('#live a', (all) => all.map((a) => a.getAttribute('href')));
    assert.deepEqual(links, ['debug/pprof/profile?last=1d', 'debug/pprof/', 'metrics']);
  });

  it("links a diff's verdicts to their frames", 'diff', async (reader, page) => {
    await page.click('#summary button');
    assert.match(await reader.status(), /^slower/);
  });
});
