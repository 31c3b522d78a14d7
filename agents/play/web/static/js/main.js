// Run none of the game in a browser that support.js has turned away.

if (!document.getElementById("cannot-start")) {
  try {
    // The engine loads in its own thread while the rest of the page is still arriving.
    const { table } = await import("./workers/threads.js");
    table.ask("setup").catch(() => {}); // The page asks again, and reports a failure then.
    await import("./app.js");
  } catch (error) {
    cannotLoad();
    throw error;
  }
}
