//! The TOML file. Its keys become flags, so that both are checked by the same code.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, ArgAction, ValueHint};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text::{line_at, plain_name, read_text};
use super::{command, flag, parse_flags};
use crate::{Error, Server};

#[derive(Default)]
pub(super) struct File {
    pub flags: Vec<OsString>,
    pub servers: Vec<Server>,
}

pub(super) fn read(path: &Path) -> Result<File, Error> {
    let text = read_text(path)?;
    parse(&text, path.parent().unwrap_or(path)).map_err(|Mistake { offset, cause }| Error::Line {
        path: path.into(),
        line: line_at(&text, offset),
        cause,
    })
}

struct Mistake {
    offset: usize,
    cause: String,
}

fn mistake<T>(place: &Spanned<T>, cause: impl Into<String>) -> Mistake {
    Mistake { offset: place.span().start, cause: cause.into() }
}

type Value<'a> = Spanned<DeValue<'a>>;

fn parse(text: &str, folder: &Path) -> Result<File, Mistake> {
    let table = DeTable::parse(text).map_err(|error| syntax_mistake(text, &error))?;
    let command = command();
    let mut file = File::default();
    let mut seen = HashSet::new();
    for (key, value) in table.get_ref() {
        let name = plain_name(key.get_ref());
        if !seen.insert(name.clone()) {
            // Keys come in no useful order, so `[[server]]` and `[[Server]]` cannot be merged.
            return Err(mistake(
                key,
                format!("{:?} is also given in another spelling", key.get_ref()),
            ));
        }
        if name == "server" || name == "servers" {
            for item in items(value) {
                file.servers.push(server(item)?);
            }
            continue;
        }
        let named = |arg: &&Arg| plain_name(arg.get_id().as_str()) == name && name != "config";
        let Some(arg) = command.get_arguments().find(named) else {
            let cause = format!(
                "unknown setting {:?}; keys are named like the flags in --help",
                key.get_ref()
            );
            return Err(mistake(key, cause));
        };
        let repeatable = matches!(arg.get_action(), ArgAction::Append);
        for item in if repeatable { items(value) } else { std::slice::from_ref(value) } {
            file.flags.extend(setting(arg, item, folder)?);
        }
    }
    Ok(file)
}

fn syntax_mistake(text: &str, error: &toml::de::Error) -> Mistake {
    let offset = error.span().map_or(0, |span| span.start);
    let line = text.lines().nth(line_at(text, offset) - 1).unwrap_or_default();
    let hint = if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if line.contains('\u{a0}') {
        "; type plain spaces in place of this line's no-break spaces"
    } else if line.contains('\\') {
        "; put a Windows path in 'single quotes'"
    } else if line.contains('=') && !line.contains(['"', '\'']) {
        "; text goes in \"quotes\", and a switch is true or false"
    } else {
        ""
    };
    Mistake { offset, cause: format!("{}{hint}", error.message().replace('\n', " ")) }
}

/// A single value stands for a list of one.
fn items<'a, 'b>(value: &'a Value<'b>) -> &'a [Value<'b>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

fn scalar(value: &Value) -> Result<String, Mistake> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.trim().into()),
        DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str().into()),
        DeValue::Float(number) => Ok(number.as_str().into()),
        DeValue::Boolean(switch) => Ok(switch.to_string()),
        _ => Err(mistake(value, "expected one value: text, a decimal number, true or false")),
    }
}

/// The flag that a value stands for; none for a switch that is off.
fn setting(arg: &Arg, value: &Value, folder: &Path) -> Result<Option<OsString>, Mistake> {
    let text = scalar(value)?;
    let flag = if !arg.get_action().takes_values() {
        match text.to_ascii_lowercase().parse() {
            Ok(true) => flag(arg, "".as_ref()),
            Ok(false) => return Ok(None),
            Err(_) => return Err(mistake(value, format!("expected true or false, not {text:?}"))),
        }
    } else if arg.get_value_hint() == ValueHint::AnyPath && !text.is_empty() {
        flag(arg, folder.join(text).as_os_str())
    } else {
        flag(arg, text.as_ref())
    };
    parse_flags(std::slice::from_ref(&flag)).map_err(|cause| mistake(value, cause))?;
    Ok(Some(flag))
}

/// Either the flag's `NAME=HOST:PORT`, or a table.
fn server(value: &Value) -> Result<Server, Mistake> {
    let Some(table) = value.get_ref().as_table() else {
        return scalar(value)?.parse().map_err(|cause: String| mistake(value, cause));
    };
    let (mut name, mut address, mut description) = (None, None, String::new());
    for (key, field) in table {
        match plain_name(key.get_ref()).as_str() {
            "name" => name = Some(scalar(field)?),
            "address" => address = Some((scalar(field)?, field)),
            "description" => description = scalar(field)?,
            _ => {
                let cause = format!(
                    "a server has a name, an address and a description, but no {:?}; \
                     other settings go above the first [[server]]",
                    key.get_ref()
                );
                return Err(mistake(key, cause));
            }
        }
    }
    let (address, place) =
        address.ok_or_else(|| mistake(value, "this server needs address = \"HOST:PORT\""))?;
    Server::configured(name.as_deref(), &address, &description)
        .map_err(|cause| mistake(place, cause))
}
