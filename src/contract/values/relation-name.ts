/** A table as dbt knows it: a source, or anything that `ref` reaches. */
export type RelationName =
  | { readonly kind: 'source'; readonly source: string; readonly table: string }
  | { readonly kind: 'ref'; readonly name: string; readonly package?: string; readonly version?: string };

const quoted = String.raw`\s*(?:'([^']+)'|"([^"]+)")\s*`;
const version = String.raw`,\s*(?:v|version)\s*=\s*['"]?([\w.]+)['"]?\s*`;
const call = new RegExp(String.raw`^(source|ref)\s*\(${quoted}(?:,${quoted})?(?:${version})?\)$`);

/** Reads `raw.orders`, `orders`, `source('raw', 'orders')` or `ref('orders')`, in Jinja's braces or not. */
export function parseRelationName(text: string): RelationName | undefined {
  const bare = text.replace(/^\s*\{\{(.*)\}\}\s*$/s, '$1').trim();
  const match = call.exec(bare);
  if (match) {
    const first = match[2] ?? match[3] ?? '';
    const second = match[4] ?? match[5];
    if (match[1] === 'source') {
      return second === undefined || match[6] ? undefined : { kind: 'source', source: first, table: second };
    }
    const target = second === undefined ? { name: first } : { package: first, name: second };
    return { kind: 'ref', ...target, ...(match[6] && { version: match[6] }) };
  }
  const [, first, second] = /^([^.(){}'"\n]+)(?:\.([^.(){}'"\n]+))?$/.exec(bare) ?? [];
  if (first === undefined) return undefined;
  return second === undefined
    ? { kind: 'ref', name: first }
    : { kind: 'source', source: first, table: second };
}

/** The last part of its name. */
export const tableName = (relation: RelationName): string =>
  relation.kind === 'source' ? relation.table : relation.name;

/** Whether it names a family of tables: `*` stands for any text. */
export const isFamily = (relation: RelationName): boolean => tableName(relation).includes('*');

/** Whether a table's name fits a name with a `*`, in any case. */
export const fitsGlob = (glob: string, name: string): boolean =>
  new RegExp(`^${glob.replaceAll(/[^\w*]/g, '\\$&').replaceAll(/\*+/g, '.*')}$`, 'is').test(name);

/** As an era's `relation` is written: a list only if there are several. */
export const relationsKey = (relations: readonly RelationName[]): string | string[] =>
  relations.length === 1 ? relations.map(relationText).join() : relations.map(relationText);

/** The shortest spelling that reads back as this relation: for messages, contracts and comparing two names. */
export function relationText(relation: RelationName): string {
  if (relation.kind === 'source') {
    const { source, table } = relation;
    return (source + table).includes('.') ? `source('${source}', '${table}')` : `${source}.${table}`;
  }
  const { name, package: from, version } = relation;
  if ((from ?? version) === undefined && !name.includes('.')) return name;
  return `ref(${[from && `'${from}'`, `'${name}'`, version && `v='${version}'`].filter(Boolean).join(', ')})`;
}
