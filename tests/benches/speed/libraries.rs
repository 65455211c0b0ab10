//! How the time to bundle grows with a library's size.

use crate::tool::{measure_wall_times, BenchWorkspace};
use anyhow::Result;
use std::fs;
use std::path::Path;

pub fn run_benchmark(temp_directory: &Path) -> Result<()> {
    let own = BenchWorkspace::from_init(temp_directory, "libraries")?;
    // Real code, many times over.
    let writer = fs::read_to_string(crate::get_repository_root().join("shared_io/src/writer.rs"))?
        .replace("#[snippet(\"writer\")]", "")
        .replace("use cargo_snippet::snippet;", "");
    let modules = |count: usize| {
        (0..count).map(|number| format!("pub mod m{number} {{\n{writer}}}\n")).collect::<String>()
    };
    let macros = |count: usize| {
        (0..count)
            .map(|number| format!("#[macro_export] macro_rules! m{number} {{ () => {{ 1 }} }}\n"))
            .collect::<String>()
    };
    let kinds = [
        (
            "code",
            "100 KB of code, to 1 MB",
            [100_000, 1_000_000].map(|bytes| modules(bytes / writer.len())),
            "large::m7::Writer::stdout().line(1);",
        ),
        (
            "macros",
            "500 exported macros, to 5,000",
            [500, 5000].map(macros),
            r#"println!("{}", large::m7!());"#,
        ),
    ];
    println!("| library | `--no-verify` ms | ten times the size | checked ms | ten times the size |\n{}|", "| --- ".repeat(5));
    for (name, title, sources, body) in kinds {
        let contests = [format!("{name}1"), format!("{name}10")];
        for (contest, source) in contests.iter().zip(sources) {
            own.create_problem(contest, body, ["", "1"])?;
            let directory = own.0.join(format!("{contest}_library"));
            fs::create_dir_all(directory.join("src"))?;
            fs::write(directory.join("Cargo.toml"), "[package]\nname = 'large'\nedition = '2021'")?;
            fs::write(directory.join("src/lib.rs"), source)?;
            let manifest = own.0.join("contests").join(contest).join("a/Cargo.toml");
            let dependency = format!("[dependencies]\nlarge.path = '../../../{contest}_library'\n");
            fs::write(&manifest, fs::read_to_string(&manifest)? + &dependency)?;
        }
        print!("| {title} |");
        for option in ["--no-verify", "--skip-samples"] {
            let bundle = |index: usize| own.run_judge(&["bundle", &contests[index], option]);
            let [small, large] = measure_wall_times([&|| bundle(0), &|| bundle(1)], 5)?;
            print!(" {small:.0} | {:.1} x |", large / small);
        }
        println!();
    }
    Ok(())
}
