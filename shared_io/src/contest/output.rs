//! `print!` and `println!`, which share one global writer. The output of one call is never
//! interleaved with another thread's.

use super::writer::{exit_on_error, Writer};
use super::{BUFFERS_OUTPUT, READS_AHEAD};
use std::io::{self, IsTerminal, Write as _};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::{any::TypeId, cell::RefCell, fmt, marker::PhantomData};

// Exported under other names, so that `use shared_io::*` does not conflict with the standard
// macros.
#[doc(hidden)]
#[macro_export]
macro_rules! buffered_print {
    ($($arguments:tt)*) => { $crate::contest::expansion::print_arguments(format_args!($($arguments)*), "") };
}

#[doc(hidden)]
#[macro_export]
macro_rules! buffered_println {
    () => { $crate::buffered_println!("") };
    ("{}", $value:expr $(,)?) => { $crate::contest::expansion::print_line(&$value) };
    ($($arguments:tt)*) => { $crate::contest::expansion::print_arguments(format_args!($($arguments)*), "\n") };
}

#[allow(unused_macros)]
macro_rules! print {
    ($($arguments:tt)*) => { $crate::buffered_print!($($arguments)*) };
}

#[allow(unused_macros)]
macro_rules! println {
    ($($arguments:tt)*) => { $crate::buffered_println!($($arguments)*) };
}

/// The writer behind a reentrant spin lock, which costs one atomic exchange where a `Mutex` costs
/// two.
struct Output {
    /// The address of a thread-local variable of the owning thread, or 0 if unlocked.
    owner: AtomicUsize,
    /// The writer, and whether stdout is a terminal. Terminal output is flushed after each call.
    writer: RefCell<Option<(Writer<io::Stdout>, bool)>>,
}

// SAFETY: `writer` is accessed only under an `OutputGuard`, which only the `owner` thread has.
unsafe impl Sync for Output {}

static OUTPUT: Output = Output { owner: AtomicUsize::new(0), writer: RefCell::new(None) };

/// Holds the lock on `OUTPUT`. The field is the previous `owner`, which is restored on drop.
struct OutputGuard(usize);

/// Locks `OUTPUT`, spinning while another thread owns it.
#[inline]
fn lock_output() -> OutputGuard {
    thread_local!(static THREAD_MARKER: u8 = const { 0 });
    let thread = THREAD_MARKER.with(|marker| marker as *const _ as usize);
    loop {
        match OUTPUT.owner.compare_exchange(0, thread, Ordering::Acquire, Ordering::Relaxed) {
            Err(other) if other != thread => std::thread::yield_now(),
            Ok(previous_owner) | Err(previous_owner) => return OutputGuard(previous_owner),
        }
    }
}

impl Drop for OutputGuard {
    #[inline]
    fn drop(&mut self) {
        OUTPUT.owner.store(self.0, Ordering::Release);
    }
}

impl OutputGuard {
    /// Calls `write` with the writer. The borrow covers one fragment, because a `Display`
    /// implementation may print too. `is_last` marks the final fragment of a macro call.
    #[inline(always)]
    fn with_writer(&self, is_last: bool, write: impl FnOnce(&mut Writer<io::Stdout>)) {
        let create_writer = || (Writer::new(io::stdout()), io::stdout().is_terminal());
        let mut output = OUTPUT.writer.borrow_mut();
        let (writer, is_terminal) = output.get_or_insert_with(create_writer);
        write(writer);
        if is_last && *is_terminal {
            writer.flush();
        }
    }
}

impl fmt::Write for OutputGuard {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // Most separators are one byte, which does not justify a call to `memcpy`.
        self.with_writer(false, |writer| match text.as_bytes() {
            &[byte] => writer.bytes(&[byte]),
            bytes => writer.bytes(bytes),
        });
        Ok(())
    }
}

/// Prints `arguments`, followed by `end`.
#[inline]
pub fn print_arguments(arguments: fmt::Arguments, end: &str) {
    if !BUFFERS_OUTPUT {
        return print_unbuffered(arguments, end);
    }
    let mut guard = lock_output();
    fmt::write(&mut guard, arguments).expect("a `Display` implementation returned an error");
    guard.with_writer(true, |writer| writer.bytes(end.as_bytes()));
}

/// Whether std's line buffer may hold an incomplete line from [`print_unbuffered`].
static NEEDS_FLUSH: AtomicBool = AtomicBool::new(false);

/// Prints `arguments` and `end` directly to std's stdout.
fn print_unbuffered(arguments: fmt::Arguments, end: &str) {
    exit_on_error(write!(io::stdout(), "{arguments}{end}"));
    NEEDS_FLUSH.store(true, Ordering::Relaxed);
    // Other code that reads stdin would not flush a prompt without a newline.
    if !READS_AHEAD {
        flush();
    }
}

/// Prints `value` and a newline. Integers bypass `Display`, which is several times slower.
#[inline(always)]
pub fn print_line<T: fmt::Display + ?Sized>(value: &T) {
    let pointer = value as *const T;
    // SAFETY: each cast is to the type that `T` is.
    let integer = unsafe {
        match get_type_id::<T>() {
            _ if !BUFFERS_OUTPUT => return print_unbuffered(format_args!("{value}"), "\n"),
            id if id == TypeId::of::<i32>() => *pointer.cast::<i32>() as i128,
            id if id == TypeId::of::<i64>() => *pointer.cast::<i64>() as _,
            id if id == TypeId::of::<isize>() => *pointer.cast::<isize>() as _,
            id if id == TypeId::of::<u32>() => *pointer.cast::<u32>() as _,
            id if id == TypeId::of::<u64>() => *pointer.cast::<u64>() as _,
            id if id == TypeId::of::<usize>() => *pointer.cast::<usize>() as _,
            _ => return print_arguments(format_args!("{value}"), "\n"),
        }
    };
    lock_output().with_writer(true, |writer| {
        writer.write_integer(integer < 0, integer.unsigned_abs() as u64);
        writer.bytes(b"\n");
    });
}

/// `TypeId::of` without the `'static` bound. Lifetimes do not affect the result.
#[inline(always)]
fn get_type_id<T: ?Sized>() -> TypeId {
    trait ErasedType {
        fn get_id(&self) -> TypeId
        where
            Self: 'static;
    }
    impl<T: ?Sized> ErasedType for PhantomData<T> {
        fn get_id(&self) -> TypeId
        where
            Self: 'static,
        {
            TypeId::of::<T>()
        }
    }
    // SAFETY: only a lifetime changes, and `get_id` uses no value.
    let marker: &(dyn ErasedType + 'static) =
        unsafe { std::mem::transmute(&PhantomData::<T> as &dyn ErasedType) };
    marker.get_id()
}

/// Flushes all output. Locks stdout only if something was printed, since the program may hold that
/// lock.
pub fn flush() {
    if NEEDS_FLUSH.swap(false, Ordering::Relaxed) {
        exit_on_error(io::stdout().flush());
    }
    let _guard = lock_output();
    let mut output = OUTPUT.writer.borrow_mut();
    if let Some((writer, _)) = &mut *output {
        writer.flush();
    }
}

/// Flushes and ignores errors, because the program may be exiting after a failed flush.
pub extern "C" fn flush_at_exit() {
    let _guard = lock_output();
    let mut output = OUTPUT.writer.try_borrow_mut();
    if let Ok(Some((writer, _))) = output.as_deref_mut() {
        let _ = writer.try_flush();
    }
}
