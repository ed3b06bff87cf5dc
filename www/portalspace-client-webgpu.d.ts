// The build without WebGL2 exports the same.

export { default, run_page, run_worker } from "./portalspace-client-wasm.js";
