// Whether the page's words are true. The figures are those of waiting_examples.cc and make_page.cc.
const assert = require('node:assert/strict');
const { describePage } = require('./browser.js');

describePage('what the page says', (it) => {
  it("calls a thread's state and a lock what they are", 'waits', async (reader) => {
    assert.equal(await reader.text('#legend'), 'Java Waiting 75.0% Blocked on a monitor 25.0%');
    await reader.press('e');
    assert.equal(await reader.text('#legend'), "Java Lock's class 100%");
  });

  for (const example of ['waits', 'waits-in-steps']) {
    it(`draws threads that are always there as flat: ${example}`, example, async (reader) => {
      assert.equal(await reader.text('#peak'), 'Peak 4 threads');
    });
  }

  it('gives a span its part of a wait', 'waits', async (reader) => {
    await reader.press('e');
    assert.equal(await reader.text('#peak'), 'Peak 1 thread');
    await reader.press('i', 'ArrowRight');
    assert.equal(await reader.text('#span'), 'Locks: 500 ms (11.1%)');
    await reader.press('Shift+End', 'End');
    assert.equal(await reader.status(), 'all Total 4.50 s (100%)');
  });

  it('gives the threshold in force, and no cost that is unknown', 'waits', async (reader) => {
    await reader.press('4');
    const ledger = await reader.text('#ledger');
    assert.match(ledger, /Candor took 1 sample, one for each wait of 40.0 ms or more\./);
    assert.match(ledger, /The profile covers 10.0 s\.$/);
  });

  it('does not take unknown tiers for none', 'tiers', async (reader) => {
    assert.equal(await reader.text('#legend'), 'Java, tier unknown 99.0% C2 ≥ 1.0%');
  });

  it('invents no count and no event', 'foreign', async (reader, page) => {
    assert.equal(await reader.text('#events'), 'goroutine (count) Wall time');
    await reader.press('e');
    assert(await page.isHidden('#quality'));
    await reader.press('4');
    assert.doesNotMatch(await reader.text('#ledger'), /Candor|collapsed|Whole stacks/);
  });

  it("colours a diff's rows as the legend says", 'diff', async (reader, page) => {
    await reader.press('3');
    const colourOf = (name) => page.getAttribute(`#rows [value=${name}] .swatch`, 'style');
    assert.match(await colourOf('wobbles'), /--maybe-more/);
    assert.match(await colourOf('steady'), /--same/);
    assert.match(await colourOf('slower'), /--more/);
  });

  it('gives every amount for one operation, if told how many', 'diff-per', async (reader) => {
    await reader.press('End', 'ArrowRight');
    assert.match(await reader.status(), /^slower Total 1.00 ms\/op → 1.50 ms\/op \(\+50.0%\)/);
    await reader.press('3');
    assert.match((await reader.rows())[0], /^−1.00 ms\/op gone \| 1.00 ms\/op \| 0 s\/op/);
  });
});
