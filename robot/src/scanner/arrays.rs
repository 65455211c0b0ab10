// Copied from shared_io by `cargo judge sync`. Edit it there.
// Checksum 35b72cc36cd78a65
//! Reads many integers of one type, a batch at a time.

#[cfg(target_arch = "x86_64")]
use super::vector::avx2;
use super::*;

impl<R: Read> Scanner<R> {
    /// Fills `values` with integers within `range`, many at a time.
    pub fn fill_in<T: Integer>(
        &mut self,
        what: &str,
        range: RangeInclusive<T>,
        values: &mut [T],
    ) -> io::Result<()> {
        // SAFETY: both have the same layout, and nothing but whole values is written.
        let values = unsafe { &mut *(values as *mut [T] as *mut [MaybeUninit<T>]) };
        self.write_integers(what, &range, values)
    }

    /// Grows `values` a piece at a time, so that memory follows the input that really arrives.
    pub(super) fn append_integers<T: Integer>(
        &mut self,
        mut count: usize,
        range: RangeInclusive<T>,
        values: &mut Vec<T>,
    ) -> io::Result<()> {
        while count > 0 {
            let piece = count.min(1 << 14);
            values.reserve(piece);
            let room = &mut values.spare_capacity_mut()[..piece];
            self.write_integers("an integer", &range, room)?;
            // SAFETY: that wrote the whole piece.
            unsafe { values.set_len(values.len() + piece) };
            count -= piece;
        }
        Ok(())
    }

    /// Writes all of `values`, unless it fails.
    fn write_integers<T: Integer>(
        &mut self,
        what: &str,
        range: &RangeInclusive<T>,
        mut values: &mut [MaybeUninit<T>],
    ) -> io::Result<()> {
        let mut singly = 0;
        while !values.is_empty() {
            // Bulk reading stops before anything unusual. Single reads then refill the buffer, deal
            // with the odd token or word the error; more of them each time that it balks.
            let done = match values.len() {
                // SAFETY: the CPU has the features that the function is compiled for.
                #[cfg(target_arch = "x86_64")]
                count if count >= 32 && self.has_avx2() => unsafe {
                    avx2::read_many(self, range, values)
                },
                _ => self.read_batch(range, values),
            };
            singly = if done > 0 { 0 } else { (2 * singly + 1).min(values.len()) };
            let (head, rest) = values.split_at_mut(done + singly);
            for value in &mut head[done..] {
                *value = MaybeUninit::new(self.read_in(what, range.clone())?);
            }
            values = rest;
        }
        Ok(())
    }

    /// Writes the first few of `values` from the batch, and returns how many.
    /// It is inlined so that it may be compiled for AVX2, which can compare 64-bit lanes.
    #[inline(always)]
    pub(super) fn read_batch<T: Integer>(
        &mut self,
        range: &RangeInclusive<T>,
        values: &mut [MaybeUninit<T>],
    ) -> usize {
        self.resume();
        let done = match &self.values[self.slot..self.count] {
            [] => 0,
            slots => deliver(slots, range, values),
        };
        self.slot += done;
        done
    }
}

/// Copies as many as fit into `values`, and returns how many. That is none unless all are within `range`.
#[inline(always)]
pub fn deliver<S: Copy + Ord + Into<i64>, T: Integer>(
    slots: &[S],
    range: &RangeInclusive<T>,
    values: &mut [MaybeUninit<T>],
) -> usize {
    let (mut least, mut most) = (slots[0], slots[0]);
    for (value, &slot) in values.iter_mut().zip(slots) {
        (least, most) = (least.min(slot), most.max(slot));
        *value = MaybeUninit::new(T::truncate(slot.into()));
    }
    let is_allowed = |slot: S| within(slot.into(), range).is_some();
    usize::from(is_allowed(least) && is_allowed(most)) * slots.len().min(values.len())
}
