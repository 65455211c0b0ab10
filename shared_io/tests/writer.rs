use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shared_io::writer::{Shown, Writer};

fn capture_output(write: impl FnOnce(&mut Writer<&mut Vec<u8>>)) -> String {
    let mut bytes = Vec::new();
    write(&mut Writer::new(&mut bytes));
    String::from_utf8(bytes).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn integer_format_matches_display(bits: u64, shift in 0..64) {
        let values = (bits >> shift, bits as i64 >> shift, bits as i8);
        prop_assert_eq!(capture_output(|output| output.put(values)), format!("{} {} {}", values.0, values.1, values.2));
    }
}

#[test]
fn formats_integers_around_powers_of_ten() {
    let mut values: Vec<i64> =
        (0..19).flat_map(|power| [-1, 0, 1].map(|delta| 10_i64.pow(power) + delta)).collect();
    values.extend([i64::MIN, i64::MAX]);
    // Repeated to fill the buffer several times.
    let values = values.repeat(500);
    let expected: Vec<String> = values.iter().map(i64::to_string).collect();
    assert_eq!(capture_output(|output| output.join(&values, ", ")), expected.join(", ") + "\n");
}

#[test]
fn formats_min_and_max_of_each_integer_type() {
    macro_rules! check_min_and_max {
        ($($type_name:ty)*) => {$(
            assert_eq!(capture_output(|output| output.put((<$type_name>::MIN, <$type_name>::MAX))), format!("{} {}", <$type_name>::MIN, <$type_name>::MAX));
        )*};
    }
    check_min_and_max!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

#[test]
fn mixed_writes_preserve_order() {
    let long = "x".repeat(100_000);
    let text = capture_output(|output| {
        output.line((u64::MAX, i128::MIN, '가', true, 0.5));
        output.put(&long);
        writeln!(output, "{:.3}", 2.0);
        output.line((Shown(std::net::Ipv4Addr::LOCALHOST), format_args!("{:02}", 7)));
        output.join(Vec::<u8>::new(), " ");
    });
    assert_eq!(
        text,
        format!("{} {} 가 true 0.5\n{long}2.000\n127.0.0.1 07\n\n", u64::MAX, i128::MIN)
    );
}
