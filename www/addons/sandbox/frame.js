// The sandboxed frame. It has no origin, so no storage, and it gives itself a policy that allows no
// request. The add-on runs only in a worker, which inherits both: in the frame itself it could still
// navigate, or open a peer connection, and no policy stops those.

addEventListener(
  "message",
  /** @param {MessageEvent<{ runtime: string, longestMessage: number, mostUnanswered: number }>} event */
  ({ data: { runtime, longestMessage, mostUnanswered }, source, ports: [page] }) => {
    // Another site could frame this document with no sandbox, to run its code on the page's origin.
    if (self.origin !== "null" || source !== parent) return;

    // It is set here, and not by a header, so that it holds on any host.
    const policy = document.createElement("meta");
    policy.httpEquiv = "Content-Security-Policy";
    policy.content = "default-src 'none'; script-src blob:; worker-src blob:";
    document.head.append(policy);

    const worker = new Worker(URL.createObjectURL(new Blob([runtime], { type: "text/javascript" })));
    /** @param {string} fault */
    const stop = (fault) => {
      worker.terminate();
      worker.onmessage = null;
      page.postMessage(JSON.stringify({ fault }));
    };
    // Each message from the page earns one back, so that a flood ends here and never reaches the page.
    let credit = mostUnanswered;
    page.onmessage = ({ data }) => {
      credit = Math.min(credit + 1, mostUnanswered);
      worker.postMessage(data);
    };
    worker.onmessage = ({ data }) => {
      if (typeof data !== "string" || data.length > longestMessage)
        stop("it sent the page more than one call can carry");
      else if (--credit < 0) stop("it flooded the page with messages");
      else page.postMessage(data);
    };
    worker.onerror = () => stop("it could not be started");
  },
  { once: true },
);
