//! The community's `Servers.xml`: `<ServerItem>`s with a name, a description, a host and a port.
//!
//! Many people edit that file, so a lenient reader finds the entries and a strict one reads each
//! apart from the others: a stray `&` costs one entry and not the list.

use std::error::Error as _;
use std::ops::Range;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::errors::IllFormedError;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use quick_xml::name::LocalName;

use super::text::{line_at, plain_name, read_text};
use crate::{Error, Server};

const ENTRY: &str = "ServerItem";
const DEFAULT_PORT: &str = "9000";

pub(super) fn read(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Server>, Error> {
    let text = read_text(path)?;
    let entries = entries(&text).map_err(|(offset, cause)| Error::Line {
        path: path.into(),
        line: line_at(&text, offset),
        cause: format!("bad XML: {cause}"),
    })?;
    if entries.is_empty() {
        return Err(Error::read(path, "it has no <ServerItem>, so it is not a list of servers"));
    }
    let mut servers = Vec::new();
    let (mut line, mut counted) = (1, 0);
    for entry in entries {
        line += text[counted..entry.start].matches('\n').count();
        counted = entry.start;
        let place = format!("{}, line {line}", path.display());
        match server(&text[entry], &place) {
            Ok(server) => servers.push(server),
            Err(cause) => warnings.push(format!("{place}: entry skipped: {cause}")),
        }
    }
    Ok(servers)
}

/// Where each entry lies. One that is never closed ends at the next. The error is the offset and
/// the cause of a fault that could hide other entries.
fn entries(text: &str) -> Result<Vec<Range<usize>>, (usize, String)> {
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    config.allow_dangling_amp = true;
    config.allow_unmatched_ends = true;
    config.check_end_names = false;
    let is_entry = |name: LocalName| name.into_inner().eq_ignore_ascii_case(ENTRY);
    let (mut entries, mut open, mut root) = (Vec::new(), None, None);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| (start, cause_of(&error)))?;
        let end = reader.buffer_position() as usize;
        match event {
            // After a stray `<`, the reader takes all between two apostrophes for an attribute.
            Event::Start(_) | Event::End(_) | Event::Empty(_) if event.matches('<').count() > 1 => {
                return Err((start, "this tag runs on over others; write < as &lt;".into()));
            }
            Event::Start(tag) if is_entry(tag.local_name()) => {
                entries.extend(open.replace(start).map(|unclosed| unclosed..start));
            }
            // An end with no start is an entry too, so that its loss is reported.
            Event::End(tag) if is_entry(tag.local_name()) => {
                entries.push(open.take().unwrap_or(start)..end);
            }
            Event::Start(tag) if root.is_none() && open.is_none() && entries.is_empty() => {
                root = Some(tag.name().into_inner().to_owned());
            }
            Event::End(tag) if root.as_deref() == Some(tag.name().into_inner()) => root = None,
            Event::Eof => {
                if let Some(root) = root {
                    return Err((end, format!("the file is cut short before </{root}>")));
                }
                entries.extend(open.map(|unclosed| unclosed..end));
                return Ok(entries);
            }
            _ => {}
        }
    }
}

fn server(entry: &str, place: &str) -> Result<Server, String> {
    let fields = fields(entry).map_err(|error| format!("bad XML: {}", cause_of(&error)))?;
    let field = |name: &str| {
        let (_, text) = fields.iter().find(|(found, _)| *found == plain_name(name))?;
        Some(text.trim()).filter(|text| !text.is_empty())
    };
    let required = |name| field(name).ok_or_else(|| format!("it has no <{name}>"));
    let name = required("name")?;
    // ThwargLauncher's lists have the host and the port in one field.
    let (host, port) = match (field("server_host"), field("connect_string")) {
        (None, Some(both)) => {
            (both.rsplit_once(':').filter(|_| !both.ends_with(']'))).unwrap_or((both, DEFAULT_PORT))
        }
        _ => (required("server_host")?, field("server_port").unwrap_or(DEFAULT_PORT)),
    };
    Server::listed(name, host, port, field("description").unwrap_or_default(), place)
}

/// The plain name and the text of each of an entry's children.
fn fields(entry: &str) -> quick_xml::Result<Vec<(String, String)>> {
    let mut reader = Reader::from_str(entry);
    let (mut fields, mut depth) = (Vec::new(), 0);
    loop {
        let part = match reader.read_event()? {
            Event::Start(tag) => {
                depth += 1;
                if depth == 2 {
                    fields.push((plain_name(tag.local_name().into_inner()), String::new()));
                }
                continue;
            }
            Event::End(_) if depth == 1 => return Ok(fields),
            Event::End(_) => {
                depth -= 1;
                continue;
            }
            Event::Text(text) => text.into_inner(),
            Event::CData(text) => text.into_inner(),
            Event::GeneralRef(name) => unescape(&format!("&{};", &*name))?.into_owned().into(),
            Event::Eof => return Err(IllFormedError::MissingEndTag(ENTRY.into()).into()),
            _ => continue,
        };
        if let (2.., Some((_, text))) = (depth, fields.last_mut()) {
            text.push_str(&part);
        }
    }
}

/// quick-xml's own message gives only the kind of fault, and leaves the cause to its source.
fn cause_of(error: &quick_xml::Error) -> String {
    use quick_xml::Error::IllFormed;
    match error {
        IllFormed(IllFormedError::UnclosedReference) => "write & as &amp;".into(),
        // The reader takes the `<` of "level < 50" for a tag that is never closed.
        IllFormed(IllFormedError::MismatchedEndTag { expected, .. })
            if !expected.starts_with(char::is_alphabetic) =>
        {
            "write < as &lt;".into()
        }
        _ => error.source().unwrap_or(error).to_string().replace(char::is_control, " "),
    }
}
