// Run none of the game in a browser that support.js has turned away.

if (!document.getElementById("cannot-start")) {
  await import("./app.js").catch((error) => {
    cannotLoad();
    throw error;
  });
}
