// Starts the page: the engine, the saved data, the listeners, and then the first screen.

import { followCardMap } from "./advice/card-map.js";
import { followHint } from "./advice/hint.js";
import { keepOffline, startUp } from "./offline.js";
import { buildLobby } from "./screens/lobby.js";
import { render } from "./screens/screens.js";
import { buildSettings } from "./screens/settings.js";
import { onChange, set, state } from "./state.js";
import { followStore } from "./storage/session.js";
import { openStore, saved } from "./storage/store.js";
import { placeControls } from "./table/aids.js";
import { addTableControls } from "./table/controls.js";
import { listenToKeyboard } from "./table/keyboard.js";
import { listenToPointer } from "./table/pointer.js";
import { listenToButtons, loadStudy, runCommand } from "./ui/commands.js";
import { $, fill, watchOverflow } from "./ui/dom.js";
import { watchPresses } from "./ui/guard.js";
import { watchOverlays } from "./ui/overlays.js";
import { fetchSvg } from "./workers/ask.js";

// The cards' drawings are copied into the page. If cards linked to the file instead, a browser would
// ask the server for it again with each new card, and draw blanks whenever the server was away.
const [setup, deck] = await startUp();
fill($("deck"), deck);
state.setup = setup;
openStore(() => {
  set();
  followStore();
});
for (const listener of [render, followHint, followCardMap]) onChange(listener);
// The coach reviews each finished round in the background.
onChange(() => state.reply?.standing.rounds.length && loadStudy());
addTableControls();
placeControls();
buildLobby();
buildSettings();
listenToButtons(() => import("./study.js"));
listenToPointer();
listenToKeyboard();
watchPresses();
watchOverlays();
watchOverflow();
set({ busy: false, lobby: !saved().match });
await followStore();
// The court figures are a fifth of all the bytes. Until they come, those cards show rank and suit.
fetchSvg("art/courts.svg", { quietly: true }).then((courts) => $("deck").append(courts));
const openLink = () => location.hash && runCommand("openLink");
addEventListener("hashchange", openLink);
openLink();
keepOffline();
