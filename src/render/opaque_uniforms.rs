//! Hides from the compiler that a shader's values are uniform.
//!
//! Where a shader branches on a uniform, lavapipe in Mesa 22 compiles it anew with the value filled in each time it is bound, and
//! frees none of the copies: over half a megabyte a frame. It leaves a shader alone whose values might differ between pixels.

use wgpu::naga::{
    self, AddressSpace, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal, Module, Span, Statement, TypeInner,
};

/// Makes each uniform a private copy, filled under a condition that always holds but depends on the entry point's input.
pub fn hide(module: &mut Module, info: &naga::valid::ModuleInfo) {
    let is_used = |entry: usize, global: Handle<GlobalVariable>| !info.get_entry_point(entry)[global].is_empty();
    let uniforms: Vec<_> =
        module.global_variables.iter().filter(|(_, global)| global.space == AddressSpace::Uniform).map(|(id, _)| id).collect();
    let split = |copy: Handle<GlobalVariable>| {
        let bound = module.global_variables[copy].clone();
        module.global_variables[copy].space = AddressSpace::Private;
        (copy, module.global_variables.append(bound, Span::UNDEFINED))
    };
    let pairs: Vec<_> = uniforms.into_iter().map(split).collect();
    for (index, entry) in module.entry_points.iter_mut().enumerate() {
        let (function, mut body, mut fill) = (&mut entry.function, Block::new(), Block::new());
        let Some(mut ty) = function.arguments.first().map(|argument| argument.ty) else { continue };
        let mut input = add(function, &mut body, Expression::FunctionArgument(0));
        while let TypeInner::Struct { members, .. } = &module.types[ty].inner {
            (ty, input) = (members[0].ty, add(function, &mut body, Expression::AccessIndex { base: input, index: 0 }));
        }
        if let TypeInner::Vector { .. } = module.types[ty].inner {
            input = add(function, &mut body, Expression::AccessIndex { base: input, index: 0 });
        }
        let left = add(function, &mut body, Expression::As { expr: input, kind: naga::ScalarKind::Float, convert: Some(4) });
        let right = add(function, &mut body, Expression::Literal(Literal::F32(1e30)));
        let condition = add(function, &mut body, Expression::Binary { op: BinaryOperator::Less, left, right });
        for &(copy, bound) in pairs.iter().filter(|&&(copy, _)| is_used(index, copy)) {
            let [copy, bound] = [copy, bound].map(|global| add(function, &mut fill, Expression::GlobalVariable(global)));
            let value = add(function, &mut fill, Expression::Load { pointer: bound });
            fill.push(Statement::Store { pointer: copy, value }, Span::UNDEFINED);
        }
        body.push(Statement::If { condition, accept: fill, reject: Block::new() }, Span::UNDEFINED);
        body.extend_block(std::mem::take(&mut function.body));
        function.body = body;
    }
}

fn add(function: &mut Function, block: &mut Block, expression: Expression) -> Handle<Expression> {
    let (before, is_computed) = (function.expressions.len(), !expression.needs_pre_emit());
    let handle = function.expressions.append(expression, Span::UNDEFINED);
    if is_computed {
        block.push(Statement::Emit(function.expressions.range_from(before)), Span::UNDEFINED);
    }
    handle
}
