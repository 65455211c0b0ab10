//! Lowers `tree` and `graph` statements. The vertex range comes from the bounds on the endpoints, so those
//! must be lowered first.

use super::aggregates::resolve_tuples;
use super::context::Context;
use crate::constraints::diagnostics::Cause;
use crate::constraints::ir::{
    Constraint, ConstraintKind, GraphConstraint, GraphKind, IntExpr, VariableId,
};
use crate::constraints::parse::ast::{Name, Sentence};
use crate::constraints::schema::find_bounds;
use crate::constraints::spec::{Origin, SourcedConstraint};

/// The inclusive range of a graph's vertex numbers.
struct VertexRange {
    first: IntExpr,
    last: IntExpr,
}

/// Lowers the statement in `sentence` that the edges `endpoint_names` form a graph of `kind`. With no
/// names, it applies to the first edge list. A pasted statement about a graph becomes directed if `context`
/// has directed edges, and then fails if it claims connectivity. Also fails if the endpoints' bounds
/// differ, or a tree's edge count does not fit.
pub fn lower_graph(
    context: &Context,
    mut kind: GraphKind,
    endpoint_names: &[Name],
    sentence: &Sentence,
) -> Result<Vec<SourcedConstraint>, Cause> {
    let schema = context.schema;
    let tuples: Vec<Vec<VariableId>> = match endpoint_names {
        [] => find_edge_list(context).into_iter().map(Vec::from).collect(),
        names => resolve_tuples(schema, names)?,
    };
    if context.has_directed_edges && !sentence.is_typed && !kind.is_tree {
        // For a directed graph, prose may mean weak or strong connectivity.
        if kind.is_connected {
            return Err(Cause::DirectedConnectivity);
        }
        kind.is_directed = true;
    }
    if tuples.is_empty() {
        return Err(Cause::NoEdgeList);
    }

    let mut constraints = Vec::new();
    for tuple in tuples {
        let [from, to, ..] = tuple[..] else { return Err(Cause::MissingEndpoint) };
        let VertexRange { first, last } =
            find_vertex_range(context, [from, to]).ok_or(Cause::DifferentEndpointBounds)?;
        let block = schema.variables[from].block;
        let edge_count = schema.get_loop_count(block).ok_or(Cause::EdgesOutsideLoop)?;
        // An edge count such as `m` may equal `n - 1`, but only an explicit statement is trusted on that.
        let can_be_tree = match (edge_count.clone() - (last.clone() - first.clone())).as_number() {
            Some(surplus) => surplus == 0,
            None => sentence.is_typed || !endpoint_names.is_empty(),
        };
        if kind.is_tree && !can_be_tree {
            return Err(Cause::WrongEdgeCount);
        }
        let graph =
            GraphConstraint { endpoints: [from, to], first_vertex: first, last_vertex: last, kind };
        let [from_name, to_name] = [from, to].map(|id| schema.variables[id].format_name());
        constraints.push(SourcedConstraint {
            constraint: Constraint {
                block,
                guards: Vec::new(),
                kind: ConstraintKind::Graph(graph),
            },
            origin: Origin::Line(sentence.span.line),
            text: format!("{} {from_name}, {to_name}", format_graph_kind(kind)),
        });
    }
    Ok(constraints)
}

/// Returns the first two consecutive variables of a loop that can be the endpoints of edges: they have the
/// same range, and its upper bound is not a constant.
pub fn find_edge_list(context: &Context) -> Option<[VariableId; 2]> {
    let schema = context.schema;
    schema.variable_ids().skip(1).map(|to| [to - 1, to]).find(|&[from, to]| {
        let block = schema.variables[from].block;
        schema.get_loop_count(block).is_some()
            && Some(block) != schema.find_test_case_loop()
            && schema.variables[to].block == block
            && find_vertex_range(context, [from, to])
                .is_some_and(|range| range.last.as_number().is_none())
    })
}

/// Returns the union of the ranges of both `endpoints`. Returns `None` unless their bounds differ by at
/// most one, as they do under `u < v`.
fn find_vertex_range(context: &Context, endpoints: [VariableId; 2]) -> Option<VertexRange> {
    let [from, to] = endpoints;
    let block = context.schema.variables[from].block;
    let (from_low, from_high) = find_bounds(context.schema, context.constraints(), from, block)?;
    let (to_low, to_high) = find_bounds(context.schema, context.constraints(), to, block)?;
    let get_difference = |left: &IntExpr, right: &IntExpr| {
        (left.clone() - right.clone()).as_number().filter(|difference| difference.abs() <= 1)
    };
    let first = if get_difference(&from_low, &to_low)? < 0 { from_low } else { to_low };
    let last = if get_difference(&from_high, &to_high)? > 0 { from_high } else { to_high };
    Some(VertexRange { first, last })
}

/// Formats `kind` in the constraint notation, as in `simple connected graph`.
fn format_graph_kind(kind: GraphKind) -> String {
    let mut words = Vec::new();
    if kind.is_simple {
        words.push("simple");
    }
    if kind.is_connected && !kind.is_tree {
        words.push("connected");
    }
    if kind.is_directed {
        words.push("directed");
    }
    words.push(if kind.is_tree { "tree" } else { "graph" });
    words.join(" ")
}
