//! Interprets calls of functions, closures, methods and macros.
//!
//! A function that may read input is inlined at each call. A few standard library methods have
//! built-in rules, and any other call has an unknown value.

use super::function_index::{Function, FunctionOwner};
use super::input_macro::{parse_declarations, InputType, INPUT_MACROS, READ_VALUE_MACRO};
use super::interpreter::{AbstractValue, Interpreter, INLINE_LOOP_COUNT_NAME};
use super::model::VariableKind;
use super::reads::Nesting;
use super::syntax_queries::get_path_name;
use crate::constraints::expression::{Expr, Operator};
use crate::constraints::ir::IntExpr;
use proc_macro2::Span;
use std::collections::HashMap;
use std::rc::Rc;
use syn::punctuated::Punctuated;
use syn::{spanned::Spanned, Token};

/// Methods that preserve the value or the length of their receiver.
const PRESERVING_METHODS: [&str; 16] = [
    "iter",
    "iter_mut",
    "into_iter",
    "rev",
    "enumerate",
    "copied",
    "cloned",
    "collect",
    "clone",
    "to_vec",
    "as_str",
    "as_ref",
    "into",
    "try_into",
    "unwrap",
    "collect_vec",
];
/// Methods that call their last argument once for each element of their receiver.
const ITERATING_METHODS: [&str; 7] =
    ["map", "for_each", "fold", "filter", "filter_map", "flat_map", "fill_with"];
/// The maximum number of inlined calls, which bounds the time for an exponential call tree.
const MAX_CALLS: usize = 1000;

impl Interpreter<'_> {
    /// Evaluates the arguments of `call`, and then the callee if it may read input.
    pub fn evaluate_call(&mut self, call: &syn::ExprCall) -> Option<AbstractValue> {
        let arguments = call.args.iter().map(|argument| self.evaluate_argument(argument)).collect();
        let (name, owner) = self.function_index.resolve_callee(&call.func)?;
        self.call_function(&name, &owner, arguments, call.span())
    }

    /// Inlines the closure or function `name` of `owner` if it may read input, and returns its value.
    /// An ambiguous or recursive call, or one past [`MAX_CALLS`], marks the schema as computed at `span`.
    pub fn call_function(
        &mut self,
        name: &str,
        owner: &FunctionOwner,
        arguments: Vec<Option<AbstractValue>>,
        span: Span,
    ) -> Option<AbstractValue> {
        let (targets, callee_bindings) = match (self.bindings.get(name), owner) {
            (Some(AbstractValue::Closure(closure)), FunctionOwner::Module) => {
                (vec![Rc::clone(closure)], self.bindings.clone())
            }
            _ => (self.function_index.find_call_targets(name, owner), HashMap::new()),
        };
        let function = targets.first()?;
        self.call_count += 1;
        let is_recursive = self.call_stack.iter().any(|caller| Rc::ptr_eq(caller, function));
        if targets.len() > 1 || is_recursive || self.call_count > MAX_CALLS {
            self.mark_computed(span);
            return None;
        }
        let caller_bindings = std::mem::replace(&mut self.bindings, callee_bindings);
        self.call_stack.push(Rc::clone(function));
        for (pattern, argument) in function.parameters.iter().zip(arguments) {
            self.bind_pattern(pattern, argument);
        }
        let value = self.evaluate_expr(&function.body);
        self.call_stack.pop();
        self.bindings = caller_bindings;
        value
    }

    /// Evaluates one `argument` of a call. A closure or function that is passed as an argument, as
    /// to `run_solve` or `thread::spawn`, is assumed to run once.
    fn evaluate_argument(&mut self, argument: &syn::Expr) -> Option<AbstractValue> {
        if let syn::Expr::Closure(closure) = argument {
            self.evaluate_expr(&closure.body);
            return None;
        }
        if let Some((name, owner)) = self.function_index.resolve_callee(argument)
            && self.function_index.is_reader(&name)
            && !self.bindings.contains_key(&name)
        {
            self.call_function(&name, &owner, Vec::new(), argument.span());
            return None;
        }
        self.evaluate_expr(argument)
    }

    /// Records what the method `call` reads, and returns its value if that is known. A closure as the last
    /// argument is a loop body, except for `spawn`. `len`, `min`, `max`, `pow` and [`PRESERVING_METHODS`]
    /// have built-in rules; any other method may invalidate its receiver, and is inlined if it may read
    /// input.
    pub fn evaluate_method_call(&mut self, call: &syn::ExprMethodCall) -> Option<AbstractValue> {
        if let Some((closure, count)) = match_repeat_with_take(call) {
            let list = self.evaluate_number(count).map(|length| AbstractValue::List { length });
            self.evaluate_loop(list.clone(), &Function::from_closure(closure), call.span());
            return list;
        }
        let method = call.method.to_string();
        let is_iterating = ITERATING_METHODS.contains(&method.as_str());
        let receiver = if is_iterating {
            self.evaluate_with_label(INLINE_LOOP_COUNT_NAME, &call.receiver)
        } else {
            self.evaluate_expr(&call.receiver)
        };
        if let Some(syn::Expr::Closure(closure)) = call.args.last()
            && method != "spawn"
        {
            let iterable = if is_iterating { receiver.clone() } else { None };
            self.evaluate_loop(iterable, &Function::from_closure(closure), call.span());
            let length = receiver?.get_length()?;
            return (method == "map").then_some(AbstractValue::List { length });
        }
        let arguments: Vec<Option<AbstractValue>> =
            call.args.iter().map(|argument| self.evaluate_argument(argument)).collect();
        if PRESERVING_METHODS.contains(&method.as_str()) {
            // Only the length of a range is kept, since `rev` and `enumerate` change its elements.
            return match receiver? {
                AbstractValue::Range { length, .. } => Some(AbstractValue::List { length }),
                value => Some(value),
            };
        }
        match (receiver, &arguments[..]) {
            (Some(AbstractValue::List { length }), _) if method == "len" => {
                Some(AbstractValue::Number(length))
            }
            (Some(AbstractValue::Text(id)), _) if method == "len" => {
                let VariableKind::Word { length, .. } = self.schema.variables[id].kind else {
                    return None;
                };
                Some(AbstractValue::Number(IntExpr::from_variable(length)))
            }
            (Some(AbstractValue::Number(left)), [Some(AbstractValue::Number(right))])
                if let Some(operator) = get_method_operator(&method) =>
            {
                Some(AbstractValue::Number(Expr::new_binary(operator, left.clone(), right.clone())))
            }
            _ => {
                self.invalidate_assigned(&syn::Expr::MethodCall(call.clone()));
                self.call_function(&method, &FunctionOwner::AnyType, arguments, call.span())
            }
        }
    }

    /// Evaluates a macro call. `input!`, `read_value!` and `vec![x; n]` are interpreted, any other
    /// macro that reads marks the schema as computed, and the rest have their arguments evaluated.
    pub fn evaluate_macro(&mut self, call: &syn::Macro) -> Option<AbstractValue> {
        let name = call.path.segments.last()?.ident.to_string();
        if INPUT_MACROS.contains(&name.as_str())
            && let Ok(declarations) = call.parse_body_with(parse_declarations)
        {
            self.read_declarations(&declarations);
            return None;
        }
        if name == READ_VALUE_MACRO
            && let Ok(input_type) = call.parse_body::<InputType>()
        {
            return self.read_type(&input_type, &self.current_label.clone(), Nesting::TopLevel);
        }
        if self.function_index.is_reader(&format!("{name}!")) {
            self.mark_computed(call.span());
            return None;
        }
        let tokens = &call.tokens;
        if name == "vec"
            && let Ok(repeat) = syn::parse2::<syn::ExprRepeat>(quote::quote!([#tokens]))
        {
            return self.evaluate_expr(&syn::Expr::Repeat(repeat));
        }
        let arguments =
            call.parse_body_with(Punctuated::<syn::Expr, Token![,]>::parse_terminated).ok()?;
        for argument in &arguments {
            self.evaluate_expr(argument);
        }
        None
    }
}

/// Returns the closure and the count if `call` is `repeat_with(closure).take(count)`.
fn match_repeat_with_take(call: &syn::ExprMethodCall) -> Option<(&syn::ExprClosure, &syn::Expr)> {
    let syn::Expr::Call(receiver) = &*call.receiver else { return None };
    if call.method != "take" || get_path_name(&receiver.func)? != "repeat_with" {
        return None;
    }
    let syn::Expr::Closure(closure) = receiver.args.first()? else { return None };
    Some((closure, call.args.first()?))
}

/// Returns the operator that the integer method called `method` computes, if there is one.
fn get_method_operator(method: &str) -> Option<Operator> {
    match method {
        "min" => Some(Operator::Min),
        "max" => Some(Operator::Max),
        "pow" => Some(Operator::Pow),
        _ => None,
    }
}
