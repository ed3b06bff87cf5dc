//! What should hold for every parser.

/// Room for fixed costs, such as an error's text or a decompressor's tables, in bytes.
const FIXED_MEMORY: usize = 64 << 10;

/// Does `work`, which may hold at most `factor` times the size of `input` at any moment.
pub(crate) fn within_memory<T>(input: &[u8], factor: usize, work: impl FnOnce() -> T) -> T {
    let mut result = None;
    let peak = allocation_counter::measure(|| result = Some(work())).bytes_max;
    let limit = FIXED_MEMORY + factor * input.len();
    assert!(peak <= limit as u64, "{} bytes of input took {peak} of memory", input.len());
    result.expect("the work was done")
}

/// Writing `value` and reading it back gives the same value, and then the same bytes.
pub(crate) fn round_trip<T: PartialEq, E: std::fmt::Display>(
    value: &T,
    encode: impl Fn(&T) -> Vec<u8>,
    decode: impl Fn(&[u8]) -> Result<T, E>,
) {
    let bytes = encode(value);
    let again = decode(&bytes).unwrap_or_else(|error| panic!("written, but not read: {error}"));
    #[expect(clippy::eq_op, reason = "a value that holds a NaN does not equal itself")]
    let holds_nan = value != value;
    assert!(holds_nan || again == *value, "read back as another value: {}", hex::encode(&bytes));
    assert!(encode(&again) == bytes, "written differently the second time");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "4 bytes of input took 1000000 of memory")]
    fn an_outsized_allocation_is_caught() {
        within_memory(&[0; 4], 100, || vec![0_u8; 1_000_000]);
    }

    #[test]
    #[should_panic(expected = "read back as another value")]
    fn a_lossy_writer_is_caught() {
        round_trip(&300_u16, |&n| vec![n as u8], |bytes| Ok::<_, String>(bytes[0].into()));
    }
}
