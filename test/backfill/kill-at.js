// Loaded into the CLI with --import. It kills the process just after its KILL_AT-th write, to the warehouse or a file.
import fs from 'node:fs';
import { DuckDBConnection } from '@duckdb/node-api';
import pg from 'pg';

let writes = 0;

function wrote(what) {
  if (++writes < Number(process.env.KILL_AT)) return;
  fs.writeSync(2, what);
  process.kill(process.pid, 'SIGKILL');
}

let isWriting = false;

function ran(sql) {
  const [verb] = sql.trim().split(/\s/);
  if (verb === 'begin') isWriting = !sql.includes('read only');
  if (isWriting && /^(lock|drop|create|delete|insert|commit)$/.test(verb)) wrote(verb);
}

const { runAndReadAll } = DuckDBConnection.prototype;
DuckDBConnection.prototype.runAndReadAll = function (sql) {
  return runAndReadAll.call(this, sql).finally(() => ran(sql));
};

const { query } = pg.Client.prototype;
pg.Client.prototype.query = function (config, callback) {
  return query.call(this, config, (...result) => {
    ran(config.text ?? config);
    callback(...result);
  });
};

const { renameSync } = fs;
fs.renameSync = (from, to) => {
  renameSync(from, to);
  wrote('file');
};
