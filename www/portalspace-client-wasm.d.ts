// What the page's scripts use of the module that wasm-bindgen generates.

export default function init(options?: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function run_page(): void;
export function run_worker(): void;

// These are for www/addons, from client-wasm/src/script/addons.rs.

/** It gives nothing for what only the player may do, and throws for what is no command. */
export function permission_for(command: unknown): Portalspace.Permission | undefined;
export function forbidden_to_add_ons(): (Portalspace.Permission | "all")[] | null;
export function is_chat_command(word: string): boolean;
export function claim_chat_commands(names: string[], listener: (name: string, rest: string) => void): void;
export function print_line(text: string, isError: boolean): void;
export function reshape_frame(id: string, name: string, width: number, height: number): void;
export function set_extra_toolbar_rows(rows: number): void;
export function open_add_on_window(number: number): void;
export function is_add_on_window_open(number: number): boolean;
export function label_point(guid: number): [number, number] | null;
