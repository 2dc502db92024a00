// An event needs only its row to come out right. The figures are those of test/events/made_up.h.
const assert = require('node:assert/strict');
const { describePage } = require('./browser.js');

describePage('a made-up event', (it) => {
  it("shows counts as counts, in its row's words", 'made-up', async (reader, page) => {
    assert.match(await reader.text('#events'), /^Tickets Tiles laid Tiles in place Napping /);
    assert.equal(await reader.text('#legend'), 'Java Queue 100%');
    assert.match(await reader.text('#peak'), /^Peak [\d,]+ tickets\/s$/);
    await reader.press('3');
    await page.click('#subjects');
    assert.match((await reader.rows())[0], /1,200 tickets.*north gate/);
    assert.match(await reader.text('thead'), /Queue/);
    await reader.press('4');
    assert.match(await reader.text('#ledger'), /They stand for 1,500 tickets\./);
    assert.match(await reader.text('#ledger'), /one for each nap of 1.00 ms or more/);
  });

  it('takes no part of a text for a package', 'made-up', async (reader, page) => {
    await reader.press('3');
    await page.click('#subjects');
    assert.equal(await page.textContent('#rows [value="db.example.Org:5432"] .dim'), '');
  });
});
