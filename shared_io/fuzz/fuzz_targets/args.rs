#![no_main]

#[path = "../../tests/model/mod.rs"]
mod model;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [mode, text @ ..] = data else { return };
    let sizes = [usize::from(mode >> 2), 1];
    match mode & 3 {
        0 => model::check_argument::<Vec<Vec<i64>>>(text, &sizes),
        1 => model::check_argument::<Vec<String>>(text, &sizes),
        2 => model::check_argument::<Vec<f64>>(text, &sizes),
        _ => model::check_argument::<Vec<Vec<Vec<bool>>>>(text, &sizes),
    }
});
