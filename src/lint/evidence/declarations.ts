// What a project says about a stored column: in a contract, in a dbt test or in the settings.
import picomatch from 'picomatch';
import { memo } from '../../base/collections.js';
import { acceptedValues, liveCells, recordedCells } from '../../contract/grid/cells.js';
import type { Column, Grid } from '../../contract/grid/grid.js';
import { labelName, stateName } from '../../contract/grid/names.js';
import type { GenericTest } from '../../dbt/manifest-node.js';
import type { ManifestNode } from '../../dbt/manifest.js';
import { type Stored } from '../../lineage/field.js';
import type { Lineage } from '../../lineage/lineage.js';

export interface Category {
  /** Who declares it, as a message says it. */
  readonly by: string;
  /** Absent where they are not all known. */
  readonly values?: readonly string[];
}

/** A column of a contract, read from a generated model or straight from the raw relation. */
export interface Contracted {
  readonly grid: Grid;
  readonly column: Column;
  readonly isRaw: boolean;
  readonly isDraft?: boolean;
  /** Whether `audit` can count its nulls. It cannot repeat a filter on a `__state`. */
  readonly isCounted: boolean;
}

export interface Declaration {
  readonly category?: Category;
  readonly contracted?: Contracted;
  /** Whether it is `era`, a `__state` or a `__label`. */
  readonly isMarker: boolean;
  readonly notNull: boolean;
}

export class Declarations {
  private readonly matchesGlob: (name: string) => boolean;

  constructor(
    private readonly lineage: Lineage,
    globs: readonly string[],
    private readonly isAudit: boolean,
  ) {
    this.matchesGlob = globs.length > 0 ? picomatch([...globs], { nocase: true }) : () => false;
  }

  readonly of = memo((field: Stored): Declaration => {
    if (this.isMarker(field)) return { isMarker: true, notNull: false };
    const contracted = this.contracted(field);
    const isRequired =
      contracted?.isRaw === false &&
      liveCells(contracted.column).every((cell) => cell.recorded && cell.required);
    return {
      contracted,
      isMarker: false,
      category:
        (contracted && contractCategory(contracted)) ?? this.testCategory(field) ?? this.globCategory(field),
      notNull: isRequired || this.hasNotNull(field, { everyRow: true }),
    };
  }, new WeakMap());

  hasNotNull({ node, name }: Stored, { everyRow = false } = {}): boolean {
    const tests = this.testsOn(node).get(name) ?? [];
    return (
      tests.some(
        (test) =>
          /not_null|not_be_null/.test(test.name) && !(everyRow && (test.where || test.name !== 'not_null')),
      ) || node.columns.some((column) => column.notNull && column.name.toLowerCase() === name)
    );
  }

  private readonly testsOn = memo((node: ManifestNode) => {
    const tests = new Map<string, GenericTest[]>();
    for (const { test } of this.lineage.manifest.children.get(node.id) ?? []) {
      if (test?.column === undefined || test.attachedTo !== node.id) continue;
      const name = test.column.replaceAll(/["`]/g, '').toLowerCase();
      tests.set(name, [...(tests.get(name) ?? []), test]);
    }
    return tests;
  });

  private isMarker({ node, name }: Stored): boolean {
    const grid = this.lineage.generated.get(node)?.grid;
    const marks = (column: Column) =>
      [stateName, labelName].some((nameOf) => nameOf(column.name).toLowerCase() === name);
    return grid !== undefined && (name === 'era' || grid.columns.some(marks));
  }

  private contracted({ node, name }: Stored): Contracted | undefined {
    const generated = this.lineage.generated.get(node);
    if (generated && generated.role !== 'byEra') {
      const { grid } = generated;
      const column = grid.columns.find((other) => other.name.toLowerCase() === name);
      return column && { grid, column, isRaw: false, isCounted: this.isAudit && !column.hasState };
    }
    // A column that holds a struct is not the field inside it.
    const raw = this.lineage.raw
      .get(node)
      ?.find(
        (other) =>
          other.name === name &&
          recordedCells(other.column).every(
            ({ source }) => source.kind === 'sql' || source.path.length === 0,
          ),
      );
    return (
      raw && {
        ...raw,
        isRaw: true,
        isCounted: this.isAudit,
        isDraft: this.lineage.drafts.has(raw.grid),
      }
    );
  }

  /** What its own accepted_values test says. */
  testCategory({ node, name }: Stored): Category | undefined {
    const tests = this.testsOn(node).get(name) ?? [];
    const test = tests.find((other) => other.name === 'accepted_values');
    const listed = test?.arguments.values;
    if (!test) return undefined;
    const values = Array.isArray(listed) ? listed.filter((value) => value !== null).map(String) : undefined;
    if (values?.every((value) => /^(true|false|0|1)$/i.test(value))) return undefined;
    const areKnown = !test.where && !values?.some((value) => /\{[{%]/.test(value));
    // With `quote: false` the values are SQL, and may bring their own quotes.
    const bare =
      test.arguments.quote === false ? values?.map((value) => value.replace(/^'(.*)'$/, '$1')) : values;
    return { by: `the accepted_values test of ${node.name}.${name}`, values: areKnown ? bare : undefined };
  }

  private globCategory({ node, name }: Stored): Category | undefined {
    const table = `${node.name}.${name}`;
    const names = [name, table, ...(node.sourceName ? [`${node.sourceName}.${table}`] : [])];
    return names.some((other) => this.matchesGlob(other)) ? { by: 'erawise.yml' } : undefined;
  }
}

function contractCategory({ grid, column, isRaw, isDraft }: Contracted): Category | undefined {
  const values = acceptedValues(column);
  const areKnown = recordedCells(column).every(
    (cell) => cell.values && !(isRaw && (cell.map.size > 0 || cell.source.kind === 'sql')),
  );
  const by = isDraft ? 'the few values that it holds' : `the contract ${grid.name}`;
  return values && { by, values: areKnown ? values : undefined };
}
