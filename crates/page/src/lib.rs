//! What the page decides without a browser, so that it can be tested natively.

pub mod chat_log;
pub mod gamepad;
pub mod keys;
pub mod layout;
pub mod reconnect;
pub mod script;
pub mod settings;
pub mod stick;
pub mod touch;
