//! Checks a parsed input against one constraint.
//!
//! Every generated input is trusted because it passes this check. The validator therefore only
//! iterates and compares, and shares no logic with the sampler.

use super::ir::{
    BlockId, Condition, Constraint, ConstraintKind, GraphConstraint, SumConstraint, VariableId,
};
use super::parsed_input::ParsedInput;
use super::schema::{VariableKind, ROOT_BLOCK};
use fnv::FnvHashSet;

/// The error describes the values that violate the constraint.
type ValidationResult = Result<(), String>;

/// A source vertex and a target vertex.
type Edge = (i128, i128);

/// Checks that `input` satisfies `constraint`. The error describes the first violation. A condition that
/// refers to a nonexistent element passes. This moves the cursor of `input`.
pub fn validate_constraint(constraint: &Constraint, input: &mut ParsedInput) -> ValidationResult {
    let block = constraint.block;
    let scope = match &constraint.kind {
        ConstraintKind::Condition(_) => block,
        ConstraintKind::Sum(sum) => sum.scope,
        ConstraintKind::Distinct { scope, .. } => *scope,
        ConstraintKind::Graph(_) => input.schema.get_parent_block(block),
    };
    for_each_iteration(input, ROOT_BLOCK, scope, &mut |input| match &constraint.kind {
        ConstraintKind::Condition(condition) => {
            validate_condition(condition, &constraint.guards, input)
        }
        ConstraintKind::Sum(sum) => validate_sum(sum, block, input),
        ConstraintKind::Distinct { members, .. } => validate_distinct(members, scope, block, input),
        ConstraintKind::Graph(graph) => validate_graph(graph, block, input),
    })
}

/// Calls `visit` for each iteration of the block `inner` within the current iteration of its
/// ancestor `outer`, stopping at the first error.
fn for_each_iteration(
    input: &mut ParsedInput,
    outer: BlockId,
    inner: BlockId,
    visit: &mut dyn FnMut(&mut ParsedInput) -> ValidationResult,
) -> ValidationResult {
    if inner == outer {
        return visit(input);
    }
    for_each_iteration(input, outer, input.schema.get_parent_block(inner), &mut |input| {
        for iteration in input.get_iterations(inner) {
            input.set_current_iteration(inner, iteration);
            visit(input)?;
        }
        Ok(())
    })
}

/// Checks `condition` in the current iteration if all `guards` hold. A condition that refers to a
/// nonexistent element passes.
fn validate_condition(
    condition: &Condition,
    guards: &[Condition],
    input: &ParsedInput,
) -> ValidationResult {
    let is_applicable = guards.iter().all(|guard| input.evaluate_condition(guard) == Some(true));
    if !is_applicable || input.evaluate_condition(condition) != Some(false) {
        return Ok(());
    }
    let variables = condition
        .collect_operands()
        .into_iter()
        .flat_map(|operand| operand.collect_variables())
        .filter(|reference| reference.subscripts.is_empty())
        .map(|reference| reference.variable);
    Err(format!("found {}", format_current_elements(variables, input)))
}

/// Checks `sum` over the iterations of `block` within the current iteration of the sum's scope.
fn validate_sum(sum: &SumConstraint, block: BlockId, input: &mut ParsedInput) -> ValidationResult {
    let mut total: i128 = 0;
    for_each_iteration(input, sum.scope, block, &mut |input| {
        total = total.saturating_add(input.evaluate_expr(&sum.term).unwrap_or(0));
        Ok(())
    })?;
    match input.evaluate_expr(&sum.limit) {
        Some(limit) if !sum.relation.is_satisfied_by(total, limit) => {
            Err(format!("the total is {total}"))
        }
        _ => Ok(()),
    }
}

/// Checks that no two iterations of `block`, within the current iteration of `scope`, have the same
/// tuple of `members`.
fn validate_distinct(
    members: &[VariableId],
    scope: BlockId,
    block: BlockId,
    input: &mut ParsedInput,
) -> ValidationResult {
    // The first member is cached as a sort key: it decides most comparisons, and is much faster.
    let mut rows: Vec<(i128, usize)> = Vec::new();
    for_each_iteration(input, scope, block, &mut |input| {
        let iteration = input.get_current_iteration(block);
        rows.push((input.columns[members[0]][iteration], iteration));
        Ok(())
    })?;
    let columns = &input.columns;
    let get_tuple = |iteration: usize| members.iter().map(move |&id| columns[id][iteration]);
    rows.sort_unstable_by(|&(left_key, left), &(right_key, right)| {
        left_key.cmp(&right_key).then_with(|| get_tuple(left).cmp(get_tuple(right)))
    });
    for &[(_, previous), (_, iteration)] in rows.array_windows() {
        if get_tuple(previous).eq(get_tuple(iteration)) {
            input.set_current_iteration(block, iteration);
            let elements = format_current_elements(members.iter().copied(), input);
            return Err(format!("found {elements} twice"));
        }
    }
    Ok(())
}

/// Checks that the edges in the current iterations of the loop `block` have the properties of `graph`.
fn validate_graph(
    graph: &GraphConstraint,
    block: BlockId,
    input: &ParsedInput,
) -> ValidationResult {
    let [sources, targets] =
        graph.endpoints.map(|id| &input.columns[id][input.get_iterations(block)]);
    let edges = sources.iter().copied().zip(targets.iter().copied());
    let first_vertex = input.evaluate_expr(&graph.first_vertex).unwrap_or(0);
    let vertex_count = input.evaluate_expr(&graph.last_vertex).unwrap_or(0) - first_vertex + 1;
    if graph.kind.is_tree && edges.len() as i128 != vertex_count - 1 {
        return Err(format!("found {vertex_count} vertices and {} edges", edges.len()));
    }
    if graph.kind.is_simple {
        validate_simple_graph(edges.clone().collect(), graph.kind.is_directed)?;
    }
    if graph.kind.is_connected {
        let mut arcs: Vec<Edge> = edges.clone().collect();
        if !graph.kind.is_directed {
            arcs.extend(edges.map(|(source, target)| (target, source)));
        }
        let reachable_count = count_reachable_vertices(arcs, first_vertex);
        if (reachable_count as i128) < vertex_count {
            return Err(format!(
                "only {reachable_count} of {vertex_count} vertices are reachable from vertex {first_vertex}"
            ));
        }
    }
    Ok(())
}

/// Checks that `edges` contains no duplicate edge and no self-loop.
fn validate_simple_graph(mut edges: Vec<Edge>, is_directed: bool) -> ValidationResult {
    let self_loop = edges.iter().copied().find(|(source, target)| source == target);
    if !is_directed {
        for (source, target) in &mut edges {
            if source > target {
                std::mem::swap(source, target);
            }
        }
    }
    edges.sort_unstable();
    if let Some([(source, target), _]) = edges.array_windows().find(|[left, right]| left == right) {
        return Err(format!("the edge {source} {target} occurs twice"));
    }
    match self_loop {
        Some((source, target)) => Err(format!("the edge {source} {target} is a self-loop")),
        None => Ok(()),
    }
}

/// Counts the vertices that are reachable from `start` along the directed `arcs`, including `start`.
fn count_reachable_vertices(mut arcs: Vec<Edge>, start: i128) -> usize {
    arcs.sort_unstable();
    let mut visited = FnvHashSet::from_iter([start]);
    let mut stack = vec![start];
    while let Some(vertex) = stack.pop() {
        let first_arc = arcs.partition_point(|&(source, _)| source < vertex);
        for &(_, target) in arcs[first_arc..].iter().take_while(|&&(source, _)| source == vertex) {
            if visited.insert(target) {
                stack.push(target);
            }
        }
    }
    visited.len()
}

/// Formats the current elements of `variables` without repetition, as in `l = 5, r = 3`.
fn format_current_elements(
    variables: impl Iterator<Item = VariableId>,
    input: &ParsedInput,
) -> String {
    let mut descriptions: Vec<String> = Vec::new();
    for id in variables {
        let variable = &input.schema.variables[id];
        let mut element = String::new();
        input.write_element(id, &mut element);
        let description = match variable.kind {
            VariableKind::Index => format!("zero-based index {element}"),
            _ => format!("{} = {element:.40}", variable.format_name()),
        };
        if !descriptions.contains(&description) {
            descriptions.push(description);
        }
    }
    descriptions.join(", ")
}
