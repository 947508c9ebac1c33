// The cycle of durable.cpp on BullMQ, 16 at a time. Prints jobs a second, p99 ms, and all jobs done.
// @ts-check
import { Queue, Worker } from 'bullmq';

const LANES = 16;
const connection = { host: '127.0.0.1', port: Number(process.argv[2]) };
const queue = new Queue('bench', { connection, defaultJobOptions: { removeOnComplete: true } });
const worker = new Worker('bench', async () => {}, { connection, concurrency: LANES });

/** @type {Map<number, (value?: unknown) => void>} */
const waiting = new Map();
let serial = 0;
worker.on('completed', (job) => waiting.get(Number(job.data))?.());

/**
 * Each lane ends only once its every job has been completed, so none can be lost.
 * @param {number} milliseconds
 * @returns {Promise<number[]>} the time of each cycle
 */
async function run(milliseconds) {
  /** @type {number[]} */
  const latencies = [];
  const end = performance.now() + milliseconds;
  const lane = async () => {
    for (let began; (began = performance.now()) < end; latencies.push(performance.now() - began)) {
      const mine = ++serial;
      const completed = new Promise((resolve) => waiting.set(mine, resolve));
      await Promise.all([queue.add('job', String(mine).padEnd(100)), completed]);
      waiting.delete(mine);
    }
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  return latencies.sort((a, b) => a - b);
}

await run(1500); // Warms the compiler up.
const start = performance.now();
const latencies = await run(1000);
const rate = (latencies.length * 1000) / (performance.now() - start);
console.log(rate, latencies[Math.floor(latencies.length * 0.99)], serial);
await Promise.all([worker.close(), queue.close()]);
