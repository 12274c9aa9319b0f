//! Rewrites shaders for older versions of Mesa's software adapter, so that their source can stay as
//! a real GPU wants it.

mod mirrors;
mod uniforms;

use wgpu::naga::{
    Block, Expression, Function, GlobalVariable, Handle, Module, Span, Statement, Type, TypeInner,
};

pub use mirrors::{MIRROR_PREFIX, MIRROR_WIDTH, read_from_mirrors};
pub use uniforms::hide_uniforms;

/// Statements that are being written for a function.
struct Code<'f> {
    function: &'f mut Function,
    block: Block,
}

impl<'f> Code<'f> {
    fn new(function: &'f mut Function) -> Self {
        Self {
            function,
            block: Block::new(),
        }
    }

    fn push(&mut self, statement: Statement) {
        self.block.push(statement, Span::UNDEFINED);
    }

    fn emit(&mut self, handle: Handle<Expression>) {
        if !self.function.expressions[handle].needs_pre_emit() {
            self.push(Statement::Emit(wgpu::naga::Range::new_from_bounds(
                handle, handle,
            )));
        }
    }

    fn add(&mut self, expression: Expression) -> Handle<Expression> {
        let handle = self
            .function
            .expressions
            .append(expression, Span::UNDEFINED);
        self.emit(handle);
        handle
    }

    fn part(&mut self, base: Handle<Expression>, path: &[u32]) -> Handle<Expression> {
        path.iter().fold(base, |base, &index| {
            self.add(Expression::AccessIndex { base, index })
        })
    }
}

/// A pointer into a global: the one index that is not a constant, if it comes first, and the
/// constant ones.
struct GlobalPointer {
    global: Handle<GlobalVariable>,
    element: Option<Handle<Expression>>,
    path: Vec<u32>,
}

fn place_of(function: &Function, pointer: Handle<Expression>) -> Option<GlobalPointer> {
    match function.expressions[pointer] {
        Expression::GlobalVariable(global) => Some(GlobalPointer {
            global,
            element: None,
            path: Vec::new(),
        }),
        Expression::Access { base, index } => {
            let whole = place_of(function, base)
                .filter(|whole| whole.element.is_none() && whole.path.is_empty())?;
            Some(GlobalPointer {
                element: Some(index),
                ..whole
            })
        }
        Expression::AccessIndex { base, index } => {
            place_of(function, base).map(|outer| GlobalPointer {
                path: [outer.path, vec![index]].concat(),
                ..outer
            })
        }
        _ => None,
    }
}

/// The type of a part of a value, and its offset in bytes. `None` past the last part.
fn part_of(
    types: &mut wgpu::naga::UniqueArena<Type>,
    whole: Handle<Type>,
    index: u32,
) -> Option<(Handle<Type>, u32)> {
    let (inner, offset) = match types[whole].inner {
        TypeInner::Struct { ref members, .. } => {
            return members
                .get(index as usize)
                .map(|member| (member.ty, member.offset));
        }
        TypeInner::Array { base, size, stride } => {
            return (!matches!(size, wgpu::naga::ArraySize::Constant(length) if index >= length.get())).then_some((base, index * stride));
        }
        TypeInner::Matrix {
            columns,
            rows,
            scalar,
        } if index < columns as u32 => (
            TypeInner::Vector { size: rows, scalar },
            index * 4 * (rows as u32).next_power_of_two(),
        ),
        TypeInner::Vector { size, scalar } if index < size as u32 => {
            (TypeInner::Scalar(scalar), index * 4)
        }
        _ => return None,
    };
    Some((
        types.insert(Type { name: None, inner }, Span::UNDEFINED),
        offset,
    ))
}

fn functions(module: &Module) -> impl Iterator<Item = &Function> {
    module
        .functions
        .iter()
        .map(|(_, function)| function)
        .chain(module.entry_points.iter().map(|entry| &entry.function))
}
