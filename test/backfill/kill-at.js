// Loaded into the CLI with --import. It kills the process just after its KILL_AT-th write, to the warehouse or a file.
import fs from 'node:fs';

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
  if (isWriting && /^(drop|create|delete|insert|commit)$/.test(verb)) wrote(verb);
}

if (process.env.ENGINE === 'duckdb') {
  const { prototype } = (await import('@duckdb/node-api')).DuckDBConnection;
  const { runAndReadAll } = prototype;
  prototype.runAndReadAll = function (sql) {
    return runAndReadAll.call(this, sql).finally(() => ran(sql));
  };
} else {
  const { prototype } = (await import('pg')).default.Client;
  const { query } = prototype;
  prototype.query = function (config, callback) {
    return query.call(this, config, (...result) => {
      ran(config.text ?? config);
      callback(...result);
    });
  };
}

const { renameSync } = fs;
fs.renameSync = (from, to) => {
  renameSync(from, to);
  wrote('file');
};
