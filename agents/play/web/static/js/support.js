// Say why, if this browser cannot run the game. Written in ES5, so that any browser can run this.

(function () {
  // The smallest module with a vector instruction: one function that returns i8x16.splat(0).
  var SIMD = [
    0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15,
    11
  ];
  var NEWER = " Try a recent Chrome, Edge, Firefox or Safari.";

  // The features of CSS that the style sheets need, newest first.
  var STYLES = [
    "(color: color-mix(in srgb, red, blue))",
    "selector(:has(a))",
    "(container-type: size)",
    "(height: 1dvh)"
  ];

  /** @param {string} condition */
  function hasStyle(condition) {
    return Boolean(window.CSS && CSS.supports(condition));
  }

  function obstacle() {
    if (location.protocol === "file:") {
      return "Browsers do not run this game straight from a file. Put its folder on a web host, or run “python -m http.server” in it.";
    }
    if (typeof WebAssembly !== "object") {
      return "This game needs WebAssembly, which this browser lacks or has turned off.";
    }
    if (!WebAssembly.validate(new Uint8Array(SIMD))) {
      return "This game needs WebAssembly's SIMD instructions, which this browser lacks." + NEWER;
    }
    if (!window.Worker) return "This game needs web workers, which this browser lacks." + NEWER;
    var hasScripts =
      "HTMLDialogElement" in window && "structuredClone" in window && "findLastIndex" in [];
    if (!hasScripts || !STYLES.every(hasStyle)) {
      return "This browser is too old for this game." + NEWER;
    }
    return null;
  }

  // If a newer version of the site is waiting in the cache, switch to it: it may start.
  function takeUpdate() {
    var worker = navigator.serviceWorker && navigator.serviceWorker.controller;
    if (!worker) return;
    var channel = new MessageChannel();
    channel.port1.onmessage = function (event) {
      if (event.data === "updated") location.reload();
    };
    worker.postMessage({ update: true }, [channel.port2]);
  }

  /** @param {string} sentence */
  window.cannotStart = function (sentence) {
    if (document.getElementById("cannot-start")) return;
    var message = document.createElement("p");
    message.id = "cannot-start";
    message.setAttribute("role", "alert");
    message.textContent = sentence;
    var main = document.querySelector("main");
    if (main) main.insertBefore(message, main.firstChild);
    takeUpdate();
  };

  window.cannotLoad = function () {
    window.cannotStart(
      "The game's scripts did not arrive whole. Check the connection, and reload."
    );
  };

  var reason = obstacle();
  if (reason) window.cannotStart(reason);
  var script = document.querySelector('script[type="module"]');
  if (script) script.addEventListener("error", window.cannotLoad);
})();
