//! The community's `Servers.xml`: `<ServerItem>`s with a name, a description, a host and a port.
//!
//! Many people edit that file, so each entry is parsed apart from the others: a stray `&` costs
//! one entry and not the list.

use std::ops::Range;
use std::path::Path;

use roxmltree::Document;

use super::text::{self, plain_name};
use crate::{Error, Server};

const OPEN: &str = "<serveritem";
const CLOSE: &str = "</serveritem";
const DEFAULT_PORT: &str = "9000";
/// An entry has about twenty; the bound keeps the XML parser's recursion shallow.
const MAX_TAGS_PER_ENTRY: usize = 100;

pub(super) fn read(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Server>, Error> {
    let text = text::read(path)?;
    let entries = entries(&text);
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

/// Where each entry lies, passing over comments. One that is never closed ends at the next.
fn entries(text: &str) -> Vec<Range<usize>> {
    let text = text.to_ascii_lowercase();
    let mut entries: Vec<Range<usize>> = Vec::new();
    let mut at = 0;
    while let Some(found) = text[at..].find('<') {
        let start = at + found;
        let rest = &text[start..];
        let past = |end: &str| rest.find(end).map_or(text.len(), |found| start + found + end.len());
        let is_tag = |tag| {
            rest.strip_prefix(tag).is_some_and(|rest| rest.starts_with(['>', ' ', '\t', '\n']))
        };
        let unclosed = entries.last_mut().filter(|entry| entry.end == text.len());
        at = start + 1;
        if rest.starts_with("<!--") {
            at = past("-->");
        } else if rest.starts_with("<![cdata[") {
            at = past("]]>");
        } else if is_tag(OPEN) {
            if let Some(entry) = unclosed {
                entry.end = start;
            }
            entries.push(start..text.len());
        } else if let Some(entry) = unclosed.filter(|_| is_tag(CLOSE)) {
            at = past(">");
            entry.end = at;
        }
    }
    entries
}

fn server(entry: &str, place: &str) -> Result<Server, String> {
    if entry.matches('<').count() > MAX_TAGS_PER_ENTRY {
        return Err("it has too many elements".into());
    }
    // Lists written by .NET mark empty fields with a prefix that is declared on the root.
    let entry = entry.replace("xsi:nil", "nil");
    let document = Document::parse(&entry)
        .map_err(|error| format!("bad XML, counting from the entry's start: {error}"))?;
    let field = |name: &str| {
        let mut fields = document.root_element().children();
        let field = fields.find(|field| plain_name(field.tag_name().name()) == plain_name(name))?;
        let parts = field.descendants().filter(|part| part.is_text());
        let text: String = parts.filter_map(|part| part.text()).collect();
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    };
    let required = |name| field(name).ok_or_else(|| format!("it has no <{name}>"));
    let (name, host) = (required("name")?, required("server_host")?);
    let port = field("server_port").unwrap_or_else(|| DEFAULT_PORT.into());
    Server::listed(&name, &host, &port, &field("description").unwrap_or_default(), place)
}
