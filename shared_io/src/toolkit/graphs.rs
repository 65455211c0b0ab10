//! Samples trees and graphs as edge lists.
//!
//! A tree is built by attaching each node to an earlier one. The recorded choice is the *parent
//! gap*: the number of nodes between the two. Gaps of 0 give a path, and maximal gaps give a star.

use cargo_snippet::snippet;

use super::{Choices, Shape, ValueShape};
#[snippet("toolkit")]
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// The constraints on a graph from [`Choices::edges`]. For a tree, set `connected` and request one
/// edge fewer than there are nodes.
#[snippet("toolkit")]
#[derive(Clone, Copy, Default)]
pub struct Graph {
    /// There are no duplicate edges and no self-loops.
    pub simple: bool,
    /// Every node is reachable from the first.
    pub connected: bool,
    /// `(a, b)` and `(b, a)` are different edges.
    pub directed: bool,
    /// There are no self-loops.
    pub no_loops: bool,
    /// Each edge lists its smaller node first.
    pub ascending: bool,
}

#[snippet("toolkit")]
impl Choices {
    /// Returns the `(parent, child)` edges of a tree whose node count is in `node_counts`. Nodes are
    /// numbered from 1. It shrinks towards a short path.
    pub fn tree(&mut self, node_counts: RangeInclusive<i64>) -> Vec<(i64, i64)> {
        let max_gap = self.sample_max_parent_gap();
        let mut child = 1;
        self.list(node_counts.start() - 1..=node_counts.end() - 1, |choices| {
            child += 1;
            let gap = choices.sample_parent_gap(max_gap.min(child - 2));
            (child - 1 - gap, child)
        })
    }

    /// Returns `count` edges between the nodes in `nodes` that satisfy the constraints in `graph`.
    pub fn edges(
        &mut self,
        count: i64,
        nodes: RangeInclusive<i64>,
        graph: Graph,
    ) -> Vec<(i64, i64)> {
        let is_tree_shape = matches!(self.shape.values, ValueShape::Path | ValueShape::Star);
        let mut edges = Vec::new();
        if graph.connected || self.record_choice(1, u64::from(is_tree_shape)) == 1 {
            let last_node = nodes.start().saturating_add(count).min(*nodes.end());
            edges = self.sample_spanning_tree(*nodes.start()..=last_node, graph.directed);
        }

        let sort_endpoints = |(from, to): (i64, i64)| (from.min(to), from.max(to));
        let is_order_significant = graph.directed && !graph.ascending;
        let to_key = |edge| if is_order_significant { edge } else { sort_endpoints(edge) };
        let mut edge_keys: HashSet<(i64, i64)> = edges.iter().copied().map(to_key).collect();
        let mut accept_edge = |&(from, to): &(i64, i64)| {
            if from == to {
                !graph.simple && !graph.no_loops
            } else {
                !graph.simple || edge_keys.insert(to_key((from, to)))
            }
        };
        let sample_edge =
            |choices: &mut Self| (choices.int(nodes.clone()), choices.int(nodes.clone()));
        while (edges.len() as i64) < count {
            edges.push(self.until(sample_edge, &mut accept_edge));
        }

        if graph.ascending {
            for edge in &mut edges {
                *edge = sort_endpoints(*edge);
            }
        }
        edges
    }

    /// Returns the edges of a tree on `nodes`. If `is_directed`, they point away from the first node.
    /// Otherwise the labels and the order of endpoints are random, so they do not reveal the parents.
    fn sample_spanning_tree(
        &mut self,
        nodes: RangeInclusive<i64>,
        is_directed: bool,
    ) -> Vec<(i64, i64)> {
        let max_gap = self.sample_max_parent_gap();
        let labels = if is_directed { nodes.collect() } else { self.shuffled(nodes) };
        let mut edges = Vec::new();
        for (child_index, &child) in labels.iter().enumerate().skip(1) {
            let gap = self.sample_parent_gap(max_gap.min(child_index as i64 - 1));
            let parent = labels[child_index - 1 - gap as usize];
            let is_reversed = !is_directed && self.chance(50);
            edges.push(if is_reversed { (child, parent) } else { (parent, child) });
        }
        edges
    }

    /// Samples the limit on a tree's parent gaps. A small limit gives a deep tree, and a large one a
    /// shallow tree.
    fn sample_max_parent_gap(&mut self) -> i64 {
        let values = match self.shape.values {
            // A star needs unlimited gaps, which is the first option.
            ValueShape::Star => ValueShape::Lowest,
            other => other,
        };
        let shape = Shape { values, ..self.shape };
        self.sample_with_shape(shape, |choices| choices.pick(&[i64::MAX, 3, 0]))
    }

    /// Samples a parent gap in `0..=max_gap`. It is 0 for the path shape and `max_gap` for the star.
    fn sample_parent_gap(&mut self, max_gap: i64) -> i64 {
        let values = match self.shape.values {
            ValueShape::Path => ValueShape::Lowest,
            ValueShape::Star => ValueShape::Highest,
            other => other,
        };
        self.sample_with_shape(Shape { values, ..self.shape }, |choices| choices.int(0..=max_gap))
    }
}
