// Runs before the page's own scripts, and lets the benchmark play frames and time them from outside.
//
// A software GPU would take seconds for each frame. So submitted commands are checked but not
// carried out, and every frame moves the page's clock and the server's on by a sixtieth of a second.

(() => {
  const FRAME_MS = 1000 / 60;
  const FIRST_PORT = 9000;
  let clock = 0;
  performance.now = () => clock;

  // A datagram of eight bytes, too short for a packet, tells the server the time.
  let sendToServer;
  const send = WebSocket.prototype.send;
  const tellTime = () => {
    const message = new DataView(new ArrayBuffer(10));
    message.setUint16(0, FIRST_PORT);
    message.setFloat64(2, clock / 1000);
    sendToServer?.(message);
  };
  WebSocket.prototype.send = function (message) {
    if (!sendToServer) {
      sendToServer = (time) => this.readyState === WebSocket.OPEN && send.call(this, time);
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

  // Each stamp is an event in the trace, which has the thread's processor time.
  let take, waiting;
  const stamp = (name) => take?.timed && console.timeStamp(name);

  // A picture that is never drawn is never shown, either.
  let unseen;
  const { getCurrentTexture } = GPUCanvasContext.prototype;
  GPUCanvasContext.prototype.getCurrentTexture = function () {
    stamp("draw");
    if (window.rig.paints) return getCurrentTexture.call(this);
    const { width, height } = this.canvas;
    if (unseen?.width !== width || unseen.height !== height) {
      const { device, format, usage } = this.getConfiguration();
      unseen = device.createTexture({ size: [width, height], format, usage });
    }
    return unseen;
  };
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function (commands) {
    submit.call(this, window.rig.paints ? commands : []);
    stamp("panels");
  };

  // The player steps from side to side and looks left and right, and after each 64 frames is back.
  let held = [];
  const hold = (keys) => {
    held.filter((key) => !keys.includes(key)).forEach((key) => window.portalspace.release(key));
    keys.filter((key) => !held.includes(key)).forEach((key) => window.portalspace.press(key));
    held = keys;
  };
  const weave = (frame) => {
    // Physics steps in every other frame, so the turns do not quite cancel.
    if (frame % 64 === 63) window.portalspace.face(0);
    hold([frame & 32 ? "sidestepRight" : "sidestepLeft", (frame + 16) & 32 ? "turnRight" : "turnLeft"]);
  };

  const request = window.requestAnimationFrame;
  const frame = (callback) => {
    stamp("rig");
    if (take && take.left-- === 0) {
      waiting = callback;
      hold([]);
      return take.done();
    }
    clock += FRAME_MS;
    tellTime();
    stamp("update");
    if (take && window.rig.weaves) weave(take.left);
    callback(clock);
    stamp("between");
  };
  window.requestAnimationFrame = (callback) => request(() => frame(callback));

  const resume = (next) => {
    take = next;
    if (waiting) requestAnimationFrame(waiting);
    waiting = undefined;
  };
  window.rig = {
    paints: false,
    weaves: false,
    /** Plays so many frames, and then holds still. */
    play: (count, timed) => new Promise((done) => resume({ left: count, timed, done })),
    playOn: () => resume(undefined),
  };
})();
