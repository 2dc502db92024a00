const assert = require('node:assert/strict');
const { describePage } = require('./browser.js');

describePage('the JVMs of a page', (it) => {
  it('are named, with their facts as text', 'jvms', async (reader, page) => {
    assert.equal(await page.textContent('#jvm-name'), '2 JVMs');
    await page.click('#jvm-name');
    assert.match(await page.textContent('#ledger'), /Main<b>Tests<\/b>Pid8.*Flags-Xmx1g/);
  });

  it('can be shown one at a time, also after a reload', 'jvms', async (reader, page) => {
    assert.deepEqual(await page.locator('#jvm option').allTextContents(), [
      'All JVMs',
      '<b>Tests</b>, pid 8 · 75.0%',
      'Build, pid 7 · 25.0%',
    ]);
    await page.selectOption('#jvm', '1');
    await page.reload();
    await reader.drawn();
    assert.equal(await page.textContent('#jvm-name'), 'Build, pid 7');
    assert.equal(await page.locator('#thread option').count(), 2);
    await reader.press('3');
    const rows = await reader.rows();
    assert.equal(rows.length, 1);
    assert.match(rows[0], /100 ms/);
  });

  it('are not offered by a profile that names none', 'shop', async (_, page) => {
    assert.ok(await page.isHidden('#jvm'));
    assert.ok(await page.isHidden('#jvm-name'));
  });
});
