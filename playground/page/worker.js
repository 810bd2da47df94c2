// The worker. Its first message is the module's code, and each later one is a request to answer.

/** @type {ReturnType<typeof startModule> | undefined} */
let started;

addEventListener("message", async ({ data }) => {
  if (!started) {
    started = startModule(data);
    return;
  }
  try {
    postMessage({ reply: (await started)(data) });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
});
