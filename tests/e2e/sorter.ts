import { mode } from 'd3-array';
import { ask, heading, press, settled, shownPaths, tile } from './harness.ts';

/** Plays a careful person at the screens, and notes what they were shown and what they decided. */
export function sorter(page, kindOf) {
  const shown = new Set();

  async function look() {
    const paths = await shownPaths(page);
    for (const path of paths) shown.add(path);
    return paths.map(kindOf);
  }

  async function selectAllBut(kinds, kind) {
    for (const [position, other] of kinds.entries()) if (other !== kind) await tile(page, position).click();
  }

  return {
    shown,

    async validate(most = Infinity) {
      await heading(page, /belong together|start a cluster/).waitFor();
      for (let done = 0; done < most && (await heading(page, /belong together|start a cluster/).isVisible()); done++) {
        const kinds = await look();
        const kind = mode(kinds);
        const count = kinds.filter((other) => other === kind).length;
        if (count < 0.7 * kinds.length) {
          await press(page, 'd');
          continue;
        }
        await selectAllBut(kinds, kind);
        await page.keyboard.press('n');
        await page.keyboard.type(kind);
        await press(page, 'Enter');
      }
    },

    async grow(most = Infinity) {
      for (let done = 0; done < most && (await ask(page, 'overview')).toGrow > 0; done++) {
        await heading(page, /belong with|^Nothing to offer/).waitFor();
        await settled(page);
        const title = await page.getByRole('heading', { level: 1 }).innerText();
        const kind = title.match(/belong with (.*)\?/)?.[1];
        if (!kind) {
          await press(page, 'n');
          continue;
        }
        const kinds = await look();
        const good = kinds.filter((other) => other === kind).length >= 0.7 * kinds.length;
        if (good) await selectAllBut(kinds, kind);
        await press(page, good ? 'f' : 'j');
      }
    },
  };
}
