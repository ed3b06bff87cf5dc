// Runs before the page's own scripts, and lets the benchmark play frames and time them from outside.
//
// A software GPU would take seconds for each frame. So submitted commands are checked but not
// carried out, and every frame moves the page's clock and the server's on by a sixtieth of a second.

(() => {
  const FRAME_MS = 1000 / 60;
  const FIRST_PORT = 9000;
  const realNow = performance.now.bind(performance);
  let clock = 0;
  performance.now = () => clock;

  // A datagram of eight bytes, too short for a packet, tells the server the time.
  let socket;
  const send = WebSocket.prototype.send;
  const tellTime = () => {
    const message = new DataView(new ArrayBuffer(10));
    message.setUint16(0, FIRST_PORT);
    message.setFloat64(2, clock / 1000);
    send.call(socket, message);
  };
  WebSocket.prototype.send = function (message) {
    if (!socket) {
      socket = this;
      tellTime();
    }
    send.call(this, message);
  };

  // The server is the practice server, though the relay cannot know that it takes guests.
  const fetch = window.fetch;
  window.fetch = async (address, options) => {
    const response = await fetch(address, options);
    if (!String(address).endsWith("servers.json")) return response;
    const directory = await response.json();
    directory.servers[0].practice = true;
    return Response.json(directory);
  };

  let drawingAt, submittedAt;
  const { getCurrentTexture } = GPUCanvasContext.prototype;
  GPUCanvasContext.prototype.getCurrentTexture = function () {
    drawingAt = realNow();
    return getCurrentTexture.call(this);
  };
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function (commands) {
    submit.call(this, rig.paints ? commands : []);
    submittedAt = realNow();
  };

  // Datagrams and the worker's answers count towards the next frame.
  let messagesMs = 0;
  for (const { prototype } of [WebSocket, Worker]) {
    prototype.addEventListener = function (kind, listener, options) {
      const timed = (event) => {
        const began = realNow();
        listener(event);
        messagesMs += realNow() - began;
      };
      EventTarget.prototype.addEventListener.call(this, kind, timed, options);
    };
  }

  let take, waiting;
  const request = window.requestAnimationFrame;
  const frame = (callback) => {
    if (take?.left === 0) return (waiting = callback);
    clock += FRAME_MS;
    if (socket?.readyState === WebSocket.OPEN) tellTime();
    const began = realNow();
    callback(clock);
    const ended = realNow();
    take?.frames.push({
      messages: messagesMs,
      update: drawingAt - began,
      draw: submittedAt - drawingAt,
      panels: ended - submittedAt,
    });
    messagesMs = 0;
    if (take && --take.left === 0) take.done(take.frames);
  };
  window.requestAnimationFrame = (callback) => request(() => frame(callback));

  const resume = (next) => {
    take = next;
    messagesMs = 0;
    if (waiting) requestAnimationFrame(waiting);
    waiting = undefined;
  };
  window.rig = {
    paints: false,
    realNow,
    /** Plays so many frames and then holds still. Gives the milliseconds that each spent on what. */
    play: (count) => new Promise((done) => resume({ left: count, frames: [], done })),
    playOn: () => resume(undefined),
  };
})();
