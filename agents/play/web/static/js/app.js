// Start the page.

import { addStudyControls } from "./review/controls.js";
import { buildLobby } from "./screens/lobby.js";
import { render } from "./screens/screens.js";
import { buildSettings } from "./screens/settings.js";
import { onChange, set, state } from "./state.js";
import { addStorageControls } from "./storage/controls.js";
import { openLink } from "./storage/links.js";
import { keepOffline, startUp } from "./storage/offline.js";
import { followStore } from "./storage/session.js";
import { openStore, saved } from "./storage/store.js";
import { addTableControls } from "./table/controls.js";
import { listenToKeyboard } from "./table/keyboard.js";
import { placeControls } from "./table/panels.js";
import { listenToPointer } from "./table/pointer.js";
import { listenToButtons } from "./ui/commands.js";
import { $, fill } from "./ui/dom.js";
import { watchPresses } from "./ui/guard.js";
import { watchOverlays } from "./ui/overlays.js";
import { watchOverflow } from "./ui/scroll-cue.js";

// The deck lives in the page. As a linked file, a browser would ask the server for it again with
// each new card, and draw blanks whenever the server was away.
const [setup, deck] = await startUp();
fill($("deck"), deck);
state.setup = setup;
openStore(() => {
  set();
  followStore();
});
onChange(render);
addTableControls();
addStorageControls();
addStudyControls();
placeControls();
buildLobby();
buildSettings();
listenToButtons();
listenToPointer();
listenToKeyboard();
watchPresses();
watchOverlays();
watchOverflow();
set({ busy: false, lobby: !saved().match });
await followStore();
addEventListener("hashchange", openLink);
openLink();
keepOffline();
