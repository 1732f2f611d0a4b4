// The report in a second engine. Playwright needs a Firefox of its own making, so Puppeteer drives the system's.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { once, root } from '../../../scripts/venv.js';
import { handlingTests } from '../../report/handling.js';
import { findProgram, withBrowser } from '../../report/support.js';

const driver = 'puppeteer-core@24';

async function launch() {
  const executablePath = findProgram('firefox', 'firefox-esr');
  if (!executablePath) throw new Error('Firefox is not on the PATH. On Debian: apt-get install firefox-esr');
  const home = join(root, '.venvs/firefox');
  mkdirSync(home, { recursive: true });
  once(join(home, 'installed'), driver, () =>
    execFileSync('npm', ['install', '--ignore-scripts', '--prefix', home, driver], {
      stdio: ['ignore', 2, 2],
    }),
  );
  const puppeteer = createRequire(join(home, 'index.js'))('puppeteer-core');
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath });
  return {
    close: () => browser.close(),
    async newPage({ viewport }) {
      const tab = await browser.newPage();
      await tab.setViewport(viewport);
      return tab;
    },
  };
}

handlingTests(withBrowser(launch));
