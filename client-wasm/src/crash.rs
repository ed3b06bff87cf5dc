//! What is left on the screen after a panic.

use crate::dom;

/// No more Rust can be trusted to run, so the screen is in `index.html` and the way on is a link.
pub(crate) fn show(cause: &str) {
    let document = dom::document();
    if let Some(words) = document.get_element_by_id("crash-cause") {
        words.set_text_content(Some(cause));
    }
    if let Some(screen) = document.get_element_by_id("crash") {
        let _ = screen.remove_attribute("hidden");
    }
    document.exit_pointer_lock();
}
