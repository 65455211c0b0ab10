//! What `input!` and `read_value!` parse, and how they report invalid input.

use super::program::{test_each_build, Program};

test_each_build! {
    every_input_form_is_parsed,
    integers_round_trip,
    integer_may_have_sign_and_leading_zeros,
    floats_match_str_parse,
    invalid_number_is_reported_with_its_line,
    words_are_split_at_any_whitespace,
    from_str_type_is_read_until_end_of_input,
    invalid_input_is_reported,
    end_of_input_is_reported,
    input_error_flushes_output,
    every_line_ending_is_accepted,
}

/// Asserts that `program` exits with status 1 on `input`, and that its stderr has all `fragments`.
#[track_caller]
fn assert_input_error(program: &Program, input: impl Into<Vec<u8>>, fragments: &[&str]) {
    let stderr = program.run(input).assert_status(1).stderr;
    for fragment in fragments {
        assert!(stderr.contains(fragment), "no {fragment:?} in {stderr}");
    }
}

/// Returns trailing whitespace that is long enough for the scanner to use its fast path.
fn create_padding() -> String {
    " ".repeat(200)
}

fn every_input_form_is_parsed(program: &Program) {
    let input = "forms 2 5 0 .5\n1 2\n0 2 3 4\nab 2 0 7 x 가나\n1 8,9\n a line";
    let expected = "3 5 [[1], [2]] [[], [2, 3]] [([97, 98], [-1, 6], ('x', ['가', '나']))]  a line\n[<8,9]\n\n-5\n";
    assert_eq!(program.run(input).assert_status(0).stdout, expected);
}

/// The integers have every length, and every offset from the end of a buffer.
fn integers_round_trip(program: &Program) {
    let mut random = fastrand::Rng::with_seed(1);
    let values =
        (0..40_000).map(|_| random.i64(..) >> random.u32(..64)).chain([i64::MIN, i64::MAX]);
    let text: String = values.map(|value| format!("{value}\n")).collect();
    assert!(program.run(format!("signed 40002 {text}")).assert_status(0).stdout == text);
}

fn integer_may_have_sign_and_leading_zeros(program: &Program) {
    let input = format!("signed 4 +7 007 -0 {}1{}", "0".repeat(40), create_padding());
    assert_eq!(program.run(input).assert_status(0).stdout, "7\n7\n0\n1\n");
}

fn floats_match_str_parse(program: &Program) {
    let mut random = fastrand::Rng::with_seed(1);
    let edge_cases = "-0.0 -0 .5 -.5 5. +1.5 1e3 9007199254740993 900719925474099.3";
    let mut tokens: Vec<String> = edge_cases.split(' ').map(String::from).collect();
    for _ in 0..20_000 {
        let sign = if random.bool() { "-" } else { "" };
        let [integer, fraction] = [12, 26].map(|max_digit_count| {
            let width = random.usize(1..=max_digit_count);
            format!("{:0width$}", random.u64(..) >> random.u32(..64))[..width].to_owned()
        });
        tokens.push(format!("{sign}{integer}.{fraction}"));
    }
    let expected: String =
        tokens.iter().map(|token| format!("{:?}\n", token.parse::<f64>().unwrap())).collect();
    let input = format!("floats {} {}", tokens.len(), tokens.join(" "));
    assert!(program.run(input).assert_status(0).stdout == expected);
}

fn invalid_number_is_reported_with_its_line(program: &Program) {
    for (prefix, tokens) in [
        ("signed 2 1", "- 1-2 12: 1?2 1x / 1.5 9223372036854775808 18446744073709551617 1가"),
        ("unsigned 2 1", "-1 -0 4294967296"),
        ("floats 2 1.5", ". - -. 1.2.3 1.-2 1..2 1,5 1.5x"),
    ] {
        for token in tokens.split(' ') {
            let input = format!("{prefix}\n{token}{}", create_padding());
            assert_input_error(program, input, &["line 2: ", &format!("found \"{token}\"")]);
        }
    }
}

/// Every character and separator occurs at every offset in an 8-byte word.
fn words_are_split_at_any_whitespace(program: &Program) {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut input, mut expected) = ("words 9000 ".to_owned(), String::new());
    for _ in 0..9000 {
        let alphabet = &['!', '#', 'a', '~', '\x7f', '\x01', 'é', '가'][..random.usize(4..=8)];
        let word: String =
            (0..random.usize(1..20)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
        let separator = [" ", "\n", "\r\n", "\t ", "\u{a0}", "\u{3000}"][random.usize(..6)];
        input += &format!("{word}{separator}").repeat(3);
        expected += &format!("{:?}\n", (&word, Vec::from_iter(word.chars()), word.as_bytes()));
    }
    assert!(program.run(input).assert_status(0).stdout == expected);
}

fn from_str_type_is_read_until_end_of_input(program: &Program) {
    assert_eq!(program.run("aliases 1,2 true\n\n").assert_status(0).stdout, "Point(1, 2)\n");
}

fn invalid_input_is_reported(program: &Program) {
    for (input, message) in [
        (&b"aliases\n1,2 true\n3;4"[..], "line 3: expected Alias, found \"3;4\""),
        (b"\xff\xfe1\0", "UTF-8"),
        (b"index\n1 1\n0 1", "line 3: expected a Usize1 from 1"),
        (b"empty -1", "line 1: an array's length is negative"),
        (b"empty 1000000000000000", "cannot allocate"),
    ] {
        assert_input_error(program, input, &[message]);
    }
}

fn end_of_input_is_reported(program: &Program) {
    for input in ["aliases\n1,2", "words 1\na b"] {
        assert_input_error(program, input, &["line 2: expected", "found the end of the input"]);
    }
}

fn input_error_flushes_output(program: &Program) {
    assert_eq!(program.run("index\n1 1\n0 1").assert_status(1).stdout, "before\n");
}

/// Each input also starts with a byte order mark and ends with Ctrl-Z.
fn every_line_ending_is_accepted(program: &Program) {
    let valid = format!("lines  one two \n\n three\n{}", "w".repeat(200_000));
    let invalid = format!("signed\u{a0}100001 {}\n x", "1\t2\n".repeat(50_000));
    for line_ending in ["\n", "\r\n", "\r"] {
        let encode = |text: &str| format!("\u{feff}{}\x1a", text.replace('\n', line_ending));
        let stdout = program.run(encode(&valid)).assert_status(0).stdout;
        assert_eq!(stdout, "[\"one two \", \"\", \" three\"] 200000\n");
        assert_input_error(program, encode(&invalid), &["line 50002: "]);
    }
}
