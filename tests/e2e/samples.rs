//! `add` and `import`, which store samples.

use crate::support::*;

/// Runs `judge import problem` with `table` on stdin.
fn import_table(workspace: &TestWorkspace, problem: &str, table: &str) -> CommandOutput {
    run_command(workspace.create_judge_command(&["import", problem]).write_stdin(table))
}

#[test]
fn add_reads_stdin_and_skips_names_in_use() {
    let workspace = TestWorkspace::from_repository();
    workspace.write_file("robot/samples/sample-1.out", "existing");
    let mut add = workspace.create_judge_command(&["add", "robot", "--answer", "-5"]);
    run_command(add.write_stdin("1 2\n3")).assert_status(0).assert_stdout(str![[r#"
saved as robot/samples/sample-2.in

"#]]);
    assert_eq!(workspace.read_file("robot/samples/sample-1.out"), "existing");
    assert_eq!(workspace.read_file("robot/samples/sample-2.in"), "1 2\n3\n");
    assert_eq!(workspace.read_file("robot/samples/sample-2.out"), "-5\n");
}

#[test]
fn add_never_replaces_sample_with_same_input() {
    let workspace = TestWorkspace::with_program("");
    let add = |answer| workspace.run_judge(&["add", "p", "--input", "1", "--answer", answer]);
    add("ok").assert_status(0).assert_stdout(str![[r#"
already saved as p/samples/sample-1.in

"#]]);
    add("other").assert_status(1).assert_stderr(str![[r#"
error: p/samples/sample-1.in has this input already, without this answer

"#]]);
    assert_eq!(workspace.list_directory("p/samples"), ["sample-1.in", "sample-1.out"]);
    assert_eq!(workspace.read_file("p/samples/sample-1.out"), "ok\n");
}

#[test]
fn add_without_input_is_usage_error() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["add", "robot"]).assert_status(2).assert_stderr(str![[r#"
error: stdin can give the input or the answer, not both; pass --input or --answer

"#]]);
}

#[test]
fn add_unquotes_string_answer_of_function_problem() {
    let workspace = TestWorkspace::from_repository();
    workspace.add_sample("maze_escape", "2 2 1 1 1 2 1", "\"r\"");
    assert_eq!(workspace.read_file("maze_escape/samples/sample-1.out"), "r\n");
}

#[test]
fn concurrent_adds_get_distinct_names() {
    let workspace = &TestWorkspace::from_repository();
    let file_count = workspace.list_directory("robot/samples").len();
    std::thread::scope(|scope| {
        for index in 0..16 {
            scope.spawn(move || workspace.add_sample("robot", &index.to_string(), "0"));
        }
    });
    assert_eq!(workspace.list_directory("robot/samples").len(), file_count + 32);
}

#[test]
fn import_skips_duplicates_that_differ_in_whitespace() {
    let workspace = TestWorkspace::from_repository();
    let table = "n\tm\tx\ty\tr\tc\tk\tresult\n\
        3\t4\t2\t3\t3\t1\t5\t\"dllrl\"\n\
        3\t4\t2\t3\t3\t1\t7\t\"dllrlrl\"\n";
    let file_count = workspace.list_directory("maze_escape/samples").len();
    for _ in 0..2 {
        import_table(&workspace, "maze_escape", table).assert_status(0);
        assert_eq!(workspace.list_directory("maze_escape/samples").len(), file_count + 2);
    }
    workspace.run_judge(&["check", "maze_escape"]).assert_status(0).assert_contains("official-4");
}

#[test]
fn import_normalizes_separators_quotes_and_line_endings() {
    let workspace = TestWorkspace::from_repository();
    let signature = "fn solution(s: Vec<String>, b: bool) -> Vec<f64>";
    workspace.run_judge(&["new", "p", "--signature", signature]).assert_status(0);
    for table in [
        "s\tb\treturn\n[\"가, [나]\", \"a  'T'\"]\ttrue\t[1, 0.5]",
        "\u{feff}입출력 예\r\n\r\ns    b    result\r\n[\"가, [나]\",\u{a0}\"a  'T'\"]    True    [1.0,0.50]\r\n\x1a",
        "b\ts\tresult\rtrue\t['가, [나]', “a  'T'”]\t[1, 5e-1]\r입출력 예 설명\r말",
    ] {
        workspace.write_file("table.txt", table);
        workspace.run_judge(&["import", "p", "table.txt"]).assert_status(0);
        assert_eq!(workspace.list_directory("p/samples"), ["official-1.in", "official-1.out"]);
    }
    let mut import = workspace.create_judge_command(&["import", "../table.txt"]);
    run_command(import.current_dir(workspace.get_path("p"))).assert_status(0);
    let expected_input = "[\"가, [나]\", \"a  'T'\"], true\n";
    assert_eq!(workspace.read_file("p/samples/official-1.in"), expected_input);
    assert_eq!(workspace.read_file("p/samples/official-1.out"), "[1.0,0.5]\n");
}

#[test]
fn invalid_table_adds_no_sample() {
    let workspace = TestWorkspace::from_repository();
    let samples = workspace.list_directory("key_lock/samples");
    let valid_rows = "key\tlock\tresult\n[[1]]\t[[0]]\ttrue\n";
    let tables = [
        String::new(),
        "key\tresult\n".to_owned(),
        format!("{valid_rows}[[1]]\ttrue"),
        format!("{valid_rows}[[1]]\t[[3000000000]]\ttrue"),
        format!("{valid_rows}[[1]\t[[1]]\ttrue"),
    ];
    let errors =
        tables.map(|table| import_table(&workspace, "key_lock", &table).assert_status(2).stderr);
    assert_snapshot(
        &errors.concat(),
        str![[r#"
error: stdin: no header row: copy the entire table, from the row of parameter names that ends in `result` or `return`
error: stdin: line 1: the table has (key), but `solution` takes (key, lock)
error: stdin: line 3: expected 3 values, found 2
error: stdin: line 3: lock: expected i32, found 3000000000
error: stdin: line 3: key: expected a JSON-like value, found [[1]

"#]],
    );
    assert_eq!(workspace.list_directory("key_lock/samples"), samples);
}
