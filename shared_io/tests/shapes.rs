//! Each shape that `probe` requests matches its name, and satisfies the generator's constraints.

use shared_io::toolkit::{Choices, Graph, Shape};
use std::collections::BTreeSet;

const VALUE_SHAPES: [&str; 10] = [
    "random", "small", "lowest", "highest", "near-top", "ends", "rising", "falling", "path", "star",
];

const SIMPLE_GRAPH: Graph =
    Graph { simple: true, connected: false, directed: false, no_loops: false, ascending: false };

/// Parses the shape named by `sizes` and `values`. A monotonic shape spans four choices.
fn parse_shape(sizes: &str, values: &str) -> Shape {
    Shape::parse(sizes, values, |_| 4).unwrap()
}

/// Creates choices at full scale, with the shape named by `sizes` and `values`.
fn create_choices(sizes: &str, values: &str, seed: u64) -> Choices {
    Choices::with_shape(seed, 100, parse_shape(sizes, values))
}

/// Returns choices with maximal sizes for every value shape and eight seeds.
fn iter_shapes() -> impl Iterator<Item = Choices> {
    (0..8).flat_map(|seed| VALUE_SHAPES.map(|values| create_choices("highest", values, seed)))
}

/// Returns the ordered pairs of nodes in `1..=5` that satisfy `predicate`.
fn collect_node_pairs(predicate: fn(i64, i64) -> bool) -> BTreeSet<(i64, i64)> {
    let pairs = (1..=5).flat_map(|from| (1..=5).map(move |to| (from, to)));
    pairs.filter(|&(from, to)| predicate(from, to)).collect()
}

/// Returns the maximum degree of the nodes `1..=9` in `edges`.
fn find_max_degree(edges: &[(i64, i64)]) -> usize {
    let count_edges = |node| edges.iter().filter(|&&(from, to)| from == node || to == node).count();
    (1..=9).map(count_edges).max().unwrap()
}

#[test]
fn sizes_match_shape() {
    for (sizes, expected) in [
        ("lowest", [1, 1, 1]),
        ("highest", [1, 101, 101]),
        ("narrow", [1, 1, 101]),
        ("square", [1, 11, 101]),
        ("all-highest", [11, 101, 101]),
        ("first-highest", [11, 1, 1]),
        ("first-lowest", [1, 101, 101]),
    ] {
        let mut choices = create_choices(sizes, "random", 1);
        // A size with only one possible value does not count as the first size.
        choices.size(7..=7);
        let actual = [choices.cases(1..=11), choices.size(1..=101), choices.size(1..=101)];
        assert_eq!(actual, expected, "{sizes}");
    }
}

#[test]
fn random_sizes_are_biased_towards_scaled_maximum() {
    for (scale, max_size) in [(0, 3), (50, 100), (100, 10_000)] {
        let mut choices = Choices::random(1, scale);
        let sizes = Vec::from_iter((0..800).map(|_| choices.size(0..=10_000)));
        let maximal_count = sizes.iter().filter(|&&size| size == max_size).count();
        assert_eq!(sizes.iter().max(), Some(&max_size));
        assert!((60..400).contains(&maximal_count), "{maximal_count} at scale {scale}");
    }
}

#[test]
fn values_match_shape() {
    for (values, expected) in [
        ("lowest", [-10; 5]),
        ("highest", [30; 5]),
        ("ends", [-10, 30, -10, 30, -10]),
        ("rising", [-10, 0, 10, 20, 30]),
        ("falling", [30, 20, 10, 0, -10]),
    ] {
        let mut choices = create_choices("random", values, 1);
        assert_eq!([(); 5].map(|()| choices.int(-10..=30)), expected, "{values}");
    }
}

#[test]
fn small_values_are_near_zero_at_scale_zero() {
    let mut choices = Choices::with_shape(1, 0, parse_shape("random", "small"));
    let values: BTreeSet<i64> = (0..200).map(|_| choices.int(-1000..=1000)).collect();
    assert_eq!(values, (-3..=3).collect());
}

#[test]
fn shuffled_order_matches_monotonic_shape() {
    assert_eq!(create_choices("random", "rising", 1).shuffled(1..=5), [1, 2, 3, 4, 5]);
    assert_eq!(create_choices("random", "falling", 1).shuffled(1..=5), [5, 4, 3, 2, 1]);
}

#[test]
fn random_shape_yields_every_permutation() {
    let count_distinct = |sample: fn(&mut Choices) -> Vec<i64>| {
        BTreeSet::from_iter((0..500).map(|seed| sample(&mut Choices::random(seed, 100)))).len()
    };
    assert_eq!(count_distinct(|choices| choices.shuffled(1..=4)), 24);
    assert_eq!(count_distinct(|choices| choices.permutation(4..=4)), 24);
}

#[test]
fn tree_is_path_or_star_for_those_shapes() {
    for (values, expected_degree) in [("path", 2), ("star", 8)] {
        for seed in 0..20 {
            let tree = create_choices("highest", values, seed).tree(1..=9);
            let graph = create_choices("highest", values, seed).edges(8, 1..=9, Graph::default());
            assert_eq!(find_max_degree(&tree), expected_degree);
            assert_eq!(find_max_degree(&graph), expected_degree);
        }
    }
}

#[test]
fn simple_undirected_graph_has_distinct_unordered_pairs() {
    for mut choices in iter_shapes() {
        let edges = choices.edges(10, 1..=5, SIMPLE_GRAPH);
        let pairs = edges.into_iter().map(|(from, to)| (from.min(to), from.max(to)));
        assert_eq!(BTreeSet::from_iter(pairs), collect_node_pairs(|from, to| from < to));
    }
}

#[test]
fn simple_directed_graph_has_distinct_ordered_pairs() {
    for mut choices in iter_shapes() {
        let edges = choices.edges(20, 1..=5, Graph { directed: true, ..SIMPLE_GRAPH });
        assert_eq!(BTreeSet::from_iter(edges), collect_node_pairs(|from, to| from != to));
    }
}

#[test]
fn ascending_graph_lists_smaller_node_first() {
    for mut choices in iter_shapes() {
        let edges =
            choices.edges(10, 1..=5, Graph { directed: true, ascending: true, ..SIMPLE_GRAPH });
        assert_eq!(BTreeSet::from_iter(edges), collect_node_pairs(|from, to| from < to));
    }
}

#[test]
fn loopless_multigraph_has_no_self_loops() {
    for mut choices in iter_shapes() {
        let edges = choices.edges(30, 1..=5, Graph { no_loops: true, ..Graph::default() });
        assert_eq!(edges.len(), 30);
        assert!(edges.iter().all(|(from, to)| from != to), "{edges:?}");
    }
}

#[test]
fn connected_directed_graph_is_reachable_from_first_node() {
    let graph = Graph { connected: true, directed: true, ..SIMPLE_GRAPH };
    for mut choices in iter_shapes() {
        let mut reachable = BTreeSet::from([1]);
        for (from, to) in choices.edges(4, 1..=5, graph) {
            assert!(reachable.contains(&from), "{from}");
            reachable.insert(to);
        }
        assert_eq!(reachable, (1..=5).collect());
    }
}

#[test]
fn unconstrained_graph_allows_every_pair() {
    let edges = Choices::random(1, 100).edges(30, 1..=2, Graph::default());
    assert_eq!(BTreeSet::from_iter(edges), BTreeSet::from([(1, 1), (1, 2), (2, 1), (2, 2)]));
}

#[test]
fn increasing_is_strict_in_every_shape() {
    for mut choices in iter_shapes() {
        assert_eq!(choices.increasing(5, 3..=7), [3, 4, 5, 6, 7]);
    }
}

#[test]
fn sorted_is_non_decreasing_in_every_shape() {
    for mut choices in iter_shapes() {
        let values = choices.sorted(9, 3..=7);
        assert_eq!(values.len(), 9);
        assert!(values.windows(2).all(|pair| pair[0] <= pair[1]), "{values:?}");
    }
}

#[test]
fn word_consists_of_alphabet_characters_in_every_shape() {
    for mut choices in iter_shapes() {
        let word = choices.word(2..=6, "a가");
        assert_eq!(word.chars().count(), 6);
        assert!(word.chars().all(|character| "a가".contains(character)), "{word}");
    }
}

#[test]
fn predicate_adjusts_value_minimally() {
    let create_extreme = |shape| create_choices(shape, shape, 1);
    assert_eq!(
        create_extreme("highest").size_where(1..=1_000_000, |side| side * side <= 200_000),
        447
    );
    assert_eq!(create_extreme("highest").int_where(1..=100, |value| value % 2 == 1), 99);
    assert_eq!(create_extreme("lowest").int_where(-1000..=1000, |value| value > 70), 71);
}

#[test]
fn until_records_only_accepted_sample() {
    for seed in 0..20 {
        let mut choices = Choices::with_shape(seed, 0, parse_shape("lowest", "lowest"));
        let value = choices.until(|choices| choices.int(0..=1000), |&value| value > 50);
        assert_eq!(choices.format_record(), format!("{value}\n\n"));
    }
}

#[test]
fn until_widens_lowest_values_gradually() {
    for seed in 0..20 {
        let mut choices = Choices::with_shape(seed, 0, parse_shape("lowest", "lowest"));
        let value = choices.until(|choices| choices.int(0..=1000), |&value| value > 50);
        assert!((51..200).contains(&value), "{value}");
    }
}

#[test]
fn until_overrides_size_shape_and_scale() {
    for seed in 0..20 {
        let mut choices = Choices::with_shape(seed, 0, parse_shape("lowest", "lowest"));
        let size = choices.until(|choices| choices.size(0..=1000), |&size| size > 50);
        assert!((51..=1000).contains(&size), "{size}");
    }
}

#[test]
fn until_widens_small_values_beyond_scale_limit() {
    // The scale alone limits small values to 2²⁰.
    let mut choices = create_choices("lowest", "lowest", 1);
    let value = choices.until(|choices| choices.int(0..=1 << 40), |&value| value > 1 << 20);
    assert!(value < 1 << 21, "{value}");
}

#[test]
fn resampling_loop_terminates_under_constant_shape() {
    let mut choices = create_choices("lowest", "lowest", 1);
    assert!((0..10_000_000).any(|_| choices.int(0..=1) == 1));
}
