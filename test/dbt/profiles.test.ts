// profiles.yml as people write it.
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { credentialMask, readTarget } from '../../src/dbt/profiles.js';
import { openProject } from '../../src/dbt/project.js';
import { folder } from '../support/folder.js';

afterEach(() => vi.unstubAllEnvs());

function targetOf(profiles, choice, profile = 'shop') {
  const { dir } = folder({
    'dbt_project.yml': `name: shop\nprofile: ${profile}\n`,
    'profiles.yml': profiles,
  });
  return readTarget(openProject(dir), choice);
}

const withKeys = (...lines) =>
  `shop:\n  target: dev\n  outputs:\n    dev:\n      type: postgres\n${lines.map((line) => `      ${line}\n`).join('')}`;

function problemOf(work) {
  try {
    work();
  } catch (error) {
    return error.problems;
  }
  throw new Error('It was accepted.');
}

test.each([
  [`"{{ env_var('ERAWISE_UNSET', 5439) | as_number }}"`, '5439'],
  [`"{{ env_var('ERAWISE_UNSET', default='6543') | int }}"`, '6543'],
  [`"{{ env_var('ERAWISE_SET', 'no') }}"`, 'a:b <&> {{ c }}'],
  [`"{{ env_var('ERAWISE_SET').split(':')[0] | upper }}_x"`, 'A_x'],
  [`"{% if env_var('ERAWISE_UNSET', '') == '' %}dev{% else %}ci{% endif %}"`, 'dev'],
  [`"{{ var('region', 'eu') }}"`, 'eu'],
  ['007', '007'],
  ['no # a comment', 'no'],
])('%s is %s', (written, value) => {
  vi.stubEnv('ERAWISE_SET', 'a:b <&> {{ c }}');
  expect(targetOf(withKeys(`key: ${written}`)).render().key).toBe(value);
});

test('a BOM, CRLF, anchors, a repeated key and an old config block change nothing', () => {
  const text = `\uFEFF---
config: {send_anonymous_usage_stats: false}
base: &base {type: postgres, host: one, port: 5432}
shop:
  outputs:
    default:
      <<: *base
      host: two
      user: first
      user: second
      role:
`.replaceAll('\n', '\r\n');
  const target = targetOf(text);
  expect([target.name, target.render()]).toEqual([
    'default',
    { type: 'postgres', host: 'two', port: '5432', user: 'second' },
  ]);
});

const twoTargets = `shop:
  target: "{{ env_var('ERAWISE_TARGET', 'dev') }}"
  outputs:
    dev: {type: duckdb}
    prod:
      type: snowflake
      user: "{{ env_var('ERAWISE_USER') }}"
      password: "{{ env_var('ERAWISE_PASSWORD') }}"
`;

test('only the chosen target is rendered, and every unset variable in it is named', () => {
  expect(targetOf(twoTargets).render()).toEqual({ type: 'duckdb' });
  const prod = targetOf(twoTargets, { target: 'prod' });
  expect(prod.adapter).toBe('snowflake');
  expect(problemOf(prod.render).map(({ at, message }) => [at.line, message])).toEqual([
    [7, 'The environment variable ERAWISE_USER is not set.'],
    [8, 'The environment variable ERAWISE_PASSWORD is not set.'],
  ]);
});

test("dbt's variables choose the target and the folder, and flags win over them", () => {
  vi.stubEnv('DBT_TARGET', 'prod');
  expect([targetOf(twoTargets).name, targetOf(twoTargets, { target: 'dev' }).name]).toEqual(['prod', 'dev']);
  const [{ dir }, home] = [
    folder({ 'profiles.yml': twoTargets }),
    folder({ '.dbt/profiles.yml': twoTargets }),
  ];
  vi.stubEnv('HOME', home.dir);
  const project = openProject(folder({ 'dbt_project.yml': 'name: shop\nprofile: shop\n' }).dir);
  expect(readTarget(project).profilesDir).toBe(join(home.dir, '.dbt'));
  vi.stubEnv('DBT_PROFILES_DIR', dir);
  expect(readTarget(project).profilesDir).toBe(dir);
  expect(problemOf(() => readTarget(project, { profilesDir: project.dir }))[0].code).toBe('no-profiles');
});

test.each([
  [() => targetOf(twoTargets, { target: 'prd' }), 'There is no target "prd". Did you mean "prod"?'],
  [() => targetOf(twoTargets, {}, 'shops'), 'There is no profile "shops". Did you mean "shop"?'],
  [() => targetOf(''), 'There is no profile "shop". There are none to choose from.'],
  [
    () => targetOf('shop: {outputs: {default: {host: a}}}'),
    'The target "default" has no type. Add "type:" with its adapter.',
  ],
])('says what is missing: %#', (work, text) => {
  const [{ message, help }] = problemOf(work);
  expect(`${message} ${help}`).toBe(text);
});

test.each(['*hunter2', '|hunter2', '"hunter2\\q"', '@hunter2', '{{ hunter2 }}: x: y'])(
  'the password %s is a syntax error that does not show it',
  (password) => {
    const problems = problemOf(() => targetOf(withKeys(`password: ${password}`)));
    expect(problems[0].code).toBe('yaml-syntax');
    expect(JSON.stringify(problems)).not.toContain('hunter2');
  },
);

test('Jinja that only dbt can render leaves the target to dbt, but in a password it is text', () => {
  expect(targetOf(withKeys('schema: "{{ modules.datetime.date.today() }}"')).render()).toBeUndefined();
  expect(targetOf(withKeys('password: "a{{b{%"')).render().password).toBe('a{{b{%');
});

test('credentials are masked wherever a message holds them', () => {
  vi.stubEnv('DBT_ENV_SECRET_KEY', 'from-env');
  const mask = credentialMask({ user: 'ada', password: 'hunter2', secrets: [{ secret: 'deep' }] });
  expect(mask('ada hunter2 deep from-env md:db?motherduck_token=abc postgres://u:pw@host')).toBe(
    'ada ***** ***** ***** md:db?motherduck_token=***** postgres://u:*****@host',
  );
});
