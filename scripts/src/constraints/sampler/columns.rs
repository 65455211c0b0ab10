//! Generates entire columns at once: monotonic sequences, distinct values and edge lists.

use super::domain::Domain;
use super::patterns::{are_unequal, find_min_gap, has_distinct_constraint, MonotonicSequence};
use crate::constraints::interval::Interval;
use crate::constraints::ir::{Constraint, ConstraintKind, GraphKind, VariableId};
use crate::constraints::toolkit::{self, Choices};

/// Generates a column of `row_count` values for each member of `sequence`. Returns `None` if `domain`
/// is too small.
///
/// It samples a sorted list from the domain shortened by the sum of the minimum gaps, and then adds
/// the prefix sums of the gaps: with gaps of 1, `2 2 5` becomes `2 3 7`.
pub fn sample_monotonic_columns(
    choices: &mut Choices,
    sequence: &MonotonicSequence,
    row_count: usize,
    domain: &Domain,
) -> Option<Vec<Vec<i128>>> {
    let column_count = sequence.members.len();
    let length = row_count * column_count;
    let gaps = sequence.min_gaps.iter().cycle().take(length - 1).map(|&gap| gap as i64);
    let first_index = *domain.indices.start();
    let last_index = domain.indices.end().checked_sub(gaps.clone().sum())?;
    if last_index < first_index {
        return None;
    }
    let mut indices = choices.sorted(length as i64, first_index..=last_index);
    let mut offset = 0;
    for (index, gap) in indices.iter_mut().skip(1).zip(gaps) {
        offset += gap;
        *index += offset;
    }
    if sequence.is_decreasing {
        indices.reverse();
    }
    let extract_column = |column: usize| {
        indices
            .iter()
            .skip(column)
            .step_by(column_count)
            .map(|&index| domain.get_value(index))
            .collect()
    };
    Some((0..column_count).map(extract_column).collect())
}

/// Generates `row_count` distinct values in shuffled order. Returns `None` if `domain` is too small.
pub fn sample_distinct_column(
    choices: &mut Choices,
    row_count: usize,
    domain: &Domain,
) -> Option<Vec<i128>> {
    let row_count = row_count as i64;
    let domain_size = i128::from(*domain.indices.end()) - i128::from(*domain.indices.start()) + 1;
    let indices = match domain_size - i128::from(row_count) {
        ..0 => return None,
        0 => domain.indices.clone().collect(),
        1.. => choices.increasing(row_count, domain.indices.clone()),
    };
    let permutation = choices.shuffled(0..=row_count - 1);
    Some(
        permutation
            .into_iter()
            .map(|position| domain.get_value(indices[position as usize]))
            .collect(),
    )
}

/// Generates `edge_count` edges on `vertices`, as one column for each of `endpoints`, that satisfy the
/// graph, distinctness and ordering `constraints` on them. Returns `None` if no such graph exists. Distinct
/// edges are generated as a simple graph.
pub fn sample_edge_columns(
    choices: &mut Choices,
    edge_count: usize,
    vertices: Interval,
    endpoints: [VariableId; 2],
    constraints: &[&Constraint],
) -> Option<Vec<Vec<i128>>> {
    let [source, target] = endpoints;
    let kind = merge_graph_kinds(constraints, endpoints);
    let is_distinct = has_distinct_constraint(constraints, &endpoints);
    let is_descending = find_min_gap(constraints, target, source).is_some();
    let edge_count = edge_count as i128;
    let vertex_count = vertices.high - vertices.low + 1;
    let ordered_pair_count = vertex_count.saturating_mul(vertex_count - 1);
    let graph = toolkit::Graph {
        simple: kind.is_simple || is_distinct,
        connected: kind.is_connected,
        directed: kind.is_directed || (is_distinct && 2 * edge_count > ordered_pair_count),
        no_loops: are_unequal(constraints, source, target),
        ascending: is_descending || find_min_gap(constraints, source, target).is_some(),
    };
    let max_simple_edges = if graph.directed && !graph.ascending {
        ordered_pair_count
    } else {
        ordered_pair_count / 2
    };
    let min_vertex_count = if graph.no_loops { 2 } else { 1 };
    if vertex_count < min_vertex_count
        || (graph.simple && edge_count > max_simple_edges)
        || (graph.connected && edge_count < vertex_count - 1)
    {
        return None;
    }
    let vertices = i64::try_from(vertices.low).ok()?..=i64::try_from(vertices.high).ok()?;
    let edges = choices.edges(edge_count as i64, vertices, graph);
    let (sources, targets) =
        edges.into_iter().map(|(source, target)| (i128::from(source), i128::from(target))).unzip();
    Some(if is_descending { vec![targets, sources] } else { vec![sources, targets] })
}

/// Returns the union of the graph properties that `constraints` require of `endpoints`.
fn merge_graph_kinds(constraints: &[&Constraint], endpoints: [VariableId; 2]) -> GraphKind {
    let mut merged = GraphKind::default();
    for constraint in constraints {
        if let ConstraintKind::Graph(graph) = &constraint.kind
            && graph.endpoints == endpoints
        {
            merged.is_tree |= graph.kind.is_tree;
            merged.is_simple |= graph.kind.is_simple;
            merged.is_connected |= graph.kind.is_connected;
            merged.is_directed |= graph.kind.is_directed;
        }
    }
    merged
}
