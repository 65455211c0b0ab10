//! The tool's latency, in a copy of the clone or in a workspace created by `init`.

use crate::measure::{compute_median, measure_cpu_times, Contender, InputMode};
use crate::programs::{capture_stdout, compile_source, create_cargo_command};
use anyhow::{ensure, Context, Result};
use std::cell::Cell;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const BARE: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>());
}"#;

/// Shortest paths, with the work spread over modules and generic code as a real solution has it.
const HEAVY: &str = r#"
    mod random {
        pub struct Random(pub u64);
        impl Random {
            pub fn sample_below(&mut self, end: usize) -> usize {
                self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
                (self.0 >> 33) as usize % end
            }
        }
    }
    input! { n: usize, rounds: usize }
    let mut random = random::Random(1);
    let graph: Vec<Vec<_>> = (0..n).map(|_| (0..8).map(|_| (random.sample_below(n), random.sample_below(999))).collect()).collect();
    let mut reached = 0;
    for _ in 0..rounds {
        let (mut far, mut heap) = (vec![usize::MAX; n], std::collections::BinaryHeap::from([(!0, 0)]));
        while let Some((key, node)) = heap.pop() {
            if !key < far[node] {
                far[node] = !key;
                heap.extend(graph[node].iter().map(|&(next, cost)| (key - cost, next)));
            }
        }
        far.sort();
        reached += (0..9 * n).filter(|_| far[random.sample_below(n)] >= far[0]).count();
    }
    println!("{}", reached / 9 / n);"#;

pub struct BenchWorkspace(pub PathBuf);

pub type Task<'a> = &'a dyn Fn() -> Result<String>;

impl BenchWorkspace {
    pub fn new(temp_directory: &Path, name: &str) -> Result<Self> {
        let workspace = Self(temp_directory.join(name));
        if !workspace.0.exists() {
            fs::create_dir(&workspace.0)?;
            let parts =
                "Cargo.toml Cargo.lock .cargo scripts shared_io tests robot maze_escape key_lock";
            capture_stdout(
                Command::new("cp")
                    .current_dir(crate::get_repository_root())
                    .arg("-R")
                    .args(parts.split(' '))
                    .arg(&workspace.0),
            )?;
        }
        Ok(workspace)
    }

    /// Creates a workspace with `init`, using the tool as `cargo install` builds it.
    pub fn from_init(temp_directory: &Path, name: &str) -> Result<Self> {
        let own = Self(temp_directory.join(name));
        if !own.0.exists() {
            capture_stdout(
                create_cargo_command()
                    .args(["build", "--release", "--package", "scripts", "--target-dir"])
                    .arg(get_install_directory()),
            )?;
            fs::create_dir(&own.0)?;
            own.run_judge(&["init"])?;
        }
        Ok(own)
    }

    pub fn create_command(&self, arguments: &[&str]) -> Command {
        let is_clone = self.0.join("scripts").exists();
        let mut command = if is_clone {
            create_cargo_command()
        } else {
            Command::new(get_install_directory().join("release/judge"))
        };
        command
            .current_dir(&self.0)
            .env_remove("CARGO_TARGET_DIR")
            .args(is_clone.then_some("judge"))
            .args(arguments);
        command
    }

    pub fn run_judge(&self, arguments: &[&str]) -> Result<String> {
        capture_stdout(&mut self.create_command(arguments))
    }

    /// Replaces the body of `solve` in a contest problem, such as `c/a`.
    pub fn write_solution(&self, problem: &str, body: &str) -> Result<()> {
        let path = self.0.join("contests").join(problem).join("src/main.rs");
        let template = fs::read_to_string(&path)?;
        let (before, rest) = template.split_once("fn solve() {").context("no `solve`")?;
        let after = rest.split_once("\n}").context("`solve` has no closing brace")?.1;
        Ok(fs::write(path, format!("{before}fn solve() {{\n{body}\n}}{after}"))?)
    }

    /// Creates the problem `CONTEST/a`, with one sample.
    pub fn create_problem(
        &self,
        contest: &str,
        body: &str,
        [input, answer]: [&str; 2],
    ) -> Result<()> {
        self.run_judge(&["contest", contest, "a"])?;
        self.write_solution(&format!("{contest}/a"), body)?;
        self.run_judge(&["add", contest, "--input", input, "--answer", answer]).map(drop)
    }

    pub fn build_bundle(&self, contest: &str) -> Result<PathBuf> {
        compile_source(
            &self.0,
            contest,
            &self.run_judge(&["bundle", contest, "--stdout", "--no-verify"])?,
        )
    }
}

fn get_install_directory() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("installed")
}

/// Returns each task's median wall-clock time in milliseconds, over interleaved rounds.
pub fn measure_wall_times<const N: usize>(tasks: [Task; N], rounds: usize) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (task, times) in tasks.iter().zip(&mut times) {
            let started = Instant::now();
            task()?;
            times.push(started.elapsed().as_secs_f64() * 1e3);
        }
    }
    Ok(times.map(compute_median))
}

/// Times `check` with nothing to rebuild. The cost per sample is the slope from few samples to
/// many.
pub fn benchmark_check(temp_directory: &Path) -> Result<()> {
    const MANY: usize = 201;
    let workspace = BenchWorkspace::new(temp_directory, "workspace")?;
    for (name, count) in [("few", 1), ("many", MANY)] {
        workspace.create_problem(name, "", ["", ""])?;
        for file in (1..count).flat_map(|index| [format!("{index}.in"), format!("{index}.out")]) {
            fs::write(workspace.0.join("contests").join(name).join("a/samples").join(file), "")?;
        }
    }
    let [few, many, bare, robot] = measure_wall_times(
        [
            &|| workspace.run_judge(&["check", "few"]),
            &|| workspace.run_judge(&["check", "many"]),
            &|| capture_stdout(&mut Command::new(workspace.0.join("target/release/many_a"))),
            &|| workspace.run_judge(&["check", "robot"]),
        ],
        21,
    )?;
    println!(
        "A sample takes {:.2} ms on top of the program's own {bare:.2} ms.",
        (many - few) / (MANY - 1) as f64 - bare
    );
    println!("`cargo judge check robot` takes {robot:.0} ms in all.");
    Ok(())
}

/// Simulates edits that change the code each time, since a compiler may skip a comment-only change.
#[derive(Default)]
struct Editor(Cell<u32>);

impl Editor {
    /// Writes `body` as the solution, with `EDIT` replaced by a new number.
    fn save_edit(&self, workspace: &BenchWorkspace, problem: &str, body: &str) -> Result<()> {
        self.0.set(self.0.get() + 1);
        workspace.write_solution(problem, &body.replace("EDIT", &self.0.get().to_string()))
    }
}

const SUM: &str = r#"input! { a: i64, b: i64 } println!("{}", (a + b).max(-EDIT));"#;

/// Returns the milliseconds from a save to `bundle`'s first output. The user does not wait for the
/// rest.
fn time_save_to_bundle(editor: &Editor, workspace: &BenchWorkspace) -> Result<f64> {
    editor.save_edit(workspace, "sum/a", SUM)?;
    let started = Instant::now();
    let mut tool = workspace
        .create_command(&["bundle", "sum"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    tool.stdout.as_mut().context("no pipe")?.read_exact(&mut [0; 5])?;
    let time = started.elapsed();
    ensure!(tool.wait()?.success(), "no bundle");
    Ok(time.as_secs_f64() * 1e3)
}

pub fn benchmark_saves(temp_directory: &Path) -> Result<()> {
    let editor = Editor::default();
    let (clone, five, thousand) = (
        BenchWorkspace::new(temp_directory, "workspace")?,
        BenchWorkspace::from_init(temp_directory, "five")?,
        BenchWorkspace::from_init(temp_directory, "thousand")?,
    );
    five.run_judge(&["contest", "more", "a-d"])?;
    for number in 0..143 {
        thousand.run_judge(&["contest", &format!("more{number}"), "a-g"])?;
    }
    for workspace in [&clone, &five, &thousand] {
        workspace.create_problem("sum", "", ["1 2", "3"])?;
    }
    let check = |workspace: &BenchWorkspace| {
        editor
            .save_edit(workspace, "sum/a", SUM)
            .and_then(|()| workspace.run_judge(&["check", "sum"]))
    };
    let [first] = measure_wall_times([&|| check(&five)], 1)?;
    let bare = || compile_source(temp_directory, "bare", BARE).map(|_| String::new());
    let [bare_time, aliased, few, many] =
        measure_wall_times([&bare, &|| check(&clone), &|| check(&five), &|| check(&thousand)], 21)?;
    println!(
        "Bare rustc takes {bare_time:.0} ms, and the first check of a problem {first:.0} ms.\n"
    );
    println!("| from a save of A+B | in a clone, over bare rustc | in one's own workspace |\n| --- | --- | --- |");
    println!("| to the verdict | {:.2} | {:.2} |", aliased / bare_time, few / bare_time);
    let to_bundle = |workspace: &BenchWorkspace| -> Result<f64> {
        let ratios = (0..15).map(|_| {
            Ok(time_save_to_bundle(&editor, workspace)? / measure_wall_times([&bare], 1)?[0])
        });
        Ok(compute_median(ratios.collect::<Result<_>>()?))
    };
    println!("| to the checked bundle | {:.2} | {:.2} |", to_bundle(&clone)?, to_bundle(&five)?);
    println!("\nWith 1,002 problems, not five, the verdict takes {:.2} times as long.", many / few);

    five.create_problem("linear", "", ["2 1 2", "3"])?;
    fs::write(five.0.join("contests/linear/a/constraints.txt"), "1 <= n <= 2e5\n1 <= a <= 1e9")?;
    let linear =
        r#"input! { n: usize, a: [i64; n] } println!("{}", a.iter().sum::<i64>().max(-EDIT));"#;
    let after_save = |command: &str| {
        editor
            .save_edit(&five, "linear/a", linear)
            .and_then(|()| five.run_judge(&[command, "linear"]))
    };
    let [check, probe] =
        measure_wall_times([&|| after_save("check"), &|| after_save("probe")], 15)?;
    println!("After a save of a linear solution with n = 200,000, a probe takes {probe:.0} ms, {:.2} times as long as a check.", probe / check);
    Ok(())
}

pub fn benchmark_contest(temp_directory: &Path) -> Result<()> {
    let small = BenchWorkspace::new(temp_directory, "workspace")?;
    small.create_problem("heavy", HEAVY, ["20000 20", "20"])?;
    let reported = |options: &[&str]| -> Result<f64> {
        let text =
            small.run_judge(&[&["check", "heavy", "--time-limit", "60"], options].concat())?;
        Ok(text.split_whitespace().nth(2).context("no time")?.parse()?)
    };
    let bundle = small.build_bundle("heavy")?.display().to_string();
    let ratios =
        (0..15).map(|_| Ok(reported(&[])? / reported(&["--solution", &format!("'{bundle}'")])?));
    println!(
        "The time that `check` reports on a heavy solution, over its bundle's: {:.2}.",
        compute_median(ratios.collect::<Result<_>>()?)
    );
    benchmark_printing(temp_directory, &small)
}

fn benchmark_printing(temp_directory: &Path, workspace: &BenchWorkspace) -> Result<()> {
    let empty_input = temp_directory.join("empty");
    fs::write(&empty_input, "")?;
    println!("\n| a million lines of | the tuned `println!`'s time over `BufWriter`'s | the small one's |\n| --- | --- | --- |");
    workspace.run_judge(&["contest", "tuned", "a", "--fast"])?;
    workspace.run_judge(&["contest", "lines", "a"])?;
    for arguments in [
        r#""{}", n * n"#,
        r#""{n}""#,
        r#""{} {}", n, n * n"#,
        r#""{}", ["Yes", "No"][n as usize % 2]"#,
    ] {
        for problem in ["tuned/a", "lines/a"] {
            workspace.write_solution(
                problem,
                &format!("for n in 0..1_000_000_u64 {{ println!({arguments}); }}"),
            )?;
        }
        let standard = format!(
            "use std::io::*; fn main() {{ let mut output = BufWriter::new(stdout().lock());
            for n in 0..1_000_000_u64 {{ writeln!(output, {arguments}).unwrap(); }} }}"
        );
        let programs = [
            compile_source(temp_directory, "standard", &standard)?,
            workspace.build_bundle("tuned")?,
            workspace.build_bundle("lines")?,
        ];
        let times = measure_cpu_times(
            &programs.map(|path| Contender::from_program(&path, false)),
            &empty_input,
            InputMode::File,
            31,
        )?;
        println!("| `{arguments}` | {:.2} | {:.2} |", times[1] / times[0], times[2] / times[0]);
    }
    Ok(())
}

pub fn benchmark_interactor(temp_directory: &Path) -> Result<()> {
    let workspace = BenchWorkspace::new(temp_directory, "workspace")?;
    workspace.create_problem(
        "talk",
        r#"for _ in 0..100_000 { println!("? 1"); read_value!(char); } println!("! 1");"#,
        ["1", ""],
    )?;
    workspace.run_judge(&["add", "talk", "--interactor"])?;
    let directory = workspace.0.join("contests/talk/a");
    let source = directory.join("tools/interact.rs");
    fs::write(&source, fs::read_to_string(&source)?.replace("= 30;", "= 100_000;"))?;
    let interactor = temp_directory.join("interactor.exe");
    capture_stdout(
        Command::new("rustc")
            .args(["-O", "--edition=2021", "-o"])
            .arg(&interactor)
            .arg(source)
            .envs([("JUDGE_BUFFERS_OUTPUT", "1"), ("JUDGE_READS_AHEAD", "1")]),
    )?;
    let bare = || {
        let ((answers, answer), (questions, ask)) = (std::io::pipe()?, std::io::pipe()?);
        let mut solution = Command::new(workspace.0.join("target/release/talk_a"))
            .stdin(answers)
            .stdout(ask)
            .spawn()?;
        let stdout_text = capture_stdout(
            Command::new(&interactor)
                .arg(directory.join("samples/sample-1.in"))
                .stdin(questions)
                .stdout(answer),
        );
        solution.wait()?;
        stdout_text
    };
    let check = || workspace.run_judge(&["check", "talk", "--time-limit", "60"]);
    check()?;
    let [bare, ours] = measure_wall_times([&bare, &check], 5)?;
    println!("100,000 exchanges take {ours:.0} ms in `check`, {:.2} times their {bare:.0} ms over two bare pipes.", ours / bare);
    Ok(())
}
