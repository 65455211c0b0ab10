//! The operations of a program that affect whether its I/O can be buffered.

/// The category of an [`Operation`].
#[derive(Clone, Copy, PartialEq)]
pub enum OperationKind {
    /// The contest snippet's `print!` or `println!`.
    SnippetPrint,
    /// The contest snippet's `input!`, or another of its readers.
    SnippetInput,
    /// `Writer::stdout` of the writer snippet.
    SnippetWriter,
    /// A call of any function named `exit`, such as the contest snippet's.
    AnyExit,
    OtherOutput,
    OtherInput,
    /// Reads stdin to its end, and so cannot be part of an interaction.
    ReadToEnd,
    /// A C function, a raw file descriptor or a child process, which may both read and write.
    RawAccess,
    ThreadSpawn,
    ProcessExit,
}

impl OperationKind {
    /// Returns a verb phrase for this operation, to follow a source location in a message.
    pub fn describe_effect(self) -> &'static str {
        match self {
            Self::SnippetPrint | Self::SnippetWriter | Self::OtherOutput => "also writes to stdout",
            Self::SnippetInput | Self::OtherInput | Self::ReadToEnd => "also reads stdin",
            Self::RawAccess => "may access stdin or stdout directly",
            Self::ThreadSpawn => "spawns a thread",
            Self::AnyExit => "calls `exit`",
            Self::ProcessExit => "calls `process::exit` instead of `contest::exit`",
        }
    }
}

/// One occurrence of an operation in live code.
#[derive(Clone, Copy)]
pub struct Operation {
    pub kind: OperationKind,
    /// The index of the token that identifies it.
    pub token_index: usize,
}
