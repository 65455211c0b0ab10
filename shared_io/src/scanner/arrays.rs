//! Reads many integers of one type, a batch at a time.

use cargo_snippet::snippet;

#[cfg(target_arch = "x86_64")]
use super::vector::avx2;
use super::*;

#[snippet("scanner")]
impl<R: Read> Scanner<R> {
    /// Fills `values` with integers in `range`, in bulk. `what` describes them in errors.
    pub fn fill_in<T: Integer>(
        &mut self,
        what: &str,
        range: RangeInclusive<T>,
        values: &mut [T],
    ) -> io::Result<()> {
        // SAFETY: both have the same layout, and only initialized values are written.
        let values = unsafe { &mut *(values as *mut [T] as *mut [MaybeUninit<T>]) };
        self.write_integers(what, &range, values)
    }

    /// Appends `count` integers to `values`. It allocates in chunks, so memory use follows the
    /// actual input.
    pub(super) fn append_integers<T: Integer>(
        &mut self,
        mut count: usize,
        range: RangeInclusive<T>,
        values: &mut Vec<T>,
    ) -> io::Result<()> {
        while count > 0 {
            let chunk_len = count.min(1 << 14);
            values.reserve(chunk_len);
            let spare = &mut values.spare_capacity_mut()[..chunk_len];
            self.write_integers("an integer", &range, spare)?;
            // SAFETY: `write_integers` initialized the entire chunk.
            unsafe { values.set_len(values.len() + chunk_len) };
            count -= chunk_len;
        }
        Ok(())
    }

    /// Initializes every element of `values`, unless it returns an error.
    fn write_integers<T: Integer>(
        &mut self,
        what: &str,
        range: &RangeInclusive<T>,
        mut values: &mut [MaybeUninit<T>],
    ) -> io::Result<()> {
        let mut single_reads = 0;
        while !values.is_empty() {
            // A bulk read stops before an irregular token. Single reads then refill the buffer,
            // parse that token or report the error. Their number doubles after each bulk read of
            // nothing.
            let read_count = match values.len() {
                // SAFETY: the CPU has the features that the function is compiled for.
                #[cfg(target_arch = "x86_64")]
                count if count >= 32 && self.has_avx2() => unsafe {
                    avx2::read_many(self, range, values)
                },
                _ => self.read_batch(range, values),
            };
            single_reads =
                if read_count > 0 { 0 } else { (2 * single_reads + 1).min(values.len()) };
            let (head, rest) = values.split_at_mut(read_count + single_reads);
            for value in &mut head[read_count..] {
                *value = MaybeUninit::new(self.read_in(what, range.clone())?);
            }
            values = rest;
        }
        Ok(())
    }

    /// Fills a prefix of `values` from the batch, and returns its length. Inlined so that it can be
    /// compiled for AVX2, which compares 64-bit lanes.
    #[inline(always)]
    pub(super) fn read_batch<T: Integer>(
        &mut self,
        range: &RangeInclusive<T>,
        values: &mut [MaybeUninit<T>],
    ) -> usize {
        self.prepare_batch();
        let read_count = match &self.values[self.slot..self.count] {
            [] => 0,
            slots => copy_in_range(slots, range, values),
        };
        self.slot += read_count;
        read_count
    }
}

/// Copies `slots` into `values` and returns the number copied, or 0 if any is outside `range`.
#[snippet("scanner")]
#[inline(always)]
pub fn copy_in_range<S: Copy + Ord + Into<i64>, T: Integer>(
    slots: &[S],
    range: &RangeInclusive<T>,
    values: &mut [MaybeUninit<T>],
) -> usize {
    let (mut min, mut max) = (slots[0], slots[0]);
    for (value, &slot) in values.iter_mut().zip(slots) {
        (min, max) = (min.min(slot), max.max(slot));
        *value = MaybeUninit::new(T::truncate(slot.into()));
    }
    let is_allowed = |slot: S| convert_in_range(slot.into(), range).is_some();
    usize::from(is_allowed(min) && is_allowed(max)) * slots.len().min(values.len())
}
