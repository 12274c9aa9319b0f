//! Finds out whether an effect reads its input only at its own pixel.

use wgpu::naga::{Block, Expression, Function, Handle, Module, Statement};

use super::shader::SOURCES;

/// Whether only `effect` reads the input, and only at the very point that it was given.
pub(super) fn reads_own_pixel_only(module: &Module) -> bool {
    module.functions.iter().all(|(_, caller)| {
        let mut calls = Vec::new();
        collect_calls(&caller.body, &mut calls);
        calls
            .iter()
            .all(|call| stays_at_own_pixel(module, caller, call))
    })
}

struct Call<'a> {
    callee: Handle<Function>,
    arguments: &'a [Handle<Expression>],
}

fn stays_at_own_pixel(module: &Module, caller: &Function, call: &Call) -> bool {
    let callee = name(&module.functions[call.callee]);
    if callee == "effect" {
        return false;
    }
    if !SOURCES.contains(&callee) {
        return true;
    }
    let point = &caller.expressions[call.arguments[0]];
    name(caller) == "effect" && matches!(point, Expression::FunctionArgument(0))
}

fn name(function: &Function) -> &str {
    function.name.as_deref().unwrap_or_default()
}

fn collect_calls<'a>(block: &'a Block, calls: &mut Vec<Call<'a>>) {
    for statement in block {
        match statement {
            Statement::Call {
                function,
                arguments,
                ..
            } => calls.push(Call {
                callee: *function,
                arguments,
            }),
            Statement::Block(inner) => collect_calls(inner, calls),
            Statement::If { accept, reject, .. } => {
                collect_calls(accept, calls);
                collect_calls(reject, calls);
            }
            Statement::Loop {
                body, continuing, ..
            } => {
                collect_calls(body, calls);
                collect_calls(continuing, calls);
            }
            Statement::Switch { cases, .. } => {
                for case in cases {
                    collect_calls(&case.body, calls);
                }
            }
            _ => {}
        }
    }
}
