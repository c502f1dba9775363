// The service's API, as docs/schema/openapi.json describes it.

/**
 * @typedef {object} Job
 * @property {number} id
 * @property {"run" | "test" | "bench"} command
 * @property {string[]} arguments
 * @property {string} project
 * @property {string} branch
 * @property {string} commit
 * @property {string} label
 * @property {"queued" | "running" | "finished" | "cancelled" | "failed"} state
 * @property {number} attempt
 * @property {string} submitted
 * @property {string} [started]
 * @property {string} [ended]
 * @property {number} [exit_status]
 * @property {string} [message]
 * @property {string} [summary]
 * @property {Trend} [trend]
 * @property {number} [ahead]
 * @property {{label: string, fraction: number}} [progress]
 * @property {string} [view]
 * @property {string} [report]
 */

/**
 * @typedef {object} Trend A verdict, and the figures that decided it.
 * @property {keyof typeof verdictTones} verdict
 * @property {boolean} regression
 * @property {string} summary
 * @property {string} scene
 * @property {string} span Empty for the whole scene.
 * @property {string} metric
 * @property {number} old_value
 * @property {number} new_value
 * @property {number} ratio
 * @property {boolean} creep
 * @property {number} since_job
 * @property {string} since_commit
 */

/**
 * @typedef {object} Measurement Of the whole scene.
 * @property {number} job
 * @property {string} commit
 * @property {string} label
 * @property {string} time
 * @property {number} runs 0 if the scene erred.
 * @property {number} value
 * @property {number} low
 * @property {number} high
 * @property {string} remark
 * @property {string} [report]
 */

/** @typedef {Measurement & Trend} Point */
/** @typedef {Record<"project" | "branch" | "scene" | "preset" | "variant" | "options", string> & {points: Point[]}} Series */
/** @typedef {{series: Series[], latest?: Trend, latest_job?: number}} Trends */
/** @typedef {{rubble: string, queued: number, running: number, workers: number}} Service */

const TOKEN_KEY = "rubble-token";
const UNAUTHORIZED = 401;
const NOT_FOUND = 404;
const UNAVAILABLE = 503;

/** The server's refusal, or with a status of 0 its silence. */
class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Only what has a value. @param {Record<string, string | number | null | undefined>} fields */
const queryOf = (fields) =>
  new URLSearchParams(Object.entries(fields).flatMap(([name, value]) => (value ? [[name, `${value}`]] : [])));

/** Addresses are relative, so that the page works under any prefix of a proxy. @param {string} address */
const ownAddress = (address) => `./${address.replace(/^\/+/, "")}`;

/** @param {string} path @param {RequestInit} options */
async function ask(path, options = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  const reply = await fetch(ownAddress(path), { ...options, headers, cache: "no-store" }).catch(() => {
    throw new Refusal(0, "The server does not answer.");
  });
  const body = await reply.json().catch(() => undefined);
  options.signal?.throwIfAborted();
  if (reply.ok && body) return body;
  throw new Refusal(reply.status, body?.message ?? `The server gave status ${reply.status} and no message.`);
}

/** A file of a finished job. @param {Job} job @param {string} path */
const jobFile = (job, path) => ownAddress(`${job.view}${fileUrl(path).slice("./".length)}`);

/** @param {Job} job */
const isOpen = (job) => job.state === "queued" || job.state === "running";
