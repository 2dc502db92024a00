const assert = require('node:assert/strict');
const { describePage } = require('./browser.js');

const MARKUP = '</script><img src=x>';
const NAMES = [
  MARKUP,
  '<!--',
  '<script>',
  '__proto__',
  'constructor',
  'bad\ufffd\ufffd',
  'all',
  '"\\',
  'line_break',
];

describePage('the page of odd input', (it) => {
  for (const example of ['hostile', 'hostile-diff']) {
    it(`keeps every name as text: ${example}`, example, async (reader, page) => {
      assert.equal(await reader.text('h1'), MARKUP);
      await reader.press('ArrowDown');
      for (const name of [...NAMES].sort()) {
        assert.equal(await page.textContent('#status .name'), name);
        await reader.press('ArrowRight');
      }
      await page.mouse.move(...(await reader.point(0.3, 1)));
      assert.equal(await reader.text('#tooltip .name'), MARKUP);
      await reader.press('3');
      assert.deepEqual(
        (await page.locator('#rows .name').allTextContents()).sort(),
        [...NAMES].sort(),
      );
      await reader.press('4');
      assert((await reader.text('#ledger')).includes(`with the ${MARKUP} engine`));
      assert.equal(await page.locator('img').count(), 0);
      assert.equal(await page.locator('script').count(), 3);
    });
  }

  it('keeps the names of threads as text', 'hostile', async (reader, page) => {
    await page.selectOption('#thread', { label: `${MARKUP} tid=1 · 11.1%` });
    await reader.press('g', 'ArrowDown');
    assert.equal(await reader.text('#status .name'), `[${MARKUP} tid=1]`);
  });

  it('has a policy that allows no request and no other script', 'empty', async (reader, page) => {
    const policy = await page.getAttribute('meta[http-equiv=Content-Security-Policy]', 'content');
    assert.match(policy, /^default-src 'none'; script-src 'sha256-[\w+/]{43}=';/);
  });

  it('says that an empty profile is empty, whatever is pressed', 'empty', async (reader) => {
    for (const tab of ['1', '2', '3']) {
      await reader.press(
        tab,
        'End',
        'ArrowRight',
        'Enter',
        'Backspace',
        'c',
        'n',
        'e',
        'y',
        'Escape',
      );
      assert.match(await reader.text('#empty'), /^No samples/);
    }
  });

  it(
    'gives collapsed stacks their own numbers, and no unit or threads',
    'bare',
    async (reader, page) => {
      await reader.press('ArrowDown');
      assert.match(await reader.status(), /^main Total 1,002.5 \(100%\) Self 1,000 .* Unmarked$/);
      assert(await page.isHidden('#thread'));
      assert(await page.isHidden('#quality'));
      await reader.press('4');
      assert.match(await reader.text('#ledger'), /collapsed file, whose numbers add up to 1,002.5/);
    },
  );

  it('reaches the end of a stack 16,000 deep', 'deep', async (reader, page) => {
    await reader.press('End');
    assert.match(await reader.status(), /method1 Total 16.0 s \(50.0%\)/);
    await reader.drawn();
    await page.mouse.move(...(await reader.point(0.25, 1)));
    assert.match(await reader.text('#tooltip'), /method0 Total 16.0 s/);
    await reader.press('Enter', 'c', 'End');
    assert.match(await reader.status(), /method0 Total 16.0 s/);
    await reader.press('3');
    assert.match((await reader.rows())[0], /^16.0 s 50.0% \| 32.0 s 100% /);
  });

  it(
    'opens a match that is too narrow to draw, among 100,000 stacks',
    'wide',
    async (reader, page) => {
      assert.equal(await reader.status(), 'all Total 100 s (100%)');
      await page.fill('#search', 'method19999');
      await reader.press('Enter');
      assert.match(await reader.status(), /method19999 Total/);
    },
  );
});
