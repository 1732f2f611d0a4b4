// Parsing runs in worker threads: for speed, and because only a new thread recovers from a trap or a hang.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../base/files.js';
import type { Reply } from './parse.worker.js';
import type { Parsed, ParseJob } from './read-model.js';
import { longestChain } from './tokens.js';

export const parseLimits = { characters: 2_000_000, chain: 1400, seconds: 20, heapMegabytes: 1024 };

const maxThreads = 6;
/** Less than this is parsed before another thread would have started. */
const charactersPerThread = 300_000;
/** A step is quicker when it is taken for many models in a row, but the caller waits for the first batch. */
const batchSizes = { least: 12, most: 100, perThread: 8 };

const idle: Worker[] = [];

function startThread(): Worker {
  const resourceLimits = { maxOldGenerationSizeMb: parseLimits.heapMegabytes };
  const worker = new Worker(packageFile('dist/parse.worker.js'), { resourceLimits, execArgv: [] });
  worker.unref();
  return worker;
}

/** Starts a thread now, so that it loads the parser while the caller reads the manifest. */
export function warmParser(): void {
  if (idle.length === 0) idle.push(startThread());
}

/** Calls `onParsed` with each batch of results, roughly in the order of the jobs, while the threads go on with the rest. */
export async function parseAll<Key>(
  jobs: ReadonlyMap<Key, ParseJob>,
  onParsed: (results: readonly (readonly [Key, Parsed])[]) => void,
): Promise<void> {
  const stack: [Key, ParseJob][] = [];
  let characters = 0;
  for (const [key, job] of jobs) {
    if (job.text.length > parseLimits.characters) {
      const reason = `its SQL is over the limit of ${parseLimits.characters / 1e6} million characters`;
      onParsed([[key, { reason }]]);
    } else {
      stack.push([key, job]);
      characters += job.text.length;
    }
  }
  stack.reverse();
  const threads = Math.min(
    availableParallelism(),
    maxThreads,
    Math.ceil((characters + 1) / charactersPerThread),
  );
  const { least, most, perThread } = batchSizes;
  const batchSize = Math.max(least, Math.min(most, Math.floor(stack.length / threads / perThread)));
  const take = () => stack.splice(-batchSize).reverse();
  const drain = async () => {
    let batch = take();
    let asked = ask(batch);
    while (batch.length > 0) {
      const [answered, replies] = [batch, await asked];
      const done: [Key, Parsed][] = [];
      answered.forEach(([key, job], index) => {
        const reply = replies[index];
        if (reply === undefined) stack.push([key, job]);
        else if (reply !== 'trapped') done.push([key, reply]);
        else if (!job.viaJson && longestChain(job.text, job.grammar) <= parseLimits.chain)
          stack.push([key, { ...job, viaJson: true }]);
        else
          done.push([key, { reason: 'it chains more operators, or nests deeper, than the parser can hold' }]);
      });
      // The thread gets its next batch before the caller works on this one.
      batch = take();
      asked = ask(batch);
      onParsed(done);
    }
  };
  await Promise.all(Array.from({ length: threads }, drain));
}

/** A reply for each job, up to the one that cost the thread its life. */
function ask(batch: readonly (readonly [unknown, ParseJob])[]): Promise<Reply[]> {
  if (batch.length === 0) return Promise.resolve([]);
  const jobs = batch.map(([, job]) => job);
  const worker = idle.pop() ?? startThread();
  const replies: Reply[] = [];
  let spent = 0;
  return new Promise((resolve, reject) => {
    const finish = (fatal?: Reply) => {
      clearInterval(timer);
      worker.off('message', onReply).off('error', onError).unref();
      if (fatal) void worker.terminate();
      else idle.push(worker);
      resolve(fatal ? [...replies, fatal] : replies);
    };
    const onReply = (json: string) => {
      const reply = JSON.parse(json) as Reply;
      spent = 0;
      if (reply === 'trapped') finish(reply);
      else if (replies.push(reply) === jobs.length) finish();
    };
    const onError = (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') reject(error);
      finish({ reason: `parsing it takes over ${parseLimits.heapMegabytes} MB` });
    };
    // By CPU time, so that a busy machine changes no result. One thread can use a second of it in a second.
    let usage = process.cpuUsage();
    const timer = setInterval(() => {
      spent += Math.min(1, process.cpuUsage(usage).user / 1e6);
      usage = process.cpuUsage();
      if (spent > parseLimits.seconds)
        finish({ reason: `parsing it takes over ${parseLimits.seconds} seconds` });
    }, 1000);
    worker.on('message', onReply).on('error', onError).postMessage(jobs);
  });
}
