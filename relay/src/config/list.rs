//! The community's `Servers.xml` and ThwargLauncher's lists: `<ServerItem>`s with a name, an address
//! and what the server says of itself.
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

use super::text::{decode, line_at, plain_name, read_bytes};
use crate::entry::{DEFAULT_PORT, tidy, web_link};
use crate::{Details, Entry, Error, Server};

const ENTRY: &str = "ServerItem";
/// Longer text is cut.
const MAX_DESCRIPTION_CHARS: usize = 2000;
const MAX_LABEL_CHARS: usize = 30;

/// What a list holds.
#[derive(Default)]
pub struct ServerList {
    /// Each with its line.
    pub entries: Vec<(usize, Entry)>,
    /// The line of each entry that cannot be used, and why.
    pub skipped: Vec<(usize, String)>,
}

impl ServerList {
    /// Errors call the list by `name`.
    pub fn parse(name: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let text = decode(name, bytes)?;
        let spans = entries(&text).map_err(|(offset, cause)| Error::Line {
            path: name.into(),
            line: line_at(&text, offset),
            cause: format!("bad XML: {cause}"),
        })?;
        if spans.is_empty() {
            return Err(Error::read(
                name,
                "it has no <ServerItem>, so it is not a list of servers",
            ));
        }
        let (mut list, mut line, mut counted) = (Self::default(), 1, 0);
        for span in spans {
            line += text[counted..span.start].matches('\n').count();
            counted = span.start;
            match entry(&text[span]) {
                Ok(entry) => list.entries.push((line, entry)),
                Err(cause) => list.skipped.push((line, cause)),
            }
        }
        Ok(list)
    }
}

pub(super) fn read(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Server>, Error> {
    let ServerList { entries, skipped } = ServerList::parse(path, &read_bytes(path)?)?;
    let place = |line| format!("{}, line {line}", path.display());
    for (line, cause) in skipped {
        warnings.push(format!("{}: entry skipped: {cause}", place(line)));
    }
    Ok(entries.into_iter().map(|(line, entry)| Server::listed(entry, place(line))).collect())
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

fn entry(xml: &str) -> Result<Entry, String> {
    let fields = fields(xml).map_err(|error| format!("bad XML: {}", cause_of(&error)))?;
    let field = |name: &str| {
        let (_, text) = fields.iter().find(|(found, _)| *found == plain_name(name))?;
        Some(text.trim()).filter(|text| !text.is_empty())
    };
    let required = |name| field(name).ok_or_else(|| format!("it has no <{name}>"));
    let name = required("name")?;
    // ThwargLauncher's lists have the host and the port in one field.
    let entry = match (field("server_host"), field("connect_string")) {
        (None, Some(address)) => Entry::at(name, address),
        _ => {
            Entry::new(name, required("server_host")?, field("server_port").unwrap_or(DEFAULT_PORT))
        }
    }?;
    let text = |name, most| tidy(field(name).unwrap_or_default()).chars().take(most).collect();
    let link = |name| field(name).and_then(web_link).unwrap_or_default();
    let details = Details {
        emulator: match field("emu").map(plain_name).as_deref() {
            Some("ace") => "ACE".into(),
            Some("gdl" | "gdle") => "GDLE".into(),
            _ => text("emu", MAX_LABEL_CHARS),
        },
        rules: text("type", MAX_LABEL_CHARS),
        status: text("status", MAX_LABEL_CHARS),
        website: link("website_url"),
        discord: link("discord_url"),
    };
    Ok(Entry { description: text("description", MAX_DESCRIPTION_CHARS), details, ..entry })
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
