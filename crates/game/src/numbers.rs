//! Numbers as players read them.

/// With commas between the thousands.
pub fn grouped(number: impl Into<i128>) -> String {
    let mut text = number.into().to_string();
    let first = usize::from(text.starts_with('-'));
    (first + 1..text.len()).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(
            [0, 999, 1000, -123_456, 1_234_567].map(grouped),
            ["0", "999", "1,000", "-123,456", "1,234,567"]
        );
    }
}
