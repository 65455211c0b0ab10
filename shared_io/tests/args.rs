mod model;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shared_io::args::{Args, Value};
use std::io::{self, Read};

fn read<T: Value>(text: &str) -> Result<T, String> {
    Args::new(text.as_bytes()).read().map_err(|error| error.to_string())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn values_round_trip_through_json(texts in prop::collection::vec("(?s).{0,8}", 0..4), numbers: Vec<Vec<i64>>, float: f64) {
        prop_assert_eq!(read(&texts.json()), Ok(texts));
        prop_assert_eq!(read(&numbers.json()), Ok(numbers));
        prop_assert_eq!(read(&float.json()), Ok(float));
    }

    #[test]
    fn arbitrary_text_is_parsed_or_rejected(text in r#"\[?[\[\], "\\u0-9가\r\n-]{0,20}"#, size in 0_usize..4) {
        model::check_argument::<Vec<Vec<i8>>>(text.as_bytes(), &[size, 1]);
        model::check_argument::<Vec<String>>(text.as_bytes(), &[size, 1]);
    }
}

#[test]
fn reads_call_with_mixed_separators_and_escapes() {
    let mut args = Args::new("\u{feff}[[1,\u{a0}2],\r\n [], [3 4,]],\t\"a, [b] \\\"가\\\" \\ud83d\\ude00\" true,-0.5\x1a".as_bytes());
    assert_eq!(args.read::<Vec<Vec<u8>>>().unwrap(), [vec![1, 2], vec![], vec![3, 4]]);
    assert_eq!(args.read::<String>().unwrap(), "a, [b] \"가\" 😀");
    assert!(args.read::<bool>().unwrap());
    assert_eq!(args.read::<f64>().unwrap(), -0.5);
    assert!(args.at_end().unwrap());
}

#[test]
fn only_top_level_string_result_is_unquoted() {
    assert_eq!("a\"b".to_owned().into_answer(), "a\"b");
    assert_eq!(
        vec!["a\"b\n\x01".to_owned(), String::new()].into_answer(),
        r#"["a\"b\n\u0001",""]"#
    );
    assert_eq!(vec![3.0, 0.25].into_answer(), "[3.0,0.25]");
}

#[test]
fn array_error_reports_line_and_cause() {
    let integer = "expected an integer from 0 to 255, found";
    for (text, error) in [
        ("[1,\r\n256]", format!("line 2: {integer} \"256\"")),
        ("[1,,2]", format!("line 1: {integer} \",\"")),
        ("[[[[", format!("line 1: {integer} \"[\"")),
        ("[1\r2", "line 2: expected a value or `]`, found the end of the input".to_owned()),
        ("7", "line 1: expected an array, found \"7\"".to_owned()),
    ] {
        assert_eq!(read::<Vec<u8>>(text), Err(error));
    }
}

#[test]
fn malformed_string_is_rejected() {
    for (text, cause) in [
        ("\"a\nb\"", "no closing quote"),
        ("\"\\x\"", "unknown escape"),
        ("\"\\ud83d\"", "surrogate"),
        ("a", "double quotes"),
    ] {
        assert!(read::<String>(text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn lookahead_consumes_no_value() {
    let mut args = Args::new(&b"7, [8] "[..]);
    assert!(!args.at_array().unwrap() && !args.at_end().unwrap());
    assert_eq!(args.read::<u8>().unwrap(), 7);
    assert!(args.at_array().unwrap());
}

#[test]
fn array_over_limit_is_rejected() {
    let pair = |text: &str| Args::new(text.as_bytes()).array(2, Args::read::<u8>);
    assert_eq!(pair("[1, 2]").unwrap(), [1, 2]);
    let error = pair("[1, 2, 3]").unwrap_err().to_string();
    assert_eq!(error, "line 1: an array is longer than the limit of 2");
}

#[test]
fn unbounded_token_is_rejected() {
    // An unbounded token, with a multi-byte character across the byte limit.
    let unbounded = Args::new("가".repeat(2000).as_bytes().chain(io::repeat(b'0'))).read::<u8>();
    assert!(unbounded.unwrap_err().to_string().ends_with("가\"..."));
}

#[test]
fn invalid_utf8_is_rejected() {
    for text in [&b"\"\xb5a\""[..], b"\"\xea\xb0"] {
        assert!(Args::new(text).read::<String>().unwrap_err().to_string().contains("not UTF-8"));
    }
}

#[test]
fn reader_error_is_propagated() {
    assert!(Args::new(model::FailingReader)
        .read::<u8>()
        .unwrap_err()
        .to_string()
        .contains("read failed"));
}
