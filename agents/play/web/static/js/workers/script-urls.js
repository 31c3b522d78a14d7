// The only two scripts that the page may start. Its security policy refuses any other.

const PATHS = { engine: "../engine/worker.js", offline: "../../service-worker.js" };

const rules = {
  /** @param {keyof typeof PATHS} name */
  createScriptURL: (name) => new URL(PATHS[name], import.meta.url).href,
};
/** @type {typeof rules} */
const policy = Reflect.get(globalThis, "trustedTypes")?.createPolicy("workers", rules) ?? rules;

/** @param {keyof typeof PATHS} name */
export const scriptUrl = (name) => policy.createScriptURL(name);
