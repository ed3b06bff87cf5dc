// The build without WebGL2 exports the same.

export * from "./portalspace-client-wasm.js";
export { default } from "./portalspace-client-wasm.js";
