// Calls the WebAssembly module. The worker uses this, and so do the checks under Node.

/**
 * What `src/exports.rs` exports.
 * @typedef {object} ModuleExports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => void} resize_buffer
 * @property {() => number} buffer_address
 * @property {() => number} answer_request
 */

/**
 * Starts the module, and gives a function that answers a request.
 * @param {BufferSource} code
 * @returns {Promise<(request: object) => any>}
 */
async function startModule(code) {
  const { instance } = await WebAssembly.instantiate(code, { clock: { now: () => performance.now() } });
  const exports = /** @type {ModuleExports} */ (/** @type {unknown} */ (instance.exports));
  /** @param {number} length */
  const buffer = (length) => {
    // An address is unsigned, and the memory may have moved since the last call.
    const address = exports.buffer_address() >>> 0;
    return new Uint8Array(exports.memory.buffer, address, length);
  };
  return (request) => {
    const bytes = new TextEncoder().encode(JSON.stringify(request));
    exports.resize_buffer(bytes.length);
    buffer(bytes.length).set(bytes);
    return JSON.parse(new TextDecoder().decode(buffer(exports.answer_request())));
  };
}
