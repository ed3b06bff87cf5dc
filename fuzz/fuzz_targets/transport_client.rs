#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    portalspace_fuzz::transport_client(input);
});
