//! Tests that need another compiler or tool.

use crate::support::*;
use serde_json::Value;

/// For each snippet: its name, a body for `main` that uses it, the input and the expected output.
const SNIPPET_USES: [(&str, &str, &str, &str); 5] = [
    (
        "args",
        "answer_calls(|args| args.read::<Vec<String>>()).unwrap()",
        "[\"가\\n\", \"\\\\\"]",
        "[\"가\\n\",\"\\\\\"]\n",
    ),
    (
        "entry",
        "assert!(run_deep(64, || Ok(print!(\"ran\"))) == std::process::ExitCode::SUCCESS)",
        "",
        "ran",
    ),
    (
        "scanner",
        "let mut input = Scanner::stdin(); let (_, count): (f64, usize) = input.read().unwrap();
         print!(\"{}\", input.vec::<i64>(count).unwrap().iter().sum::<i64>())",
        "0.5 400",
        "12345678901100",
    ),
    (
        "toolkit",
        "print!(\"{}\", joined(Choices::replay(vec![1, 2]).list(1..=3, |c| c.int(5..=9)), \" \"))",
        "",
        "7",
    ),
    ("writer", "Writer::stdout().line((-12, \"a\", 0.5))", "", "-12 a 0.5\n"),
];

/// Returns the input for the snippet `name`. That of the scanner is long enough for the SIMD path.
fn build_snippet_input(name: &str, input: &str) -> String {
    let numbers = " -1".repeat(200) + &" 1".repeat(100) + &" 123456789012".repeat(100);
    if name == "scanner" {
        format!("{input}{numbers}")
    } else {
        input.to_owned()
    }
}

/// Expands one line of a VS Code snippet. A backslash escapes itself, `$` and `}`.
/// An unescaped `$` would start a placeholder.
fn expand_as_vs_code(line: &str) -> String {
    let pieces = line.split("\\\\").map(|piece| {
        assert_eq!(piece.matches('$').count(), piece.matches("\\$").count(), "{line}");
        piece.replace("\\$", "$").replace("\\}", "}")
    });
    pieces.collect::<Vec<_>>().join("\\")
}

/// Expands the UltiSnips snippet `name` in Vim, and returns the resulting text.
fn expand_in_vim(workspace: &TestWorkspace, name: &str) -> String {
    workspace.write_file(
        "vimrc",
        "set nocompatible encoding=utf-8 runtimepath+=/usr/share/vim-ultisnips,vim\n",
    );
    workspace.write_file("keys", format!(":set filetype=rust\ni{name}\t\x1b:wq! expanded\n"));
    run_command(
        create_command("vim")
            .current_dir(workspace.get_path(""))
            .args(["-u", "vimrc", "-i", "NONE", "-n", "-s", "keys"]),
    )
    .assert_status(0);
    workspace.read_file("expanded")
}

#[test]
#[ignore = "needs rustc 1.70"]
fn bundles_pass_on_oldest_rustc_and_in_both_editions() {
    let workspace = TestWorkspace::from_repository();
    let old_rustc = get_installed_tool("OLD_RUSTC");
    workspace.run_judge(&["new", "p"]).assert_status(0);
    workspace.replace_text("p/src/solution.rs", SOLUTION_PLACEHOLDER, "values.iter().sum()");
    workspace.add_sample("p", "2 3 4", "7");
    workspace
        .run_judge(&["bundle", "p", "--rustc", &old_rustc, "--for", "atcoder"])
        .assert_status(2)
        .assert_contains("has no edition 2024");
    for (options, expected) in [
        (&["--for", "atcoder"][..], "edition 2024"),
        (&[], "edition 2021"),
        (&["--rustc", &old_rustc], "rustc 1.70.0"),
    ] {
        let mut command = workspace.create_judge_command(&["bundle", "--deny-warnings"]);
        let stdout = run_command(command.args(options)).assert_status(0).stdout;
        assert_eq!(stdout.matches(expected).count(), 4, "{stdout}");
    }
    // The samples are too small for the SIMD path.
    let robot = workspace.compile_with(&old_rustc, "2021", "dist/robot.rs");
    for input in generate_inputs("robot", 11) {
        assert_eq!(
            run_command(create_command(&robot).write_stdin(input.as_str())).assert_status(0).stdout,
            run_problem_tool("robot", &["reference"], &input)
        );
    }
}

#[test]
#[ignore = "needs the standard libraries for Windows and Apple silicon"]
fn bundles_type_check_for_windows_and_apple_silicon() {
    let workspace = TestWorkspace::from_repository();
    workspace.run_judge(&["new", "p"]).assert_status(0);
    workspace.run_judge(&["contest", "c", "a"]).assert_status(0);
    workspace.run_judge(&["contest", "c", "b", "--fast"]).assert_status(0);
    workspace.set_solve_body(
        "c/b/src/main.rs",
        "input! { all: [[f64]; 2], row: [i64] } println!(\"{all:?} {row:?}\"); exit(0)",
    );
    workspace.run_judge(&["bundle", "--no-verify"]).assert_status(0);
    assert_eq!(workspace.list_directory("dist").len(), 6);
    for target in ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"] {
        for file in workspace.list_directory("dist") {
            for edition in ["2021", "2024"] {
                let mut rustc = create_command(get_installed_tool("CROSS_RUSTC"));
                rustc.current_dir(workspace.get_path("")).args(["--emit=metadata", "-Dwarnings"]);
                rustc.args(["--target", target, "--edition", edition, &format!("dist/{file}")]);
                run_command(&mut rustc).assert_status(0);
            }
        }
    }
}

#[test]
#[ignore = "needs cargo-snippet, and Vim with UltiSnips"]
fn cargo_snippet_output_expands_to_working_code() {
    let workspace = TestWorkspace::from_repository();
    let export_snippets = |format| {
        run_command(
            create_command(get_installed_tool("CARGO_SNIPPET"))
                .current_dir(get_repository_root())
                .args(["snippet", "-t", format, "shared_io/src"]),
        )
        .assert_status(0)
    };
    let snippets: Value = serde_json::from_str(&export_snippets("vscode").stdout).unwrap();
    let sources = workspace.list_directory("shared_io/src");
    let names: Vec<&str> = sources
        .iter()
        .filter_map(|file| file.strip_suffix(".rs"))
        .filter(|name| !["lib", "contest", "contest_small", "named_files"].contains(name))
        .collect();
    assert_eq!(names, SNIPPET_USES.map(|(name, ..)| name));

    // This is equivalent to the `sed` command in the manual.
    let escape = |c: char| if "\\$`".contains(c) { format!("\\{c}") } else { c.to_string() };
    workspace.write_file(
        "vim/UltiSnips/rust.snippets",
        export_snippets("ultisnips").stdout.chars().map(escape).collect::<String>(),
    );
    for (name, main, input, output) in SNIPPET_USES {
        let lines = snippets[name]["body"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| expand_as_vs_code(line.as_str().unwrap()));
        for body in [lines.collect::<Vec<_>>().join("\n"), expand_in_vim(&workspace, name)] {
            let module = format!("#[allow(dead_code)] mod snippet {{\n{body}\n}}");
            let source = format!("{module}\nuse snippet::*;\nfn main() {{ {main} }}");
            workspace.write_file("main.rs", source);
            let program = workspace.compile_file("2021", "main.rs");
            assert_eq!(
                run_command(create_command(program).write_stdin(build_snippet_input(name, input)))
                    .assert_status(0)
                    .stdout,
                output
            );
        }
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn cpp_robot_solution_passes_check_and_stress() {
    let workspace = TestWorkspace::from_repository();
    let source = get_repository_root().join("tests/benches/speed/robot.cpp");
    let executable = workspace.get_path("robot_cpp");
    run_command(
        create_command("c++").args(["-O2", "-Wall", "-Werror", "-o"]).arg(&executable).arg(source),
    )
    .assert_status(0);
    let solution = format!("'{}'", executable.display());
    workspace
        .run_judge(&["check", "robot", "--solution", &solution])
        .assert_status(0)
        .assert_contains("official-as-pasted");
    workspace
        .run_judge(&["stress", "robot", "--runs", "78", "--seed", "1", "--solution", &solution])
        .assert_status(0);
}
