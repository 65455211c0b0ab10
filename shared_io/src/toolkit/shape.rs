//! Input shapes: the distributions of sizes and values with which `judge probe` requests boundary
//! cases. `Choices` applies the shape, so a generator does not need to handle it.

use cargo_snippet::snippet;

/// The distributions of an input's sizes and values.
#[snippet("toolkit")]
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub sizes: SizeShape,
    pub values: ValueShape,
    /// An upper bound on every size. A size whose lower bound exceeds it gets that lower bound.
    pub max_size: Option<i64>,
}

/// The distribution of `size`, `cases` and the length of a `list`. The scale limits each maximum.
#[snippet("toolkit")]
#[derive(Clone, Copy, Default, PartialEq)]
pub enum SizeShape {
    /// Sizes are random, and biased towards the maximum.
    #[default]
    Random,
    /// Every size is minimal.
    Lowest,
    /// `cases` is minimal, and every other size is maximal.
    Highest,
    /// `cases` and the first size after it are minimal, and the rest are maximal.
    Narrow,
    /// `cases` is minimal, the first size after it is about the square root of its maximum, and the
    /// rest are maximal.
    Square,
    /// Every size is maximal, including `cases`.
    AllHighest,
    /// The first size is maximal, and the rest are minimal.
    FirstHighest,
    /// The first size is minimal, and the rest are maximal.
    FirstLowest,
}

/// The distribution of `int` and `pick`.
#[snippet("toolkit")]
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ValueShape {
    /// Values are random, and biased towards zero and the bounds.
    #[default]
    Random,
    /// Values are random, and the scale limits their distance from zero as it limits sizes.
    Small,
    /// Every value is minimal.
    Lowest,
    /// Every value is maximal.
    Highest,
    /// Values are random, and so close to the maximum that an `f64` may not distinguish them.
    NearTop,
    /// Values alternate between the minimum and the maximum.
    Ends,
    /// Values increase from the minimum to the maximum over the given number of choices.
    Rising(usize),
    /// Values decrease from the maximum to the minimum over the given number of choices.
    Falling(usize),
    /// Trees are paths, and other values are random.
    Path,
    /// Trees are stars, and other values are random.
    Star,
}

#[snippet("toolkit")]
impl Shape {
    /// Parses the command-line names `sizes` and `values`, or returns `None` if one is unknown.
    /// `count_choices` must return the number of choices in an input of the given shape; it is
    /// called only for `rising` and `falling`.
    pub fn parse(
        sizes: &str,
        values: &str,
        count_choices: impl FnOnce(Self) -> usize,
    ) -> Option<Self> {
        let sizes = match sizes {
            "random" => SizeShape::Random,
            "lowest" => SizeShape::Lowest,
            "highest" => SizeShape::Highest,
            "narrow" => SizeShape::Narrow,
            "square" => SizeShape::Square,
            "all-highest" => SizeShape::AllHighest,
            "first-highest" => SizeShape::FirstHighest,
            "first-lowest" => SizeShape::FirstLowest,
            _ => return None,
        };
        let with_random_values = Self { sizes, ..Self::default() };
        let values = match values {
            "random" => ValueShape::Random,
            "small" => ValueShape::Small,
            "lowest" => ValueShape::Lowest,
            "highest" => ValueShape::Highest,
            "near-top" => ValueShape::NearTop,
            "ends" => ValueShape::Ends,
            "rising" => ValueShape::Rising(count_choices(with_random_values)),
            "falling" => ValueShape::Falling(count_choices(with_random_values)),
            "path" => ValueShape::Path,
            "star" => ValueShape::Star,
            _ => return None,
        };
        Some(Self { sizes, values, max_size: None })
    }

    /// Returns the shape for retry number `retry_count` of rejection sampling. A deterministic shape
    /// would repeat the rejected sample, so values become random at once, and sizes at retry 8.
    pub(crate) fn relax_for_retry(self, retry_count: usize) -> Self {
        let values = match self.values {
            ValueShape::Lowest | ValueShape::Small => ValueShape::Small,
            _ => ValueShape::Random,
        };
        let sizes = if retry_count < 8 { self.sizes } else { SizeShape::Random };
        Self { sizes, values, ..self }
    }
}
