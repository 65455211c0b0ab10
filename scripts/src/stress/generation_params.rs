//! The parameters that determine one generated input.
//!
//! Invariant: users' stored generators take these as command-line arguments, so the keywords and
//! their order must not change.

/// The toolkit's keywords for the distributions of an input's sizes and values.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub sizes: &'static str,
    pub values: &'static str,
}

impl Shape {
    pub const RANDOM: Self = Self::new("random", "random");
    /// Small values cause ties.
    pub const SMALL_VALUES: Self = Self::new("random", "small");
    /// Values near the upper bound are indistinguishable as `f64`.
    pub const NEAR_TOP: Self = Self::new("random", "near-top");

    /// Creates a shape from the keywords for its `sizes` and its `values`.
    pub const fn new(sizes: &'static str, values: &'static str) -> Self {
        Self { sizes, values }
    }
}

/// The arguments of one call to a generator. Equal parameters give equal inputs.
#[derive(Clone, Copy)]
pub struct GenerationParams {
    pub seed: u64,
    /// How close sizes may get to their upper bounds, from 0 to 100.
    pub scale: u64,
    pub shape: Shape,
    /// An upper bound on every size, from `--max-size`.
    pub max_size: Option<u32>,
}

impl GenerationParams {
    /// Creates parameters that set every size and value to its lower bound.
    pub fn smallest(seed: u64) -> Self {
        Self { seed, scale: 0, shape: Shape::new("lowest", "lowest"), max_size: None }
    }

    /// Creates parameters for a small random input. An odd `seed` also makes the values small.
    pub fn small(seed: u64) -> Self {
        let shape = if seed.is_multiple_of(2) { Shape::RANDOM } else { Shape::SMALL_VALUES };
        Self { seed, scale: 16, shape, max_size: None }
    }

    /// Creates parameters for an input with maximum sizes and random values.
    pub fn largest(seed: u64) -> Self {
        Self { seed, scale: 100, shape: Shape::new("highest", "random"), max_size: None }
    }

    /// Returns the command-line arguments `SEED SCALE SIZES VALUES [MAX_SIZE]` for a generator.
    pub(super) fn to_arguments(self) -> Vec<String> {
        let mut arguments = vec![
            self.seed.to_string(),
            self.scale.to_string(),
            self.shape.sizes.to_owned(),
            self.shape.values.to_owned(),
        ];
        if let Some(max_size) = self.max_size {
            arguments.push(max_size.to_string());
        }
        arguments
    }

    /// Returns the parameters to use after `rejection_count` invalid inputs. The first retry changes
    /// only the seed and the values; later ones also move the scale away from the extremes.
    pub(super) fn adjust_for_retry(self, rejection_count: u64) -> Self {
        if rejection_count == 0 {
            return self;
        }
        let seed = self.seed.wrapping_add(rejection_count << 20);
        let random_values = Shape { values: "random", ..self.shape };
        if rejection_count == 1 {
            return Self { seed, shape: random_values, ..self };
        }
        if self.scale > 50 {
            let reduction = 4 * rejection_count * (rejection_count - 1);
            let scale = self.scale.saturating_sub(reduction).max(10);
            return Self { seed, scale, shape: random_values, ..self };
        }
        let shape = if self.shape.values == "small" { Shape::SMALL_VALUES } else { Shape::RANDOM };
        Self { seed, scale: self.scale.max(rejection_count / 3), shape, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_have_the_order_that_stored_generators_parse() {
        let params = GenerationParams { max_size: Some(9), ..GenerationParams::small(3) };
        assert_eq!(params.to_arguments(), ["3", "16", "random", "small", "9"]);
    }

    #[test]
    fn retries_change_the_values_before_the_sizes() {
        let format_retry = |params: GenerationParams, rejection_count| {
            params.adjust_for_retry(rejection_count).to_arguments().join(" ")
        };
        assert_eq!(
            [0, 1, 6].map(|count| format_retry(GenerationParams::smallest(0), count)),
            ["0 0 lowest lowest", "1048576 0 lowest random", "6291456 2 random random"]
        );
        assert_eq!(format_retry(GenerationParams::largest(0), 2), "2097152 92 highest random");
    }
}
