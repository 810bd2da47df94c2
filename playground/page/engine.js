// Runs the module in a worker, so that the page never waits for it.

/** The module's code, which the page holds as gzip in Base64. */
function unpackModule() {
  const text = atob(byId("module").textContent ?? "");
  const packed = new Blob([Uint8Array.from(text, (byte) => byte.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** Answers one request at a time. A new request cancels the one before it. */
class Engine {
  // A page that was opened from disk can start a worker only from a blob.
  static script = URL.createObjectURL(new Blob([byId("worker").textContent ?? ""], { type: "text/javascript" }));
  /** @type {Worker | null} */
  worker = null;
  /** @type {((reply: any) => void) | null} Settles the request that is under way. */
  settle = null;

  /** @param {ArrayBuffer} code */
  constructor(code) {
    this.code = code;
  }

  /**
   * Gives the reply, or null if the request was cancelled.
   * @template {keyof Requests} Job
   * @param {Job} job
   * @param {Requests[Job]} request
   * @returns {Promise<Replies[Job] | null>}
   */
  ask(job, request) {
    this.cancel();
    this.worker ??= this.startWorker();
    this.worker.postMessage({ [job]: request });
    return new Promise((resolve) => {
      this.settle = resolve;
    });
  }

  /** A search does not listen while it runs, so its worker is ended. */
  cancel() {
    if (this.settle) this.abandon(null);
  }

  startWorker() {
    const worker = new Worker(Engine.script);
    /** @param {string} cause */
    const fail = (cause) => {
      const message = `this browser could not finish, perhaps for lack of memory (${cause})`;
      this.abandon({ refusal: { message, line: null, column: null } });
    };
    worker.onerror = (event) => fail(event.message ?? "its worker did not start");
    worker.onmessage = ({ data }) => {
      if (worker !== this.worker) return;
      if (data.failure) fail(data.failure);
      else this.finish(data.reply);
    };
    worker.postMessage(this.code);
    return worker;
  }

  /** @param {object | null} reply */
  abandon(reply) {
    this.worker?.terminate();
    this.worker = null;
    this.finish(reply);
  }

  /** @param {object | null} reply */
  finish(reply) {
    this.settle?.(reply);
    this.settle = null;
  }
}
