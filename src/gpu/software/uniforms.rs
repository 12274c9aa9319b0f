//! Keeps lavapipe from seeing that a shader's values are uniform, and from reading them slowly.
//!
//! Where a shader branches on a uniform, Mesa 22 compiles it anew with the value filled in each
//! time it is bound, and frees none of the copies: over half a megabyte a frame. It leaves a shader
//! alone whose values might differ between pixels.
//!
//! It also reads a uniform lane by lane, except at the top of a vertex or compute shader. A flat
//! input costs a fifth of that.

use indexmap::IndexSet;
use wgpu::naga::{
    AddressSpace, BinaryOperator, Binding, Block, Expression, Function, FunctionArgument,
    FunctionResult, GlobalVariable, Handle, Interpolation, Literal, Module, Scalar, ScalarKind,
    ShaderStage, Span, Statement, StructMember, Type, TypeInner, UniqueArena, VectorSize,
    valid::ModuleInfo,
};

use super::{Code, functions, part_of, place_of};

/// A float in a uniform: the global, and the indices that lead to it.
type Float = (Handle<GlobalVariable>, Vec<u32>);

/// Makes each uniform a private copy. A vertex shader that gives only a position hands on up to
/// `varyings` vectors of them.
pub fn hide_uniforms(module: &mut Module, info: &ModuleInfo, varyings: usize) {
    let results = module
        .entry_points
        .iter()
        .filter(|entry| entry.stage == ShaderStage::Vertex)
        .filter_map(|entry| entry.function.result.as_ref());
    let has_room = results.into_iter().any(|result| result.binding.is_some());
    let handed: Vec<_> = floats_read(module)
        .into_iter()
        .take(if has_room { 4 * varyings } else { 0 })
        .collect();
    let uniforms: Vec<_> = module
        .global_variables
        .iter()
        .filter(|(_, global)| global.space == AddressSpace::Uniform)
        .map(|(id, _)| id)
        .collect();
    let split = |copy: Handle<GlobalVariable>| {
        let bound = module.global_variables[copy].clone();
        module.global_variables[copy].space = AddressSpace::Private;
        (copy, module.global_variables.append(bound, Span::UNDEFINED))
    };
    let pairs: Vec<_> = uniforms.into_iter().map(split).collect();
    let inner = TypeInner::Vector {
        size: VectorSize::Quad,
        scalar: Scalar::F32,
    };
    let vector = module
        .types
        .insert(Type { name: None, inner }, Span::UNDEFINED);
    for (index, entry) in module.entry_points.iter_mut().enumerate() {
        let hands_on = entry.stage == ShaderStage::Vertex && !handed.is_empty();
        let used: Vec<_> = pairs
            .iter()
            .copied()
            .filter(|&(copy, _)| hands_on || !info.get_entry_point(index)[copy].is_empty())
            .collect();
        let mut code = Code::new(&mut entry.function);
        fill_copies(&mut code, &module.types, &used, hands_on);
        if entry.stage == ShaderStage::Fragment {
            receive(&mut code, &handed, vector);
        }
        let body = std::mem::take(&mut code.function.body);
        code.block.extend_block(body);
        entry.function.body = code.block;
        if hands_on {
            hand_on(&mut entry.function, &mut module.types, &handed, vector);
        }
    }
}

/// The floats that are read from uniforms. Those read singly come first, since part of a whole
/// vector may go unused.
fn floats_read(module: &mut Module) -> IndexSet<Float> {
    let loads = functions(module).flat_map(|function| {
        let place = |(_, expression): (_, &Expression)| {
            if let Expression::Load { pointer } = *expression {
                place_of(function, pointer)
            } else {
                None
            }
        };
        function.expressions.iter().filter_map(place)
    });
    let places: Vec<_> = loads
        .filter(|place| {
            place.element.is_none()
                && module.global_variables[place.global].space == AddressSpace::Uniform
        })
        .collect();
    let mut reads = Vec::new();
    for place in places {
        let descend =
            |whole, &index| part_of(&mut module.types, whole, index).map(|(part, _)| part);
        let ty = place
            .path
            .iter()
            .try_fold(module.global_variables[place.global].ty, descend);
        match ty.map(|ty| &module.types[ty].inner) {
            Some(TypeInner::Scalar(Scalar::F32)) => reads.push(vec![(place.global, place.path)]),
            Some(&TypeInner::Vector {
                size,
                scalar: Scalar::F32,
            }) => reads.push(
                (0..size as u32)
                    .map(|lane| (place.global, [&place.path[..], &[lane]].concat()))
                    .collect(),
            ),
            _ => {}
        }
    }
    reads.sort_by_key(Vec::len);
    reads.into_iter().flatten().collect()
}

/// Unless `is_plain`, the copies are filled under a condition that always holds but depends on the
/// entry point's input.
fn fill_copies(
    code: &mut Code,
    types: &UniqueArena<Type>,
    pairs: &[(Handle<GlobalVariable>, Handle<GlobalVariable>)],
    is_plain: bool,
) {
    let mut accept = Block::new();
    for &(copy, bound) in pairs {
        let [copy, bound] =
            [copy, bound].map(|global| code.add(Expression::GlobalVariable(global)));
        accept.push(
            Statement::Store {
                pointer: copy,
                value: code.add(Expression::Load { pointer: bound }),
            },
            Span::UNDEFINED,
        );
    }
    let Some(mut ty) = code
        .function
        .arguments
        .first()
        .map(|argument| argument.ty)
        .filter(|_| !is_plain)
    else {
        return code.block.extend_block(accept);
    };
    let mut input = code.add(Expression::FunctionArgument(0));
    while let TypeInner::Struct { members, .. } = &types[ty].inner {
        ty = members[0].ty;
        input = code.part(input, &[0]);
    }
    if let TypeInner::Vector { .. } = types[ty].inner {
        input = code.part(input, &[0]);
    }
    let left = code.add(Expression::As {
        expr: input,
        kind: ScalarKind::Float,
        convert: Some(4),
    });
    let right = code.add(Expression::Literal(Literal::F32(1e30)));
    let condition = code.add(Expression::Binary {
        op: BinaryOperator::Less,
        left,
        right,
    });
    code.push(Statement::If {
        condition,
        accept,
        reject: Block::new(),
    });
}

fn flat(location: usize) -> Option<Binding> {
    let location = location as u32;
    let interpolation = Some(Interpolation::Flat);
    Some(Binding::Location {
        location,
        interpolation,
        sampling: None,
        blend_src: None,
        per_primitive: false,
    })
}

fn pointer_to(code: &mut Code, (global, path): &Float) -> Handle<Expression> {
    let whole = code.add(Expression::GlobalVariable(*global));
    code.part(whole, path)
}

/// Adds the floats to what a vertex shader returns in its last statement.
fn hand_on(
    function: &mut Function,
    types: &mut UniqueArena<Type>,
    floats: &[Float],
    vector: Handle<Type>,
) {
    let (
        Some(&Statement::Return {
            value: Some(position),
        }),
        Some(result),
    ) = (function.body.last(), function.result.take())
    else {
        return;
    };
    function.body.cull(function.body.len() - 1..);
    let mut code = Code::new(function);
    let mut components = vec![position];
    for four in floats.chunks(4) {
        let pointers: Vec<_> = four
            .iter()
            .cycle()
            .take(4)
            .map(|float| pointer_to(&mut code, float))
            .collect();
        let lanes = pointers
            .into_iter()
            .map(|pointer| code.add(Expression::Load { pointer }))
            .collect();
        components.push(code.add(Expression::Compose {
            ty: vector,
            components: lanes,
        }));
    }
    let bindings = [result.binding]
        .into_iter()
        .chain((0..components.len() - 1).map(flat));
    let members = bindings
        .zip(0..)
        .map(|(binding, index)| StructMember {
            name: None,
            ty: vector,
            binding,
            offset: 16 * index,
        })
        .collect();
    let ty = types.insert(
        Type {
            name: None,
            inner: TypeInner::Struct {
                members,
                span: 16 * components.len() as u32,
            },
        },
        Span::UNDEFINED,
    );
    let value = Some(code.add(Expression::Compose { ty, components }));
    code.push(Statement::Return { value });
    let ending = code.block;
    function.body.extend_block(ending);
    function.result = Some(FunctionResult { ty, binding: None });
}

/// Writes the floats that were handed on over their copies, after which the driver drops its own
/// reads of them.
fn receive(code: &mut Code, floats: &[Float], vector: Handle<Type>) {
    for (location, four) in floats.chunks(4).enumerate() {
        let input = code.add(Expression::FunctionArgument(
            code.function.arguments.len() as u32
        ));
        code.function.arguments.push(FunctionArgument {
            name: None,
            ty: vector,
            binding: flat(location),
        });
        for (float, lane) in four.iter().zip(0..) {
            let pointer = pointer_to(code, float);
            let value = code.part(input, &[lane]);
            code.push(Statement::Store { pointer, value });
        }
    }
}
