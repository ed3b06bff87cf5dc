//! What text a server can take. ACE reads any script, but gives back only Windows-1252, with a
//! question mark for every other character.

use portalspace_base::windows_1252;

/// Why `text` would not come back as it was written.
pub(crate) fn objection(text: &str) -> Option<String> {
    let lost = windows_1252::first_lacking(text)?;
    Some(format!("The server cannot store “{lost}”. It takes only Western letters and signs."))
}
