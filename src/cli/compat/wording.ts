// The sentences that the text and the Markdown report share.
import { groupBy } from '../../base/collections.js';
import { listed } from '../../base/words.js';
import type { JudgedChange, Judgement } from '../../compat/judge.js';
import { type DeployFirst, deployFirst, type Rule } from '../../compat/rule.js';
import { positionOf } from '../../contract/grid/homes.js';

export const deployOrder: Record<DeployFirst, string> = {
  either: 'deploy in any order',
  readers: 'readers deploy first',
  writers: 'writers deploy first',
  neither: 'no order of deployment is safe',
};

export function failure({ silent, backward, forward }: Rule): string {
  if (silent) return 'fails silently';
  return backward && forward ? 'breaks nothing' : 'fails loudly';
}

export const yesNo = (value: boolean): string => (value ? 'yes' : 'no');

export const traits = (rule: Rule): string =>
  `backward ${yesNo(rule.backward)}, forward ${yesNo(rule.forward)}; ${failure(rule)}; ${rule.bump} bump; ${deployOrder[deployFirst(rule)]}`;

export const eraList = (ids: readonly string[]): string => `era${ids.length > 1 ? 's' : ''} ${listed(ids)}`;

/** One entry for a change that holds against several earlier eras. */
export interface Entry extends JudgedChange {
  readonly against: string;
}

/** What passes against an older era only repeats history, so of that only the latest step is shown. */
export function entriesOf({ grid, changes }: Judgement): Entry[] {
  const position = (era: JudgedChange['to']) => positionOf(grid, era);
  const shown = changes.filter(
    ({ verdict, from, to }) => verdict !== 'passes' || position(from) + 1 === position(to),
  );
  return groupBy(shown, ({ to, column, message }) => JSON.stringify([to.id, column.name, message])).map(
    (group) => ({
      ...group[0],
      against: eraList(group.map(({ from }) => from.id).reverse()),
    }),
  );
}

/** Why a change does not simply pass. */
export function reason({ breaksMode, strands, column }: JudgedChange, { mode }: Judgement): string {
  const readers = listed(strands.map(({ name }) => name));
  return [breaksMode && `It breaks ${mode}.`, readers && `${column.name} is read by ${readers}.`]
    .filter(Boolean)
    .join(' ');
}

export function headline({ eras, mode, bump, fails, restatements }: Judgement, ref?: string): string {
  if (eras.length > 0) {
    const verdict = fails ? 'FAILS' : 'passes';
    return `${verdict} (${eraList(eras.map(({ id }) => id))} under ${mode}, ${bump === 'none' ? 'no' : bump} bump)`;
  }
  if (restatements.length > 0) return `${fails ? 'FAILS' : 'passes'} (history is restated)`;
  return ref === undefined ? 'only one era, so nothing to judge' : `no change of era since ${ref}`;
}

/** What to do about a contract that fails. `show` makes a user's text safe to print. */
export function nextSteps(judgement: Judgement, show = (text: string) => text): string[] {
  const { grid, changes, fails, consumersToTell } = judgement;
  if (!fails) return [];
  const named = (name?: string, contact?: string) =>
    show(name && contact ? `${name} (${contact})` : (name ?? contact ?? ''));
  const owner = named(grid.owner?.team, grid.owner?.channel);
  const eras = new Set(changes.filter(({ verdict }) => verdict === 'fails').map(({ to }) => show(to.id)));
  return [
    owner && `Owner: ${owner}`,
    consumersToTell.length > 0 &&
      `Tell: ${listed(consumersToTell.map(({ name, contact }) => named(name, contact)))}`,
    eras.size > 0 && `To accept the break, give ${eraList([...eras])} a "breaking" reason.`,
  ].filter((line): line is string => Boolean(line));
}
