// A pull request comment.
import { groupBy } from '../../base/collections.js';
import type { Problem } from '../../base/problem.js';
import { counted } from '../../base/words.js';
import type { Judgement } from '../../compat/judge.js';
import { deployFirst } from '../../compat/rule.js';
import { bullets, escape, row } from '../markdown.js';
import { entriesOf, failure, headline, nextSteps, reason, yesNo } from './wording.js';

const verdicts = { fails: '**fails**', accepted: 'accepted', passes: 'passes' };

export function renderMarkdown(
  judgements: readonly Judgement[],
  warnings: readonly Problem[],
  ref?: string,
): string {
  const changed = judgements.filter(({ eras, restatements }) => eras.length + restatements.length > 0);
  const rest = judgements.length - changed.length;
  return [
    `## Schema compatibility: ${judgements.some(({ fails }) => fails) ? 'fails' : 'passes'}`,
    ...changed.toSorted((a, b) => Number(b.fails) - Number(a.fails)).flatMap((one) => section(one, ref)),
    rest > 0
      ? `Nothing to judge in ${counted(rest, changed.length > 0 ? 'other contract' : 'contract')}.`
      : '',
    warnings.length > 0 ? `### Warnings\n\n${bullets(warnings.map(({ message }) => escape(message)))}` : '',
  ]
    .filter(Boolean)
    .join('\n\n');
}

function section(judgement: Judgement, ref?: string): string[] {
  const entries = entriesOf(judgement);
  const heads = ['Verdict', 'Era', 'Change', 'Backward', 'Forward', 'Effect', 'Bump', 'Deploy first'];
  const rows = entries.map((entry) => {
    const { verdict, to, against, message, rule } = entry;
    return row([
      verdicts[verdict],
      escape(`${to.id}, against ${against}`),
      escape(`${message} ${reason(entry, judgement)}`.trim()),
      ...[yesNo(rule.backward), yesNo(rule.forward), failure(rule), rule.bump, deployFirst(rule)],
    ]);
  });
  const open = entries.filter(({ verdict }) => verdict !== 'accepted');
  const accepted = new Set(entries.filter(({ verdict }) => verdict === 'accepted').map(({ to }) => to));
  return [
    `### ${escape(`${judgement.grid.name}: ${headline(judgement, ref)}`)}`,
    rows.length > 0 ? [row(heads), row(heads.map(() => '---')), ...rows].join('\n') : '',
    bullets([
      ...groupBy(open, ({ rule }) => rule.id).map(
        ([{ rule }]) => `**${rule.summary}**, the safe way: ${rule.safeWay}`,
      ),
      ...[...accepted].map(({ id, breaking = '' }) => `**Accepted** in era ${escape(`${id}: ${breaking}`)}`),
      ...judgement.restatements.map(({ message, help, accepted: why }) =>
        why === undefined
          ? `**Restates history:** ${escape(`${message} ${help}`)}`
          : `**Accepted** restatement: ${escape(`${message} ${why}`)}`,
      ),
    ]),
    ...nextSteps(judgement, escape),
  ];
}
