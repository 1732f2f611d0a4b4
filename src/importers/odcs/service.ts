// Who answers for a table, and how fresh it must be.
import { type Document, isCalled, physicalName, type Table, unread } from './document.js';
import type { Leave } from './types.js';

/** The team's name, else its present members whose role says owner. The channel is the one meant for problems. */
export function ownerOf({ team, support }: Document, leave: Leave) {
  const owners = team.members.filter(
    ({ role, dateOut }) => !team.name && !dateOut && /\bowner\b/i.test(role ?? ''),
  );
  const people = owners.flatMap(({ username, name }) => username ?? name ?? []).join(', ');
  const channels = support.filter(({ channel }) => channel);
  const chosen =
    channels.find(({ scope }) => scope === 'issues') ??
    channels.find(({ scope }) => scope === 'interactive') ??
    channels[0];
  if (owners.length < team.members.length) leave('team.members');
  if (support.length > (chosen ? 1 : 0)) leave('other support channels');
  const rest = [
    ...unread(team, 'id name members', 'team.'),
    ...unread(chosen ?? {}, 'id channel scope', 'support.'),
  ];
  for (const key of rest) leave(key);
  return { team: team.name ?? (people || undefined), channel: chosen?.channel };
}

// A bare "m" may be minutes or months.
const secondsIn: readonly (readonly [RegExp, number])[] = [
  [/^(s|secs?|seconds?)$/, 1],
  [/^(mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
  [/^(w|wks?|weeks?)$/, 7 * 86_400],
  [/^(y|yrs?|years?)$/, 365 * 86_400],
];

/** Of `4` and `d`, `36h` or `PT12H`. */
function hoursOf(value: unknown, unit = ''): number | undefined {
  const text = (typeof value === 'string' ? value : '').trim().toLowerCase();
  const iso = /^p(?:(\d+)w)?(?:(\d+)d)?(?:t(?:(\d+)h)?(?:(\d+)m)?)?$/.exec(text);
  if (iso)
    return [168, 24, 1, 1 / 60].reduce((sum, size, index) => sum + size * Number(iso[index + 1] ?? 0), 0);
  const [, amount, own] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/.exec(text) ?? [];
  const seconds = secondsIn.find(([pattern]) => pattern.test(own || unit.toLowerCase()))?.[1];
  return amount && seconds ? (Number(amount) * seconds) / 3600 : undefined;
}

/** The strictest latency that is promised of this table, and the column that it is measured on. */
export function freshnessOf(document: Document, table: Table, leave: Leave) {
  const promised = document.slaProperties.flatMap((sla) => {
    const elements = (sla.element ?? document.slaDefaultElement)?.split(',') ?? [];
    const own = elements.flatMap((element) => placeOf(element.trim(), document, table) ?? []);
    const isLatency = /^(latency|ly|freshness)$/i.test(sla.property);
    const hours = isLatency ? hoursOf(sla.value, sla.unit) : undefined;
    if (elements.length > 0 && own.length === 0) leave(`the SLA ${sla.property} of ${elements.join()}`);
    else if (hours !== undefined && hours < 100_000) return { hours, sla, column: own[0]?.column };
    else
      leave(`the SLA ${sla.property}${isLatency ? ', whose value and unit are no clear span of time' : ''}`);
    return [];
  });
  const [strictest, ...others] = promised.toSorted((a, b) => a.hours - b.hours);
  if (!strictest) return undefined;
  const hours = Math.ceil(strictest.hours);
  if (hours !== strictest.hours) leave('the minutes of the latency, which is rounded up to hours');
  if (others.length > 0) leave('latencies but the strictest');
  for (const key of unread(strictest.sla, 'id property value unit element', 'slaProperties.')) leave(key);
  return { hours, column: strictest.column };
}

/** What `table.column`, `column` or `table` names of this table. A prefix that names no table of the file is passed over. */
function placeOf(element: string, { schema }: Document, table: Table): { column?: string } | undefined {
  const steps = element.split('.');
  const property = table.properties.find((one) => isCalled(one, steps.at(-1) ?? ''));
  const named = schema.find((one) => isCalled(one, steps.at(-2) ?? (property ? '' : element)));
  if (named ? named !== table : !property) return undefined;
  return { column: property ? physicalName(property) : steps.slice(1).join('.') || undefined };
}
