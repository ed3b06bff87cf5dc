//! The window that Windows opens for a program that is double-clicked, and closes when it ends.

use std::io::{self, IsTerminal};

/// Waits for Enter if ending would take an error off the screen.
pub(crate) fn hold_open() {
    if closes_with_program() && io::stdin().is_terminal() {
        eprintln!("\nPress Enter to close this window.");
        let _ = io::stdin().read_line(&mut String::new());
    }
}

/// A console that a shell has lent has that shell in it too.
#[cfg(windows)]
#[allow(unsafe_code, reason = "std does not tell who shares the console")]
fn closes_with_program() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the call writes at most as many ids as it is told that the buffer holds.
    unsafe {
        windows_sys::Win32::System::Console::GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1
    }
}

#[cfg(not(windows))]
fn closes_with_program() -> bool {
    false
}
