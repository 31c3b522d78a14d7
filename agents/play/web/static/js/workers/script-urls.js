// The only two scripts that the page may start. Its security policy refuses any other.

const PATHS = { engine: "../engine/worker.js", offline: "../../service-worker.js" };

const rules = { createScriptURL: (name) => new URL(PATHS[name], import.meta.url).href };
const policy = globalThis.trustedTypes?.createPolicy("workers", rules) ?? rules;

export const scriptUrl = (name) => policy.createScriptURL(name);
