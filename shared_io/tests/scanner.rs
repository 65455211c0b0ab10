#![allow(clippy::incompatible_msrv)]

mod model;

use model::{check_floats, check_integers, check_mixed_reads, read_in_chunks};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shared_io::scanner::Scanner;
use std::io::{self, Read};

const BUFFER_SIZE: usize = 1 << 16;

fn create_scanner(text: &str) -> Scanner<&[u8]> {
    Scanner::new(text.as_bytes())
}

fn get_error_message<T: std::fmt::Debug>(result: io::Result<T>) -> String {
    result.unwrap_err().to_string()
}

/// Generates mostly valid numbers of one width, so that the vector path runs, and a few irregular
/// tokens or separators.
fn generate_text() -> impl Strategy<Value = String> {
    let irregular = "(1x|1-2|-|--1|1\\.5|\\+7|-0|0{1,40}7|10{30,70}|9{19,20}|-?922337203685477580[789]|é|\x01| {30,70}|[\u{a0}\u{3000}\u{feff}\x1a\x0c])";
    (1_u32..=18, any::<bool>(), prop::sample::select(vec![" ", "\n", "\r\n", "\r", "\t", " \n\n"]))
        .prop_flat_map(move |(digits, signed, separator)| {
            let limit = 10_i64.pow(if digits % 2 == 0 { digits } else { digits % 4 });
            let number = (if signed { -limit } else { 0 }..limit, 0_u32..3, 0..8).prop_map(
                move |(value, split_offset, usual)| {
                    format!(
                        "{}{}",
                        value / 10_i64.pow(split_offset),
                        if usual > 0 { " " } else { separator }
                    )
                },
            );
            (
                prop::collection::vec(number, 0..400),
                prop::collection::vec((any::<prop::sample::Index>(), irregular), 0..3),
            )
        })
        .prop_map(|(mut tokens, irregular)| {
            for (index, token) in irregular {
                tokens.insert(index.index(tokens.len() + 1), token + " ");
            }
            tokens.concat()
        })
}

fn generate_chunk_sizes() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(prop_oneof![0_usize..3, 100_usize..3000], 0..4)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn vector_and_portable_integers_match_str_parse(text in generate_text(), sizes in generate_chunk_sizes(), short in 0_usize..40) {
        let (bytes, count) = (text.as_bytes(), (model::tokenize(&text).len() + 2).saturating_sub(short));
        check_integers(bytes, &sizes, count, i64::MIN..=i64::MAX);
        check_integers(bytes, &sizes, count, u64::MIN..=u64::MAX);
        check_integers(bytes, &sizes, count, i128::MIN..=i128::MAX);
        check_integers(bytes, &sizes, count, u32::MIN..=u32::MAX);
        check_integers(bytes, &sizes, count, i8::MIN..=i8::MAX);
        check_integers(bytes, &sizes, count, -990_i16..=990);
    }

    #[test]
    fn floats_match_str_parse_bitwise(text in "(-?[0-9]{0,9}\\.[0-9]{0,10}[ \n]|-?[0-9]{1,17} |[-+.0-9e/:]{1,18} |900719925474099[0-9]\\. |1677721\\.[0-9] |-0\\.0\r\n){1,99}", sizes in generate_chunk_sizes()) {
        check_floats(text.as_bytes(), &sizes);
    }

    #[test]
    fn mixed_reads_are_independent_of_chunk_boundaries(text in generate_text(), sizes in generate_chunk_sizes(), steps in prop::collection::vec(any::<u8>(), 1..30)) {
        check_mixed_reads(text.as_bytes(), &sizes, &steps);
    }
}

#[test]
fn f32_is_not_double_rounded() {
    // As an `f64`, each falls just halfway between two `f32`s.
    let tokens = ["1.61705881357193", "1.86252099275589"];
    for token in tokens {
        assert_ne!(token.parse::<f64>().unwrap() as f32, token.parse::<f32>().unwrap());
    }
    check_floats(format!("0 {} {:20}", tokens.join(" "), 0).as_bytes(), &[]);
}

#[test]
fn newline_across_window_boundary_is_counted_once() {
    for end in ["\r\n", "\r", "\n"] {
        for shift in 0..70 {
            let text =
                format!("{}{}1{end}{}x", "123 ".repeat(60), " ".repeat(shift), "45 ".repeat(239));
            check_integers(text.as_bytes(), &[], 301, 0..=999);
        }
    }
}

#[test]
fn input_split_at_any_offset_is_parsed() {
    let text = format!(
        "\u{feff}{}12\u{3000}-345\r\n{}+007\u{a0}9\x1a",
        "-1 200\r\n7 ".repeat(20),
        "-123456789012 ".repeat(20)
    );
    for split_offset in 1..text.len() {
        check_integers(text.as_bytes(), &[split_offset, 0, usize::MAX], 84, i64::MIN..=i64::MAX);
        check_integers(text.as_bytes(), &[split_offset], 85, i64::MIN..=i64::MAX);
    }
}

#[test]
fn invalid_token_is_rejected_at_every_vector_offset() {
    for filler in ["7 ", "-12 ", "1234567 "] {
        for bad in [
            "1x",
            "1-2",
            "-",
            "--1",
            "1-",
            "1.5",
            "-99999999",
            ":",
            "1:",
            "1?2",
            "/",
            "+",
            ",",
            "18446744073709551623",
        ] {
            for shift in 0..33 {
                let text = format!(
                    "{}{}{bad}\n{}",
                    filler.repeat(50),
                    " ".repeat(shift),
                    filler.repeat(250)
                );
                check_integers(text.as_bytes(), &[], 301, -12..=1_234_567);
            }
        }
    }
}

#[test]
fn five_byte_token_among_short_tokens_is_parsed() {
    for token in ["12345", "-1234", "00007", "9999", "-999", "-0", "0\t1", "1\x0b2"] {
        for shift in 0..33 {
            let text = format!("{0}{1}{token} {0}", "7 ".repeat(150), " ".repeat(shift));
            check_integers(text.as_bytes(), &[], 301, i32::MIN..=i32::MAX);
            check_integers(text.as_bytes(), &[], 301, u32::MIN..=u32::MAX);
        }
    }
}

#[test]
fn batch_parses_tokens_of_every_width() {
    let digits = "9182736450918273645091827";
    for length in 1..=digits.len() {
        for (sign, separator) in [("", " "), ("-", " "), ("", "\r\n"), ("-", "       ")] {
            for leading_zeros in ["", "0", "0000000"] {
                let token = format!("{sign}{leading_zeros}{}{separator}", &digits[..length]);
                let among_short = format!("{0}{token}{0}", "5 ".repeat(90));
                check_integers(among_short.as_bytes(), &[], 181, i128::MIN..=i128::MAX);
                check_integers(token.repeat(90).as_bytes(), &[], 90, i64::MIN..=i64::MAX);
            }
        }
    }
}

#[test]
fn short_token_rows_of_any_length_are_parsed() {
    for columns in [31, 255, 256, 500, 1023, 4090, 5000] {
        let cell = |index: usize| (index * 7919 % 10_999) as i32 - 999;
        let row = |row: usize| (row * columns..(row + 1) * columns).map(cell).collect();
        let rows: Vec<Vec<i32>> = (0..30_000 / columns).map(row).collect();
        let text: String =
            rows.iter().map(|row| shared_io::toolkit::joined(row, " ") + "\n").collect();
        let mut input = create_scanner(&text);
        for (row, line) in rows.iter().zip(1..) {
            assert!(input.vec::<i32>(columns).unwrap() == *row);
            assert_eq!(input.line_number(), line);
        }
    }
}

#[test]
fn floats_of_any_length_are_parsed_after_any_separator() {
    for separator in [" ", "\r\n", " \t\n", "\u{a0}", "\x01", "\x7f"] {
        for length in 1..=18 {
            for token in ["-123456.78901234567", "1234567890123456.78", "1.2.3456789012345678"] {
                let text = format!("0 {}", format!("{}{separator}", &token[..length]).repeat(20));
                check_floats(text.as_bytes(), &[]);
            }
        }
    }
}

#[test]
fn number_at_buffer_boundary_is_parsed() {
    for padding in 0..8 {
        let text = format!("{}{}-12345", "1\n".repeat(BUFFER_SIZE / 2 - 4), " ".repeat(padding));
        check_integers(text.as_bytes(), &[], BUFFER_SIZE / 2 - 3, i32::MIN..=i32::MAX);
        check_integers(
            format!("{text}\r\n6").as_bytes(),
            &[],
            BUFFER_SIZE / 2 - 2,
            i32::MIN..=i32::MAX,
        );
    }
}

#[test]
fn batch_at_end_of_full_buffer_is_parsed() {
    for widths in 2..12 {
        let number =
            |index: u64| format!("{} ", index * 7919 % 10_u64.pow(1 + index as u32 % widths));
        let text: String = (0..70_000).map(number).collect();
        check_integers(text.as_bytes(), &[], 69_999, 0..=u64::MAX);
    }
}

#[test]
fn non_ascii_input_is_validated_on_fast_and_slow_paths() {
    for padding in [0, 40] {
        let padded = |text: &[u8]| [b"0 ", text, " ".repeat(padding).as_bytes()].concat();
        let after_zero = |text| {
            let mut input = Scanner::new(io::Cursor::new(padded(text)));
            input.read::<u8>().unwrap();
            input
        };
        assert_eq!(after_zero("a\u{a0}b ".as_bytes()).word().unwrap(), "a");
        assert!(get_error_message(after_zero(b"a\xb5 ").word()).contains("expected UTF-8 text"));
        assert!(
            get_error_message(after_zero(b"\xb5 ").read::<char>()).contains("expected UTF-8 text")
        );
        assert!(after_zero("\u{a0}".as_bytes()).at_end().unwrap());
        assert!(after_zero(b"\x1a").at_end().unwrap());
    }
}

#[test]
fn integer_types_accept_exactly_their_range() {
    macro_rules! check {
        ($($integer:ty)*) => {$(
            let (min, max) = (<$integer>::MIN.to_string(), <$integer>::MAX.to_string());
            // No limit ends in 9, so raising the last digit goes one further.
            let beyond = |limit: &str| format!("{}{}", &limit[..limit.len() - 1], limit.as_bytes()[limit.len() - 1] - b'0' + 1);
            let limits = format!("{min} {max} ").repeat(40);
            assert_eq!(create_scanner(&limits).vec::<$integer>(80).unwrap(), [<$integer>::MIN, <$integer>::MAX].repeat(40));
            for outside in [beyond(&max), if min == "0" { "-1".to_owned() } else { beyond(&min) }] {
                let text = format!("{0}{outside} {0}", "1 ".repeat(70));
                assert!(get_error_message(create_scanner(&text).vec::<$integer>(141)).ends_with(&format!("found \"{outside}\"")));
                check_integers(text.as_bytes(), &[], 141, <$integer>::MIN..=<$integer>::MAX);
            }
        )*};
    }
    check!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
}

#[test]
fn reads_every_supported_type() {
    let mut input = create_scanner("3 -1.5e2 말 #.\n1 2 3 4\n5 a 6 b\nrow true\n");
    assert_eq!(
        input.read::<(u8, f64, String, [char; 2])>().unwrap(),
        (3, -150.0, "말".to_owned(), ['#', '.'])
    );
    assert_eq!(input.grid::<i32>(2, 2).unwrap(), [[1, 2], [3, 4]]);
    assert_eq!(input.vec::<(u8, char)>(2).unwrap(), [(5, 'a'), (6, 'b')]);
    assert_eq!(input.bytes().unwrap(), b"row");
    assert!(!input.at_end().unwrap());
    assert!(input.read::<bool>().unwrap());
    assert!(input.at_end().unwrap());
}

#[test]
fn line_reads_after_tokens_accept_lf_crlf_and_cr() {
    assert_eq!(create_scanner("  a\n").line().unwrap(), "  a");
    for end in ["\n", "\r\n", "\r"] {
        let text = "\u{feff} first \n2 \n  a b\n\n3 rest of it\nlast\n\x1a".replace('\n', end);
        let mut input = create_scanner(&text);
        // Concatenated files have a byte-order mark at the start of each.
        let joined = format!("1{end}\u{feff}a");
        let mut joined = create_scanner(&joined);
        assert_eq!((joined.read::<u8>().unwrap(), joined.line().unwrap()), (1, "a"));
        assert_eq!(input.line().unwrap(), " first ");
        assert_eq!(input.read::<u8>().unwrap(), 2);
        assert_eq!(input.line().unwrap(), "  a b");
        assert_eq!(input.line().unwrap(), "");
        assert_eq!(input.read::<u8>().unwrap(), 3);
        assert_eq!(input.line().unwrap(), "rest of it");
        assert_eq!(input.line().unwrap(), "last");
        assert_eq!(
            get_error_message(input.line()),
            "line 7: expected a line, found the end of the input"
        );
    }
}

#[test]
fn word_longer_than_buffer_is_read() {
    let word = "가b".repeat(BUFFER_SIZE);
    let text = format!("{word}{}\nx", "\n12345".repeat(BUFFER_SIZE));
    let mut input = create_scanner(&text);
    assert_eq!(input.word().unwrap(), word);
    assert!(input.vec::<u32>(BUFFER_SIZE).unwrap() == [12345; BUFFER_SIZE]);
    assert!(
        get_error_message(input.read::<u32>()).starts_with(&format!("line {}: ", BUFFER_SIZE + 2))
    );
}

#[test]
fn errors_report_line_and_cause() {
    assert_eq!(
        get_error_message(create_scanner("\n\nNaN").read::<f64>()),
        "line 3: expected a finite number, found \"NaN\""
    );
    assert_eq!(
        get_error_message(create_scanner("").word()),
        "line 1: expected a word, found the end of the input"
    );
    assert_eq!(
        get_error_message(create_scanner(" ").read::<char>()),
        "line 1: expected a character, found the end of the input"
    );
    assert!(get_error_message(Scanner::new(&b"a\xb5 "[..]).word()).contains("expected UTF-8 text"));
}

#[test]
fn excessive_count_is_an_error() {
    assert!(get_error_message(create_scanner("1 2").vec::<u64>(usize::MAX))
        .contains("the end of the input"));
    assert_eq!(
        get_error_message(create_scanner("").grid::<u8>(1 << 40, 0)),
        "line 1: a grid has 1099511627776 rows and no columns"
    );
    assert!(get_error_message(create_scanner("1").grid::<u8>(1 << 40, 1))
        .contains("the end of the input"));
}

#[test]
fn grid_without_columns_has_empty_rows() {
    assert_eq!(create_scanner("").grid::<u8>(2, 0).unwrap(), [[]; 2]);
}

#[test]
fn utf16_input_is_rejected() {
    for utf16 in [&b"\xff\xfe1\x002\x00"[..], b"1\x002\x00", b"\xfe\xff\x001", b"\x001"] {
        assert!(get_error_message(Scanner::new(utf16).read::<i32>()).contains("UTF-16"));
    }
}

#[test]
fn unbounded_number_is_rejected() {
    assert!(get_error_message(Scanner::new(io::repeat(b'0')).read::<u8>()).ends_with("000\"..."));
}

#[test]
fn complete_token_does_not_block() {
    struct BlockingReader;
    impl Read for BlockingReader {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the scanner would block here");
        }
    }
    let numbers = "12 ".repeat(99) + "12\n";
    for sizes in [&[][..], &[1]] {
        let typed = |text| Scanner::new(read_in_chunks(text, sizes).chain(BlockingReader));
        assert_eq!(typed(b"7\n").read::<i32>().unwrap(), 7);
        assert_eq!(typed(b"x").read::<char>().unwrap(), 'x');
        assert_eq!(typed(b"a b\r").line().unwrap(), "a b");
        assert_eq!(typed(numbers.as_bytes()).vec::<i32>(100).unwrap(), [12; 100]);
    }
}

#[test]
fn batch_boundary_at_any_token_count_is_handled() {
    for number in ["1 ", "-12345 ", "12345678901234567\r\n", "1                               "] {
        for count in [983, 984, 985, 991, 992, 993, 1022, 1023, 1024, 1025, 2047] {
            let text = format!("{}x 5", number.repeat(count));
            check_integers(text.as_bytes(), &[], count, i64::MIN..=i64::MAX);
            check_integers(text.as_bytes(), &[], count + 1, i64::MIN..=i64::MAX);
        }
    }
}

#[test]
fn large_array_is_read_completely() {
    let values: Vec<u64> = (0..600_000).collect();
    assert!(
        create_scanner(&shared_io::toolkit::joined(&values, " ")).vec::<u64>(values.len()).unwrap()
            == values
    );
}

thread_local!(static CHECKS: std::cell::Cell<[usize; 2]> = const { std::cell::Cell::new([0; 2]) });

/// An integer that counts its conversions in `CHECKS`: from a batch value, and from text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Traced(i64);

const FULL_RANGE: std::ops::RangeInclusive<Traced> = Traced(i64::MIN)..=Traced(i64::MAX);

impl shared_io::scanner::Integer for Traced {
    const SIGNED: bool = true;

    fn truncate(value: i64) -> Self {
        Self(value)
    }
}

impl From<i64> for Traced {
    fn from(value: i64) -> Self {
        CHECKS.set([CHECKS.get()[0] + 1, CHECKS.get()[1]]);
        Self(value)
    }
}

impl std::str::FromStr for Traced {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        CHECKS.set([CHECKS.get()[0], CHECKS.get()[1] + 1]);
        text.parse().map(Self)
    }
}

impl std::fmt::Display for Traced {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

#[test]
fn plain_integers_use_fast_path() {
    for number in ["7 ", "-120\r\n", "123456789\n", "-123456789012345678 "] {
        let text = number.repeat(10_000);
        for mut input in [create_scanner(&text), create_scanner(&text).portable()] {
            CHECKS.take();
            input.repeat(1000, |input| input.read_in("a value", FULL_RANGE)).unwrap();
            assert!(CHECKS.take()[1] < 5, "{number:?}");
            input.fill_in("a value", FULL_RANGE, &mut [Traced(0); 9000]).unwrap();
            let [checked, parsed] = CHECKS.take();
            assert!(checked + parsed < 100, "{number:?}: {checked} and {parsed}");
        }
    }
}

#[test]
fn fast_path_resumes_after_reads_of_other_types() {
    let text = "add 12345 R 678 0.5 9\n".repeat(30_000);
    let mut input = create_scanner(&text);
    CHECKS.take();
    while !input.at_end().unwrap() {
        let number = |input: &mut Scanner<_>| input.read_in("a value", FULL_RANGE).unwrap().0;
        assert_eq!((input.word().unwrap().len(), number(&mut input)), (3, 12345));
        assert_eq!((input.read::<char>().unwrap(), number(&mut input)), ('R', 678));
        assert_eq!((input.read::<f64>().unwrap(), number(&mut input)), (0.5, 9));
    }
    assert!(CHECKS.take()[1] <= text.len() / BUFFER_SIZE);
}

#[test]
fn fast_path_resumes_after_buffer_refill() {
    CHECKS.take();
    let text = "12345\n".repeat(30_000);
    let mut input = create_scanner(&text);
    while !input.at_end().unwrap() {
        input.read_in("a value", FULL_RANGE).unwrap();
    }
    assert!(CHECKS.take()[1] <= 1 + text.len() / BUFFER_SIZE);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn avx2_reads_short_tokens_without_batches() {
    CHECKS.take();
    // One pass reads four times the capacity of a batch, and range-checks two values.
    if is_x86_feature_detected!("avx2") {
        let text = "7 ".repeat(30_000);
        let checks = [create_scanner(&text), create_scanner(&text).portable()].map(|mut input| {
            input.fill_in("a value", FULL_RANGE, &mut vec![Traced(0); 30_000]).unwrap();
            CHECKS.take()[0]
        });
        // This difference shows that `portable` disables AVX2, which the other tests rely on.
        assert!(checks[0] < 30 && checks[1] > 50, "{checks:?}");
    }
}

#[test]
fn reader_error_is_propagated() {
    assert_eq!(get_error_message(Scanner::new(model::FailingReader).read::<u8>()), "read failed");
}

#[test]
fn invalid_utf8_is_rejected_without_further_read() {
    // A read after the invalid byte would return the reader's error.
    let mut input = Scanner::new(b"\xb5".chain(model::FailingReader));
    assert!(get_error_message(input.read::<char>()).contains("expected UTF-8 text"));
}
