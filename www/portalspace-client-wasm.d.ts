// What boot.js and worker.js use of the module that wasm-bindgen generates.

export default function init(options?: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function run_page(): void;
export function run_worker(): void;
