//! # Key and lock
//!
//! A square key and a square lock are made of bumps (1) and holes (0). The key may be rotated by
//! multiples of 90 degrees and translated, even past the lock's edge. It opens the lock if it has a
//! bump on every hole of the lock and on none of the lock's bumps. Can it?
//!
//! **Idea.** Store each row as a bit mask. The key fits when each of its rows, shifted and
//! truncated to the lock's width, *equals* the lock's row of holes: one comparison checks both
//! conditions. Try only the placements that put a bump on the lock's first hole.
//!
//! **Correctness.** Any fit puts some bump on the first hole, and that bump and the rotation
//! determine the placement, so none is missed. A lock with no holes opens with the key entirely
//! outside it.
//!
//! **Complexity.** For a key of side `M` and a lock of side `N` there are at most `4 M²`
//! placements. The first hole's row is compared first. If `M <= N`, at most two placements per key
//! row pass that test, one over each edge, so the total is `O(M² + M N + N²)`: linear in the input.

/// The number of bits in a row's mask.
pub const MAX_SIDE: usize = 64;

pub fn solution(key: Vec<Vec<i32>>, lock: Vec<Vec<i32>>) -> bool {
    let mut key = to_row_masks(&key);
    let lock = to_row_masks(&lock);
    let width_mask = u64::MAX >> (MAX_SIDE - lock.len());
    let holes: Vec<u64> = lock.iter().map(|bumps| !bumps & width_mask).collect();
    let Some(hole_row) = holes.iter().position(|&row| row != 0) else {
        return true;
    };
    let hole_column = holes[hole_row].trailing_zeros();

    // Whether the key fits with this bump on the first hole.
    let fits = |key: &[u64], bump_row: usize, bump_column: u32| {
        let matches = |row: usize| {
            // A row above the key wraps to an out-of-range index, so it is empty, like one below
            // it.
            let bumps = key.get((row + bump_row).wrapping_sub(hole_row)).unwrap_or(&0);
            let shifted = (u128::from(*bumps) << hole_column >> bump_column) as u64;
            shifted & width_mask == holes[row]
        };
        matches(hole_row) && (0..holes.len()).all(matches)
    };
    (0..4).any(|_| {
        key = rotate_clockwise(&key);
        (0..key.len()).any(|row| iter_set_bits(key[row]).any(|column| fits(&key, row, column)))
    })
}

/// Converts each row to a mask of its bumps, with column 0 in the lowest bit.
fn to_row_masks(square: &[Vec<i32>]) -> Vec<u64> {
    assert!((1..=MAX_SIDE).contains(&square.len()), "a side must be from 1 to {MAX_SIDE}");
    let mask = |row: &Vec<i32>| {
        let union = row.iter().fold(0, |union, cell| union | cell);
        assert!(row.len() == square.len() && union & !1 == 0, "expected a square of 0s and 1s");
        row.iter().rfold(0, |mask, &cell| mask << 1 | cell as u64)
    };
    square.iter().map(mask).collect()
}

/// Rotates `key` by 90 degrees: each column, read from the bottom up, becomes a row.
fn rotate_clockwise(key: &[u64]) -> Vec<u64> {
    let column = |index: usize| key.iter().fold(0, |mask, row| mask << 1 | (row >> index & 1));
    (0..key.len()).map(column).collect()
}

/// Yields the index of each set bit of `mask`, lowest first.
fn iter_set_bits(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(lowest)
    })
}
