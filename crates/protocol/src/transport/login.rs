//! The body of the first packet: who is logging in.

use std::fmt;

use portalspace_base::codec::{Codec, Reader, Result, Writer};

/// The version of the game's last client, and the only one that ACE lets in.
pub const CLIENT_VERSION: &str = "1802";

const NAME_ONLY: u32 = 1;
const PASSWORD: u32 = 2;
const TICKET: u32 = 0x4000_0002;
/// The longest secret whose length takes one byte, in characters.
const SHORT_SECRET: usize = 255;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoginRequest {
    pub version: String,
    pub flags: u32,
    pub timestamp: u32,
    pub account: String,
    /// An administrator's way into another account; otherwise empty.
    pub log_in_as: String,
    pub credential: Credential,
}

/// Proof of owning an account. It crosses the network in the clear, but `Debug` hides it.
#[derive(Clone, PartialEq, Eq)]
pub enum Credential {
    None,
    Password(String),
    Ticket(String),
}

impl LoginRequest {
    pub fn new(account: &str, password: &str) -> Self {
        Self {
            version: CLIENT_VERSION.into(),
            flags: 0,
            timestamp: 0,
            account: account.into(),
            log_in_as: String::new(),
            credential: Credential::Password(password.into()),
        }
    }
}

impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "None",
            Self::Password(_) => "Password(..)",
            Self::Ticket(_) => "Ticket(..)",
        })
    }
}

impl Codec for LoginRequest {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let version = read_name(r)?;
        let [_size, kind, flags, timestamp] = r.get()?;
        let (account, log_in_as) = (read_name(r)?, read_name(r)?);
        let credential = match kind {
            NAME_ONLY => Credential::None,
            PASSWORD => Credential::Password(read_secret(r)?),
            TICKET => Credential::Ticket(read_secret(r)?),
            _ => return Err(r.invalid("kind of credential", kind)),
        };
        // Some clients pad the secret and some do not.
        r.take(r.rest().len())?;
        Ok(Self { version, flags, timestamp, account, log_in_as, credential })
    }

    fn write(&self, w: &mut Writer) {
        let (kind, secret) = match &self.credential {
            Credential::None => (NAME_ONLY, None),
            Credential::Password(password) => (PASSWORD, Some(password)),
            Credential::Ticket(ticket) => (TICKET, Some(ticket)),
        };
        let mut rest = Writer::default();
        rest.put(&[kind, self.flags, self.timestamp]);
        write_name(&self.account, &mut rest);
        write_name(&self.log_in_as, &mut rest);
        if let Some(secret) = secret {
            write_secret(secret, &mut rest);
        }
        write_name(&self.version, w);
        w.put(&(rest.offset() as u32));
        w.bytes(&rest.into_bytes());
    }
}

/// ACE reads UTF-8, but takes lengths, and works out padding, in UTF-16 units.
fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

fn read_text(r: &mut Reader<'_>, units: usize) -> Result<String> {
    let (mut text, mut read) = (String::new(), 0);
    while read < units {
        let next = &r.rest()[..r.rest().len().min(4)];
        let valid = next.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        r.take(valid.map_or(1, char::len_utf8))?;
        text.push(valid.unwrap_or(char::REPLACEMENT_CHARACTER));
        read += valid.map_or(1, char::len_utf16);
    }
    Ok(text)
}

fn name_padding(units: usize) -> usize {
    (size_of::<u16>() + units).wrapping_neg() % 4
}

fn read_name(r: &mut Reader<'_>) -> Result<String> {
    let units = usize::from(r.get::<u16>()?);
    let name = read_text(r, units)?;
    r.take(name_padding(units)).map(|_| name)
}

fn write_name(name: &str, w: &mut Writer) {
    w.put(&(units(name) as u16));
    w.bytes(name.as_bytes());
    w.bytes(&[0; 3][..name_padding(units(name))]);
}

/// A size, then the text's length again in one or two bytes, which the size includes.
fn read_secret(r: &mut Reader<'_>) -> Result<String> {
    let size = r.get::<u32>()? as usize;
    let prefix = r.take(if size > SHORT_SECRET + 1 { 2 } else { size.min(1) })?;
    read_text(r, size - prefix.len())
}

fn write_secret(secret: &str, w: &mut Writer) {
    let units = units(secret);
    let long = (units as u16 | 0x8000).to_be_bytes();
    let prefix = match units {
        0 => &[][..],
        1..=SHORT_SECRET => &long[1..],
        _ => &long[..],
    };
    w.put(&((prefix.len() + units) as u32));
    w.bytes(prefix);
    w.bytes(secret.as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accented_names_and_passwords_survive() {
        let request = LoginRequest::new("Zoë", "pässword 🗝");
        assert_eq!(LoginRequest::from_bytes(&request.to_bytes()), Ok(request));
    }

    #[test]
    fn debug_output_hides_the_password() {
        assert!(!format!("{:?}", LoginRequest::new("a", "hunter2")).contains("hunter2"));
    }
}
