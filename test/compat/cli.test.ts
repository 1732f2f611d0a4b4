import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { contractText } from './support.js';

const governance = `owner: {team: Checkout, channel: '#checkout'}
consumers:
  - {name: Finance, contact: finance@example.com, columns: [x]}
  - {name: Ops, columns: [id]}
`;
const before = contractText('x: {type: text}', '[1, 2]', governance);
const renamed = contractText(
  'x: {type: text, eras: {3: {column: y}}}\nz: {since: 3}',
  '[1, 2, 3]',
  governance,
);

async function repository(files) {
  const repo = folder(files);
  const git = async (...args) => {
    const done = await repo.run('git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args);
    expect(done.code, done.stderr).toBe(0);
  };
  const commit = async () => {
    await git('add', '-A');
    await git('commit', '--no-gpg-sign', '--no-verify', '-m', 'Change');
  };
  await git('init', '-b', 'main');
  await commit();
  return Object.assign(repo, { git, commit });
}

describe('compat', () => {
  test('names the change, the safe way, the owner and whom to tell, with no dbt project', async () => {
    const { code, stdout } = await folder({ 'eras/t.yml': renamed }).erawise('compat');
    expect(code).toBe(1);
    await expect(stdout).toMatchFileSnapshot('expected/rename.txt');
  });

  test('as JSON lists each pair of eras', async () => {
    const { stdout } = await folder({ 'eras/t.yml': renamed }).erawise('compat', 't', '--format', 'json');
    const report = JSON.parse(stdout);
    const rename = { table: 't', to: '3', column: 'x', kind: 'rename', backward: false, forward: false };
    expect(report).toMatchObject({
      format: 1,
      passes: false,
      tables: [{ bump: 'major', tell: [{ name: 'Finance' }] }],
    });
    expect(report.changes).toMatchObject([
      { ...rename, from: '2', silent: true, bump: 'major', deploy_first: 'neither', verdict: 'fails' },
      { ...rename, from: '1' },
      { column: 'z', from: '2', verdict: 'passes' },
      { column: 'z', from: '1' },
    ]);
  });

  test("as Markdown keeps the user's text as text", async () => {
    const columns = "x: {type: text, values: [a], eras: {3: {values: ['b|c', '<img>', '*d*', \"e\\nf\"]}}}";
    const project = folder({ 'eras/t.yml': contractText(columns, undefined, governance) });
    const { code, stdout } = await project.erawise('compat', '--format', 'markdown');
    expect(code).toBe(1);
    await expect(stdout).toMatchFileSnapshot('expected/comment.txt');
  });
});

describe('compat --against', () => {
  test('follows a contract that moved, saved with a BOM and CRLF, in a subfolder', async () => {
    const repo = await repository({ 'my dbt/eras/old é.yml': `\uFEFF${before.replaceAll('\n', '\r\n')}` });
    const compat = () => repo.erawise('compat', '--against', 'HEAD', '--project-dir', 'my dbt');
    expect(await compat()).toMatchObject({ code: 0, stdout: 't: no change of era since HEAD\n', stderr: '' });
    rmSync(join(repo.dir, 'my dbt/eras/old é.yml'));
    repo.write({ 'my dbt/eras/shop/t.yml': before.replace('{type: text}', '{type: text, column: y}') });
    const { code, stdout } = await compat();
    expect(code).toBe(1);
    expect(stdout).toContain(
      'x was read in era 1 as (from x, stored text), and is now read as (from y, stored text).',
    );
    expect(stdout).toContain('Tell: Finance (finance@example.com)');
  });

  test('does not blame a branch for what the ref has gained since', async () => {
    const repo = await repository({ 'eras/t.yml': before });
    await repo.git('branch', 'work');
    repo.write({ 'eras/t.yml': renamed });
    await repo.commit();
    await repo.git('checkout', 'work');
    expect((await repo.erawise('compat', '--against', 'main')).code).toBe(0);
  });

  test.each([
    ['new', { 'README.md': '' }, 't is new since main.'],
    ['invalid then', { 'eras/t.yml': 'format: 1' }, 't was not a valid contract at main'],
    ['beside a deleted one', { 'eras/u.yml': before.replace('name: t', 'name: u') }, 'u has been deleted'],
  ])('judges every era of a contract that is %s', async (_, files, warning) => {
    const repo = await repository(files);
    rmSync(join(repo.dir, 'eras/u.yml'), { force: true });
    repo.write({ 'eras/t.yml': renamed });
    const { code, stdout, stderr } = await repo.erawise('compat', '--against', 'main');
    expect([code, stdout.split('\n')[0]]).toEqual([
      1,
      't: FAILS (eras 2 and 3 under backward_transitive, major bump)',
    ]);
    expect(stderr).toContain(warning);
  });

  test('says why a ref cannot be read', async () => {
    const repo = await repository({ 'eras/t.yml': before });
    repo.write({ 'eras/t.yml': renamed });
    await repo.commit();
    await repo.git('clone', '--depth', '1', pathToFileURL(repo.dir).href, 'shallow');
    const refusal = async (project, ...args) => {
      const { code, stdout, stderr } = await project.erawise('compat', ...args);
      expect([code, stdout]).toEqual([2, '']);
      return stderr;
    };
    expect(await refusal(repo, '--against', 'mian')).toContain('git knows no commit "mian"');
    expect(await refusal(repo, '--against', 'HEAD~1', '--project-dir', 'shallow')).toContain('shallow clone');
    expect(await refusal(folder({ 'eras/t.yml': before }), '--against', 'main')).toContain(
      'in a git checkout',
    );
  });
});
