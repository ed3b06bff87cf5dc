//! What a program adds to a relay for the one player who sits at its machine.

use std::path::PathBuf;

use serde_json::Value;

use crate::Server;

/// The relay calls it only when it is not [hosted](crate::Config::is_hosted), and only for requests
/// from its own page on this machine. Each call is on a thread that may block.
pub trait Launcher: Send + Sync {
    /// The servers that the player may reach besides the relay's own. Their names are looked up at
    /// each login.
    fn servers(&self) -> Vec<Server>;

    /// Answers `POST /launcher/ACTION`. The error is for the player to read.
    fn act(&self, action: &str, body: &[u8]) -> Result<Value, String>;

    /// The file to serve as `/found/NAME`.
    fn found_file(&self, name: &str) -> Option<PathBuf>;
}
