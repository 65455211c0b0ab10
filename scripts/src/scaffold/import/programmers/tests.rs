//! Tests of the table layouts that Programmers pages use.

use super::*;

const WORD: &str = "fn solution(word: String) -> i64";
const COST: &str = "fn solution(cost: i64, all: Vec<i64>) -> i64";
const TEXT: &str = "fn solution(s: String) -> String";

/// Parses `table`, and returns each example as `INPUT=ANSWER`, or else the error message.
fn summarize_table(signature: &str, table: &str) -> String {
    match parse_table(table, &Signature::parse(signature).unwrap()) {
        Ok(examples) => examples
            .iter()
            .map(|example| {
                format!("{}={}", example.input.trim_end(), example.answer.trim_end_matches('\n'))
            })
            .collect::<Vec<_>>()
            .join(" | "),
        Err(error) => format!("{error:#}"),
    }
}

#[test]
fn layouts_parse_with_tabs_or_expanded_tabs() {
    for (signature, table, expected) in [
        (COST, "cost\tall\tresult\n12,000\t[100,200]\t-1,234,567", "12000, [100, 200]=-1234567"),
        (COST, "cost\tall\tresult\n1\t[1,\n 2]\t3\n4\t[]\t5", "1, [1, 2]=3 | 4, []=5"),
        (
            WORD,
            "word\tresult\nFRANCE\t1\nit's True\t2\n007\t3",
            r#""FRANCE"=1 | "it's True"=2 | "007"=3"#,
        ),
        (WORD, "no\tword\tresult\n1\t\"ab\"\t2", r#""ab"=2"#),
        (WORD, "경우\t단어\t결과\n예1\t\"ab\"\t2", r#""ab"=2"#),
        (WORD, "word\tanswer\t설명\n\"ab\"\t2\t두 글자\n\"\"\t0\t", r#""ab"=2 | ""=0"#),
        (WORD, "입출력 예\n단어(word)\t길이\n\"ab\"\t2\n입출력 예 설명\n말", r#""ab"=2"#),
        (WORD, "찾을 단어\t길이\t비고\n\"ab\"\t2\t없음", r#""ab"=2"#),
        (COST, "목록(all)\t비용(cost)\t합\n[1]\t2\t3", "2, [1]=3"),
        (COST, "매개변수\t값\t값\nall\t[1]\t[]\ncost\t2\t4\n출력\t3\t5", "2, [1]=3 | 4, []=5"),
        (WORD, "word\t\"ab\"\nreturn\t2", r#""ab"=2"#),
        (TEXT, "s\treturn\n\"a\u{a0} b\"\t\"\u{a0}\"", r#""a  b"= "#),
        (TEXT, "s\t판정\n---\t---\na,\t정답\ns\t판정\nb\t오답", r#""a,"=정답 | "b"=오답"#),
        (TEXT, "매개변수\t값\t설명\ns\tanswer\t단어\n출력\tx\t뒤집은 것", r#""answer"=x"#),
        ("fn solution(top_k: u8, max_n: u8) -> u8", "maxN\ttopK\tresult\n1\t2\t3", "2, 1=3"),
        (TEXT, "문장\t뒤집은 문장\n\"가나\"\t\"나가\"", r#""가나"=나가"#),
        (
            "fn solution(names: &[&str]) -> Vec<String>",
            "names\tresult\n[leo, kiki]\t[a b]",
            r#"["leo", "kiki"]=["a b"]"#,
        ),
    ] {
        assert_eq!(summarize_table(signature, table), expected);
        assert_eq!(
            summarize_table(signature, &table.replace('\t', "    ")),
            expected,
            "with spaces"
        );
    }
}

#[test]
fn commas_separate_cells_if_the_header_has_them() {
    assert_eq!(summarize_table(COST, "cost, all, result\n1,[2,3],4"), "1, [2, 3]=4");
}

#[test]
fn single_spaces_separate_cells_outside_quotes() {
    assert_eq!(summarize_table(WORD, "word result\n\"a b\" 1,000"), r#""a b"=1000"#);
}

#[test]
fn ambiguous_or_invalid_table_is_rejected_with_its_cause() {
    for (signature, table, cause) in [
        (
            COST,
            "cost\tall\tresult\n1\t[1,500, 2,500]\t3",
            "line 2: all: [1,500, 2,500] is ambiguous",
        ),
        (COST, "cost\tall\tresult\n1\t[1,000]\t3", "line 2: all: expected i64, found 000"),
        (COST, "cost\tall\tresult\n1,23\t[]\t3", "line 2: cost: expected i64"),
        (WORD, "word\tresult\n\"a\nb\"\t2", "line 2: word: a string is wrapped"),
        (WORD, "word\tother\tresult\na\tb\t2", "the table has (word, other)"),
        (WORD, "other\tword\tresult\na\tb\t2", "the table has (other, word)"),
        (WORD, "단어\t길이\t개수\na\t1\t2", "the table has (단어, 길이)"),
        (TEXT, "s\tresult\nlong wrapped\ntext\tabc", "line 2: it is ambiguous"),
        (WORD, "word result 설명\nroom 12 7 두 글자", "line 2: it is ambiguous"),
        (TEXT, "s\t\"a\"\nresult\t\"b\"\ns\t\"c\"\nresult\t\"d\"", "line 3: a second table"),
        (
            "fn solution(a: i64, b: i64) -> i64",
            "a  b  result\n12,500  5",
            "expected 3 values, found 2",
        ),
        (COST, "cost\tall\tresult\n1\t[1,500,\n2,500]\t3", "is ambiguous"),
        (TEXT, "가나\t나가\n다라\t라다", "could be the header or an example"),
        (COST, "cost\tall\tresult\n12,500\t5", "line 2: expected 3 values, found 2"),
        (COST, "cost\t1\t2\nall\t[]\nresult\t1\t2", "line 2: expected 2 values, as in line 1"),
    ] {
        let message = summarize_table(signature, table);
        assert!(message.contains(cause), "{table:?}: {message}");
    }
}
