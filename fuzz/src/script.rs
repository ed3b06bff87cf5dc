//! Inputs of several parts. A separator survives insertions and splices, where lengths would not.

const SEPARATOR: [u8; 4] = *b"|##|";

pub(crate) fn join(parts: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    Vec::from_iter(parts).join(&SEPARATOR[..])
}

pub(crate) fn split(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(input);
    std::iter::from_fn(move || {
        let bytes = rest?;
        let end = bytes.array_windows().position(|window| *window == SEPARATOR);
        rest = end.map(|end| &bytes[end + SEPARATOR.len()..]);
        Some(&bytes[..end.unwrap_or(bytes.len())])
    })
}
