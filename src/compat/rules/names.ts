import { defineRule } from '../rule.js';
import { isBridged, namesOf, namesOnlyIn, reusedName } from '../written.js';

export const rename = defineRule({
  id: 'rename',
  summary: 'Rename with no dual-write era',
  backward: false,
  forward: false,
  silent: true,
  bump: 'major',
  safeWay:
    'Expand and contract: write both names for one era ("dual_write"), move the readers, then drop the old name.',
  advice: 'Each name holds only part of the history. Read the reconciled model, which joins them.',
  *check(pair) {
    const [[from], [to]] = [namesOf(pair.before), namesOf(pair.after)];
    if (from && to && !isBridged(pair)) yield `${from.text} is renamed to ${to.text}, with no dual write.`;
  },
});

export const startDualWrite = defineRule({
  id: 'start-dual-write',
  summary: 'Start a dual write',
  backward: true,
  forward: true,
  silent: false,
  bump: 'minor',
  safeWay: 'Keep writing both until "erawise impact" finds no reader of the old name.',
  advice: 'Move to the new name, or to the reconciled model, while both are written.',
  *check(pair) {
    const [own, twin] = namesOf(pair.after);
    if (!own || !twin || namesOnlyIn(pair.after, pair.before).length === 0 || !isBridged(pair)) return;
    yield `${pair.column.name} is written twice, as ${own.text} and ${twin.text}.`;
  },
});

export const reuseName = defineRule({
  id: 'reuse-name',
  summary: 'Reuse a retired name',
  backward: false,
  forward: false,
  silent: true,
  bump: 'major',
  safeWay: 'Use a name that the table has never had.',
  advice: 'The raw column holds two different things. Read only the reconciled model.',
  *check(pair) {
    const reused = reusedName(pair);
    if (!reused) return;
    const held = reused.column === pair.column ? 'had another meaning or unit' : `held ${reused.column.name}`;
    yield `${pair.column.name} takes the name ${reused.name}, which ${held} in era ${reused.era.id}.`;
  },
});
