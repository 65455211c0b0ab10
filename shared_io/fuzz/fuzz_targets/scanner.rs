#![no_main]

#[path = "../../tests/model/mod.rs"]
mod model;

/// Random bytes are rarely numbers, so half of the runs map their input to this alphabet.
const ALPHABET: &[u8; 32] = b"01234567890123456789      \n\n\r\t-.";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [mode, size, count, text @ ..] = data else { return };
    let map_byte = |&byte: &u8| {
        if mode & 1 == 0 || byte >= 0xf8 {
            byte
        } else {
            // A point would stop most runs of integers early.
            Some(ALPHABET[usize::from(byte) % 32])
                .filter(|&letter| letter != b'.' || mode >> 1 & 7 == 0)
                .unwrap_or(b'0')
        }
    };
    let text: Vec<u8> = text.iter().map(map_byte).collect();
    let (sizes, count) =
        ([usize::from(*size), usize::from(mode >> 4) * 64], usize::from(*count) * 3);
    match mode >> 1 & 7 {
        0 => model::check_floats(&text, &sizes),
        1 => model::check_integers(&text, &sizes, count, i64::MIN..=i64::MAX),
        2 => model::check_integers(&text, &sizes, count, u64::MIN..=u64::MAX),
        3 => model::check_integers(&text, &sizes, count, i32::MIN..=i32::MAX),
        4 => model::check_integers(&text, &sizes, count, u8::MIN..=u8::MAX),
        5 => model::check_integers(&text, &sizes, count, -1_i16..=2000),
        _ => model::check_mixed_reads(&text, &sizes, &data[data.len().saturating_sub(16)..]),
    }
});
