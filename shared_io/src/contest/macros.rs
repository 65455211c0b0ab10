// The syntax of `input!`. `contest` and `contest_small` each define the items that it expands to.

/// Declares variables and reads them, as in `input! { n: usize, mut edges: [(Usize1, i64); n] }`.
#[macro_export]
macro_rules! input {
    ($(,)?) => {};
    (mut $name:ident: $($rest:tt)*) => { $crate::input! { @{mut $name} $($rest)* } };
    ($pattern:tt: $($rest:tt)*) => { $crate::input! { @{$pattern} $($rest)* } };
    (@{$($pattern:tt)*} $form:tt $(, $($rest:tt)*)?) => {
        let $($pattern)* = $crate::read_value!($form);
        $crate::input! { $($($rest)*)? }
    };
    (@$pattern:tt $form:ty $(, $($rest:tt)*)?) => {
        $crate::input! { @$pattern $form, $($($rest)*)? }
    };
}

/// proconio's name for an `input!` that does not read to the end first. An alias of `input!` here.
#[macro_export]
macro_rules! input_interactive {
    ($($all:tt)*) => { $crate::input! { $($all)* } };
}

/// Reads one value of any form that `input!` accepts. A length expression may itself read input.
#[macro_export]
macro_rules! read_value {
    ([$form:path; $count:expr]) => {{
        #[allow(unused)]
        use $crate::contest::ParsedForm as _;
        <$crate::contest::InputForm<$form>>::read_many($count, |input| $crate::read_value!(@input $form))
    }};
    ([($($form:path),+ $(,)?); $count:expr]) => {
        $crate::contest::read_each($count, |input| ($($crate::read_value!(@input $form),)+))
    };
    ([$form:tt; $count:expr]) => { $crate::contest::read_rows($count, || $crate::read_value!($form)) };
    ([$form:path]) => { $crate::read_value!([$form; $crate::read_value!(usize)]) };
    ([$form:tt]) => { $crate::read_value!([$form; $crate::read_value!(usize)]) };
    (($($form:path),+ $(,)?)) => {
        $crate::contest::with_stdin(|input| ($($crate::read_value!(@input $form),)+))
    };
    (($($([$($array:tt)*])? $(($($tuple:tt)*))? $($form:path)?),*)) => {
        ($(
            $($crate::read_value!([$($array)*]),)?
            $($crate::read_value!(($($tuple)*)),)?
            $($crate::read_value!($form),)?
        )*)
    };
    (@$input:ident $form:ty) => {{
        #[allow(unused)]
        use $crate::contest::ParsedForm as _;
        <$crate::contest::InputForm<$form>>::read($input, stringify!($form))
    }};
    ($form:ty) => { $crate::contest::with_stdin(|input| $crate::read_value!(@input $form)) };
}
