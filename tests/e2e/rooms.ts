import { expect, goTo, settled } from './harness.ts';

export const LAPTOP = { width: 1280, height: 720 };
export const PHONES = [
  { width: 360, height: 640 },
  { width: 844, height: 390 },
];

export const LONG_LABEL = 'Eukaryota/Animalia/Arthropoda/Crustacea/Copepoda/Calanoida/Calanus';

/** Opens a screen of the project as on a first visit, with its introduction. */
export async function visit(page, path) {
  await goTo(page, 'team');
  await page.getByRole('heading', { name: 'Work with others' }).waitFor();
  await page.evaluate(() => localStorage.clear());
  await goTo(page, path);
  await page.getByRole('heading', { name: 'Work with others' }).waitFor({ state: 'hidden' });
  await page.getByRole('heading', { level: 1 }).waitFor();
  await settled(page);
}

/** The ids of the elements whose top and bottom are both on screen, and under nothing else. */
export function wholeInView(page, selector) {
  return page.locator(selector).evaluateAll((elements) => {
    function isWhole(element) {
      const { left, width, top, bottom } = element.getBoundingClientRect();
      return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
    }
    return elements.filter(isWhole).map((element) => element.dataset.image ?? element.dataset.node);
  });
}

/** Checks that the last letter of some text is inside every box that could cut it off. */
export async function expectEndInView(locator) {
  const cutBy = await locator.evaluate((element) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    let text;
    while (walker.nextNode()) if (walker.currentNode.data.trim()) text = walker.currentNode;
    const letter = new Range();
    letter.setStart(text, text.data.trimEnd().length - 1);
    letter.setEnd(text, text.data.trimEnd().length);
    const { right } = letter.getBoundingClientRect();
    for (let box = text.parentElement; box; box = box.parentElement)
      if (box.clientWidth > 0 && right > box.getBoundingClientRect().right + 1) return box.cloneNode().outerHTML;
  });
  expect(cutBy).toBeUndefined();
}

export async function expectNoKeyHints(page) {
  await expect(page.locator('kbd:visible, [placeholder$="· N"]')).toHaveCount(0);
  await expect(page.locator('main')).not.toContainText(/press |arrow keys/);
}

/** Two clicks or taps in one place, far enough apart for the next page to have come. */
export async function twice(page, locator, by = 'mouse') {
  await locator.click({ trial: true });
  const { x, y, width, height } = await locator.boundingBox();
  const middle = [x + width / 2, y + height / 2];
  await page.mouse.move(...middle);
  for (const clickCount of [1, 2]) {
    if (by === 'touch') await page.touchscreen.tap(...middle);
    else {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
    }
    await page.waitForTimeout(150);
  }
  await settled(page);
}
