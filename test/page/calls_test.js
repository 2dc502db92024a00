const assert = require('node:assert/strict');
const { describePage } = require('./browser.js');

describePage('the traced calls of a page', (it) => {
  it('are listed with their percentiles, and names stay text', 'calls', async (reader, page) => {
    await reader.press('5');
    const cells = await page.locator('#traced tbody td').allTextContents();
    assert.deepEqual(cells.slice(0, 3), ['100', '1', '316 ms']);
    assert.deepEqual(cells.slice(8), ['80.0 ms', 'Shop.<b>pay</b>()V']);
    assert.equal(await page.locator('#doublings button').count(), 7);
  });

  it('narrow the other views to a range, also after a reload', 'calls', async (reader, page) => {
    const rows = async () => {
      await page.reload();
      await reader.press('3');
      return reader.rows();
    };
    await reader.press('5');
    assert.ok(await page.isDisabled('#doubling-20'));
    await page.click('#doubling-26');
    const [slowest, ...others] = await rows();
    assert.match(slowest, /80.0 ms/);
    assert.deepEqual(others, []);
    assert.match(await page.textContent('#uncall'), /from 67.1 ms to 134 ms/);
    await reader.press('5');
    await page.click('#doubling-25', { modifiers: ['Shift'] });
    assert.equal((await rows()).length, 2);
    await page.click('#uncall');
    assert.equal((await reader.rows()).length, 3);
  });

  it('are not offered by a profile that has none', 'shop', async (_, page) => {
    assert.ok(await page.isHidden('#calls-tab'));
  });
});
