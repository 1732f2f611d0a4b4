import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { isRecord } from '../base/collections.js';
import { InputError, type Problem } from '../base/problem.js';
import { likelyName, suggestion } from '../base/words.js';
import { parseYamlFile, type YamlFile, type YamlPath } from './file.js';

/**
 * A mapping that refuses unknown keys and names the nearest known one. A key with nothing after it counts as
 * absent, unless its type is nullable. In these types a custom error is the message, a line break, and the next step.
 */
export function mapping<Shape extends z.ZodRawShape>(shape: Shape) {
  const isAbsent = ([key, item]: [string, unknown]) =>
    item === null && Object.hasOwn(shape, key) && !(shape[key] instanceof z.ZodNullable);
  return z.preprocess(
    (value) =>
      isRecord(value) && Object.values(value).includes(null)
        ? Object.fromEntries(Object.entries(value).filter((entry) => !isAbsent(entry)))
        : value,
    z.strictObject(shape, {
      error: (issue) => (issue.code === 'unrecognized_keys' ? Object.keys(shape).join() : undefined),
    }),
  );
}

export interface Mistake extends Problem {
  readonly path: YamlPath;
  /** It only follows from another mistake, and is not shown. */
  readonly isEcho?: boolean;
}

const shapes: Partial<Record<string, string>> = {
  string: 'a single value',
  array: 'a list',
  object: 'keys with values',
  record: 'keys with values',
};

/** Zod's issues in the user's words. Parse with `reportInput`. */
export function describeIssues(issues: readonly z.core.$ZodIssue[], yaml: YamlFile): Mistake[] {
  return issues.flatMap((issue): Mistake[] => {
    const mistake = (code: string, message: string, help: string, path = issue.path): Mistake => ({
      code,
      path,
      at: yaml.locate(path),
      message,
      help,
    });
    const key = issue.path.findLast((step) => typeof step === 'string');
    const subject =
      key === undefined
        ? 'The file'
        : `${typeof issue.path.at(-1) === 'number' ? 'An item of ' : ''}"${key}"`;
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((unknown) =>
        /^\d+\s*\)$/.test(unknown)
          ? mistake(
              'split-type',
              'YAML split this type at its comma.',
              "Inside { }, a type with a comma needs quotes: 'numeric(20,2)'.",
              [...issue.path, unknown],
            )
          : mistake(
              'unknown-key',
              `Unknown key "${unknown}".`,
              unknownKeyHelp(unknown, issue, meantKey(unknown, issue, issues)),
              [...issue.path, unknown],
            ),
      );
    }
    if (isMissing(issue)) {
      const help = key === 'format' ? 'Add "format: 1".' : 'Add it, with a value.';
      return [
        { ...mistake('missing-key', `${subject} is missing.`, help), isEcho: isMisnamed(issue, issues) },
      ];
    }
    if (issue.code === 'invalid_value') {
      const help = suggestion(typeof issue.input === 'string' ? issue.input : '', issue.values.map(String));
      return [mistake('invalid-value', `${subject} cannot be ${JSON.stringify(issue.input)}.`, help)];
    }
    const [message = '', help] = issue.message.split(/\n(?!.*\n)/s);
    if (help !== undefined) return [mistake('invalid-value', message, help)];
    if (issue.code === 'invalid_type') {
      const found =
        issue.input === null ? 'nothing' : shapes[Array.isArray(issue.input) ? 'array' : typeof issue.input];
      const help = `Write ${shapes[issue.expected] ?? issue.expected}${issue.expected === 'string' ? ', in quotes if it holds brackets or a colon' : ''}.`;
      return [mistake('invalid-value', `${subject} holds ${found ?? 'something else'}.`, help)];
    }
    return [mistake('invalid-value', `${subject}: ${message}.`, 'Correct the value.')];
  });
}

const isMissing = (issue: z.core.$ZodIssue): boolean =>
  issue.input === undefined && (issue.code === 'invalid_type' || issue.code === 'invalid_value');

/** The missing key beside it that an unknown one stands for: one that is spelled like it, or else the only one. */
function meantKey(
  key: string,
  unknown: z.core.$ZodIssueUnrecognizedKeys,
  issues: readonly z.core.$ZodIssue[],
) {
  const missing = issues
    .filter((issue) => isMissing(issue) && isDeepStrictEqual(issue.path.slice(0, -1), unknown.path))
    .map(({ path }) => String(path.at(-1)));
  const likely = likelyName(key.replace(/:.*/s, ''), unknown.message.split(','));
  if (likely !== undefined) return missing.find((name) => name === likely);
  return missing.length === 1 && unknown.keys.length === 1 && unknown.input?.[key] !== null
    ? missing[0]
    : undefined;
}

const isMisnamed = ({ path }: z.core.$ZodIssue, issues: readonly z.core.$ZodIssue[]): boolean =>
  issues.some(
    (issue) =>
      issue.code === 'unrecognized_keys' &&
      isDeepStrictEqual(issue.path, path.slice(0, -1)) &&
      issue.keys.some((key) => meantKey(key, issue, issues) === path.at(-1)),
  );

/** One problem for each mistake. */
export const problemsOf = (mistakes: readonly Mistake[]): Problem[] =>
  mistakes
    .filter(({ isEcho }) => !isEcho)
    .map(({ code, at, message, help }) => ({ code, at, message, help }));

function unknownKeyHelp(key: string, issue: z.core.$ZodIssueUnrecognizedKeys, meant?: string): string {
  if (issue.input?.[key] === null && /^\d{3}(\.\d+)?$/.test(key))
    return 'YAML split a number at its comma. Write it with none, such as 1000.';
  if (issue.input?.[key] === null && key.includes(':')) return 'Put a space after the colon.';
  if (meant !== undefined) return `Did you mean "${meant}"? It is missing.`;
  const nearest = suggestion(key, issue.message.split(','));
  return issue.input?.[key] === null ? `${nearest} Inside { }, text with a comma needs quotes.` : nearest;
}

/** Reads one of erawise's own YAML files, and reports all its mistakes at once. */
export function parseYamlAs<T>(
  schema: z.ZodType<T>,
  file: string,
  text: string,
  options?: { isTyped: boolean },
): T {
  const yaml = parseYamlFile(file, text, options);
  const result = schema.safeParse(yaml.data ?? {}, { reportInput: true });
  if (result.success) return result.data;
  throw new InputError(problemsOf(describeIssues(result.error.issues, yaml)));
}
