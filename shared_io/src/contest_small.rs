//! `input!`, buffered `print!` and `println!`, and a large stack, in short, safe code. `contest` is
//! faster, at three times the size.
//!
//! Declare it under the name that the macros use: `#[path = "contest_small.rs"] mod contest;`.

use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::sync::{atomic::AtomicBool, atomic::Ordering::Relaxed, Mutex, OnceLock};
use std::{cell::RefCell, fmt, fs, iter, panic, process, str::FromStr, thread};

// `judge` enables these flags if no other code prints, reads stdin or exits.
const BUFFERS_OUTPUT: bool = option_env!("JUDGE_BUFFERS_OUTPUT").is_some();
const READS_AHEAD: bool = option_env!("JUDGE_READS_AHEAD").is_some();

macro_rules! print {
    ($($all:tt)*) => { $crate::contest::print_buffered(format_args!($($all)*), "") };
}

macro_rules! println {
    () => { println!("") };
    ($($all:tt)*) => { $crate::contest::print_buffered(format_args!($($all)*), "\n") };
}

/// Runs `solve` on a large stack, and flushes its output even after a panic.
pub fn run_solve(solve: fn()) -> process::ExitCode {
    let task = move || {
        let result = SCRATCH.with(|_| panic::catch_unwind(solve));
        flush();
        result.map_or(101, |()| 0).into()
    };
    // A judge with an unlimited stack may forbid threads, or count a thread's entire stack.
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    if limits.contains("stack size            unlimited") {
        return task();
    }
    let spawn = |size| thread::Builder::new().stack_size(size).spawn(task);
    let thread = spawn(1 << 30).or_else(|_| spawn(64 << 20));
    thread.map_or_else(|_| task(), |thread| thread.join().unwrap())
}

/// Like `process::exit`, but flushes the output on Windows too.
pub fn exit(status: i32) -> ! {
    flush();
    process::exit(status)
}

fn exit_with_error(cause: impl fmt::Display) -> ! {
    flush();
    eprintln!("error: {cause}");
    process::exit(1)
}

// Output. Each thread formats into `SCRATCH`, then appends that to `OUTPUT`. Formatting holds no
// lock, because a `Display` impl may print too.

static OUTPUT: Mutex<String> = Mutex::new(String::new());
/// While this is false, stdout is not locked, since another thread may hold its lock.
static HAS_PRINTED: AtomicBool = AtomicBool::new(false);
thread_local!(static SCRATCH: Scratch = const { Scratch(RefCell::new(String::new())) });

struct Scratch(RefCell<String>);

impl fmt::Write for &Scratch {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.borrow_mut().write_str(text)
    }
}

/// On Linux, `process::exit` drops the calling thread's locals.
impl Drop for Scratch {
    fn drop(&mut self) {
        flush();
    }
}

#[inline(always)]
pub fn print_buffered(text: fmt::Arguments, end: &str) {
    static IS_TERMINAL: OnceLock<bool> = OnceLock::new();
    if !BUFFERS_OUTPUT {
        std::print!("{text}{end}");
        HAS_PRINTED.store(true, Relaxed);
        // Other code that reads stdin would not flush a prompt without a newline.
        if !READS_AHEAD {
            flush();
        }
        return;
    }
    let is_full = SCRATCH.try_with(|mut scratch| {
        fmt::write(&mut scratch, text).unwrap();
        let mut output = OUTPUT.lock().unwrap();
        let mut scratch = scratch.0.borrow_mut();
        output.extend([&scratch, end]);
        scratch.clear();
        HAS_PRINTED.store(true, Relaxed);
        output.len() > 1 << 16
    });
    if is_full.unwrap() || *IS_TERMINAL.get_or_init(|| io::stdout().is_terminal()) {
        flush();
    }
}

fn flush() {
    if HAS_PRINTED.load(Relaxed) {
        let mut stdout = io::stdout().lock();
        let mut output = OUTPUT.lock().unwrap();
        let result = stdout.write_all(output.as_ref()).and(stdout.flush());
        output.clear();
        // Cleared only now, or the program could exit while another thread is still writing.
        HAS_PRINTED.store(false, Relaxed);
        drop(output);
        result.unwrap_or_else(|e| exit_with_error(e));
    }
}

// Input.

pub struct StdinText {
    stdin: BufReader<io::Stdin>,
    /// A chunk of the input that ends in whitespace, so that no token is split.
    text: String,
    next: usize,
    line: usize,
}

#[inline(always)]
pub fn with_stdin<T>(read: impl FnOnce(&mut StdinText) -> T) -> T {
    // Thread-local: a lock would cost as much as a read.
    thread_local!(static INPUT: RefCell<StdinText> = {
        let size = if READS_AHEAD { 1 << 16 } else { 1 };
        let stdin = BufReader::with_capacity(size, io::stdin());
        RefCell::new(StdinText { stdin, text: String::new(), next: 0, line: 1 })
    });
    // Unlike `with`, this is inlined.
    INPUT.try_with(|input| read(&mut input.borrow_mut())).unwrap()
}

/// Reads up to a token boundary. Flushes the output first, because the read may block.
fn read_chunk(stdin: &mut impl BufRead) -> String {
    flush();
    let is_space = |byte: &u8| b" \n\t".contains(byte);
    let mut chunk = Vec::new();
    while !chunk.last().is_some_and(is_space) {
        let bytes = stdin.fill_buf().unwrap_or_else(|e| exit_with_error(e));
        let Some(last) = bytes.len().checked_sub(1) else { break };
        let last = bytes.iter().rposition(is_space).unwrap_or(last);
        chunk.extend(&bytes[..=last]);
        stdin.consume(last + 1);
    }
    String::from_utf8(chunk).unwrap_or_else(|_| exit_with_error("the input is not UTF-8"))
}

impl StdinText {
    fn next_if(&mut self, accept: impl Fn(char) -> bool) -> Option<char> {
        if self.next == self.text.len() {
            (self.text, self.next) = (read_chunk(&mut self.stdin), 0);
        }
        let rest = &self.text[self.next..];
        let next = rest.chars().next().filter(|&next| accept(next))?;
        self.line += usize::from(matches!(next, '\n' | '\r') && !rest.starts_with("\r\n"));
        self.next += next.len_utf8();
        Some(next)
    }

    /// Parses the next token. `name` describes it in errors.
    fn parse_token<T: FromStr>(&mut self, name: &str) -> T {
        while self.next_if(is_blank).is_some() {}
        let word = self.text[self.next..].split(is_blank).next().unwrap();
        self.next += word.len();
        let found = match word.parse() {
            _ if word.is_empty() => "the end of the input".into(),
            Ok(value) => return value,
            Err(_) => format!("\"{word:.48}\""),
        };
        exit_with_error(format!("line {}: expected {name}, found {found}", self.line))
    }

    /// Returns the next token, scanning eight bytes at a time while they are printable ASCII.
    #[inline]
    fn read_token(&mut self, name: &str) -> &str {
        while self.next_if(is_blank).is_some() {}
        let rest = &self.text[self.next..];
        let mut length = 0;
        for octet in rest.as_bytes().chunks_exact(8) {
            let bytes = u64::from_le_bytes(octet.try_into().unwrap());
            let stop_bits = (bytes | bytes.wrapping_sub(BYTE_ONES * 0x21)) & (BYTE_ONES * 0x80);
            if stop_bits != 0 {
                length += stop_bits.trailing_zeros() as usize / 8;
                break;
            }
            length += 8;
        }
        length += rest[length..].split(is_blank).next().unwrap().len();
        if length == 0 {
            self.reject_token(name, "the end of the input");
        }
        self.next += length;
        &rest[..length]
    }

    fn reject_token(&self, name: &str, found: &str) -> ! {
        exit_with_error(format!("line {}: expected {name}, found {found}", self.line))
    }
}

const BYTE_ONES: u64 = u64::MAX / 255;
const POWERS_OF_TEN: [i64; 9] = [1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000];

/// Appends the digits at index `at` to `magnitude`. Returns the value and the end index.
#[inline(always)]
fn parse_digits(text: &[u8], at: usize, mut magnitude: i64) -> Option<(i64, usize)> {
    // Converts up to eight digits per iteration, one per byte of a `u64`.
    for at in [at, at + 8, at + 16] {
        let digits =
            u64::from_le_bytes(text.get(at..at + 8)?.try_into().ok()?) ^ (BYTE_ONES * 0x30);
        let non_digits = (digits | digits.wrapping_add(BYTE_ONES * 6)) & (BYTE_ONES * 0xf0);
        let count = non_digits.trailing_zeros() as usize / 8;
        // Shifts out the non-digits, then combines adjacent groups of digits.
        let ones = digits.checked_shl(64 - 8 * count as u32).unwrap_or(0);
        let pairs = (ones * 10 + (ones >> 8)) & 0xff_00ff_00ff_00ff;
        let quads = (pairs * 100 + (pairs >> 16)) & 0xffff_0000_ffff;
        let octet = (quads & 0xffff) * 10000 + (quads >> 32);
        magnitude = magnitude.checked_mul(POWERS_OF_TEN[count])?.checked_add(octet as i64)?;
        if count < 8 {
            return Some((magnitude, at + count));
        }
    }
    None
}

/// Fast path for one separator and an integer that fits `T`. `None` consumes nothing.
#[inline(always)]
fn try_read_integer<T: TryFrom<i64>>(input: &mut StdinText) -> Option<T> {
    let text = &input.text.as_bytes()[input.next..];
    let separator = *text.first().filter(|separator| b" \n".contains(separator))?;
    let negative = T::try_from(-1).is_ok() && *text.get(1)? == b'-';
    let (magnitude, end) = parse_digits(text, 1 + usize::from(negative), 0)?;
    (text[end - 1] >= b'0' && text[end].is_ascii_whitespace()).then_some(())?;
    let value = T::try_from(if negative { -magnitude } else { magnitude }).ok()?;
    input.line += usize::from(separator == b'\n');
    input.next += end;
    Some(value)
}

/// Like `try_read_integer`, for a decimal of up to about 15 digits.
#[inline(always)]
fn try_read_float(input: &mut StdinText) -> Option<f64> {
    let text = &input.text.as_bytes()[input.next..];
    let separator = *text.first().filter(|separator| b" \n".contains(separator))?;
    let negative = *text.get(1)? == b'-';
    let (integer_part, point) = parse_digits(text, 1 + usize::from(negative), 0)?;
    let fraction = point + usize::from(text[point] == b'.');
    let (magnitude, end) = parse_digits(text, fraction, integer_part)?;
    (text[end - 1] >= b'0' && text[end].is_ascii_whitespace() && magnitude < 1 << 53)
        .then_some(())?;
    // Both are exact, so their quotient is rounded once, as by `str::parse`.
    let value = magnitude as f64 / 10_i64.checked_pow((end - fraction).try_into().ok()?)? as f64;
    input.line += usize::from(separator == b'\n');
    input.next += end;
    Some(f64::from_bits(value.to_bits() | u64::from(negative) << 63))
}

/// Matches whitespace, a byte-order mark and Ctrl-Z.
fn is_blank(next: char) -> bool {
    next.is_whitespace() || matches!(next, '\u{feff}' | '\x1a')
}

/// Returns whether only whitespace remains. Blocks until the next token or the end of the input.
pub fn is_stdin_empty() -> bool {
    with_stdin(|input| {
        while input.next_if(is_blank).is_some() {}
        input.text.is_empty()
    })
}

// The forms of `input!`. `name` is the form's source text.

/// A form without an inherent `read` falls back to `ParsedForm`.
pub struct InputForm<T>(T);

pub trait ParsedForm<T: FromStr> {
    fn read(input: &mut StdinText, name: &str) -> T {
        input.parse_token(name)
    }
}

impl<T: FromStr> ParsedForm<T> for InputForm<T> {}

macro_rules! impl_integer_forms {
    ($($int:ty)*) => {$(impl InputForm<$int> {
        #[inline(always)]
        pub fn read(input: &mut StdinText, name: &str) -> $int {
            try_read_integer(input).unwrap_or_else(|| input.parse_token(name))
        }
    })*};
}
impl_integer_forms!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[cfg_attr(any(), kept_for(f64))]
impl InputForm<f64> {
    #[inline(always)]
    pub fn read(input: &mut StdinText, name: &str) -> f64 {
        try_read_float(input).unwrap_or_else(|| input.parse_token(name))
    }
}

#[cfg_attr(any(), kept_for(String))]
impl InputForm<String> {
    pub fn read(input: &mut StdinText, name: &str) -> String {
        input.read_token(name).to_owned()
    }
}

/// Reads one non-whitespace character, so `#.#` is three values.
#[cfg_attr(any(), kept_for(char))]
impl InputForm<char> {
    pub fn read(input: &mut StdinText, name: &str) -> char {
        while input.next_if(is_blank).is_some() {}
        let next = input.next_if(|_| true);
        next.unwrap_or_else(|| input.reject_token(name, "the end of the input"))
    }
}

/// Reads a 1-based index as a 0-based `usize`.
pub enum Usize1 {}

impl InputForm<Usize1> {
    #[inline(always)]
    pub fn read(input: &mut StdinText, name: &str) -> usize {
        let value = InputForm::<usize>::read(input, name).checked_sub(1);
        value.unwrap_or_else(|| input.reject_token("a Usize1 from 1 up", "\"0\""))
    }
}

/// Reads an `isize` and subtracts 1.
pub enum Isize1 {}

impl InputForm<Isize1> {
    pub fn read(input: &mut StdinText, name: &str) -> isize {
        let value = InputForm::<isize>::read(input, name).checked_sub(1);
        value.unwrap_or_else(|| input.reject_token(name, "isize::MIN"))
    }
}

/// Reads a token as a `Vec<char>`.
pub enum Chars {}

impl InputForm<Chars> {
    pub fn read(input: &mut StdinText, name: &str) -> Vec<char> {
        match input.read_token(name) {
            word if word.is_ascii() => word.bytes().map(char::from).collect(),
            word => word.chars().collect(),
        }
    }
}

/// Reads a token as a `Vec<u8>`.
pub enum Bytes {}

impl InputForm<Bytes> {
    pub fn read(input: &mut StdinText, name: &str) -> Vec<u8> {
        input.read_token(name).into()
    }
}

/// Reads the rest of the current line or, if that is blank, the next line.
pub enum Line {}

impl InputForm<Line> {
    pub fn read(input: &mut StdinText, name: &str) -> String {
        let is_in_line = |next| !matches!(next, '\n' | '\r' | '\x1a');
        // The input starts as if a line had just ended.
        if !input.text.is_empty() {
            while input.next_if(|next| is_blank(next) && is_in_line(next)).is_some() {}
            input.next_if(|next| next == '\r');
            input.next_if(|next| next == '\n');
        }
        while input.next_if(|next| matches!(next, '\u{feff}' | '\x1a')).is_some() {}
        if input.text.is_empty() {
            input.reject_token(name, "the end of the input");
        }
        iter::from_fn(|| input.next_if(is_in_line)).collect()
    }
}

impl<T> InputForm<T> {
    pub fn read_many<V>(count: impl TryInto<usize>, read: impl Fn(&mut StdinText) -> V) -> Vec<V> {
        read_each(count, read)
    }
}

pub fn read_each<T>(count: impl TryInto<usize>, read: impl Fn(&mut StdinText) -> T) -> Vec<T> {
    with_stdin(|input| read_array(count, input.line, || read(input)))
}

/// Reads `count` values, calling a `read` that borrows the reader itself.
pub fn read_rows<T>(count: impl TryInto<usize>, read: impl FnMut() -> T) -> Vec<T> {
    read_array(count, with_stdin(|input| input.line), read)
}

/// Collects `count` results of `read`. `count` may have any integer type; `line` is for errors.
#[inline(always)]
fn read_array<T>(count: impl TryInto<usize>, line: usize, read: impl FnMut() -> T) -> Vec<T> {
    let Ok(count) = count.try_into() else {
        exit_with_error(format!("line {line}: an array's length is negative or too large"))
    };
    let mut values = Vec::new();
    if values.try_reserve_exact(count).is_err() {
        exit_with_error(format!("line {line}: cannot allocate an array of {count} elements"));
    }
    values.extend(iter::repeat_with(read).take(count));
    values
}

include!("contest/macros.rs");
