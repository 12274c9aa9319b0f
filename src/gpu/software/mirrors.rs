//! Reads storage buffers from copies in textures.
//!
//! Lavapipe reads a buffer in a loop over its lanes, and a storage texture for all of them at once,
//! six times as fast.

use rustc_hash::FxHashMap;
use wgpu::naga::{
    AddressSpace, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, ImageClass,
    ImageDimension, Literal, LocalVariable, Module, Scalar, ScalarKind, Span, Statement,
    StorageAccess, StorageFormat, Type, TypeInner, UniqueArena, VectorSize,
};

use super::{Code, part_of, place_of};

/// Words in a row of a mirror. The largest buffer then has as many rows as wgpu's default limit
/// allows.
pub const MIRROR_WIDTH: u32 = 4096;
/// Comes before the buffer's name.
pub const MIRROR_PREFIX: &str = "mirror of ";

struct Rewriter<'m> {
    types: &'m mut UniqueArena<Type>,
    /// Each buffer's type and its mirror.
    mirrors: FxHashMap<Handle<GlobalVariable>, (Handle<Type>, Handle<GlobalVariable>)>,
}

/// Mirrors the arrays that are declared read-only, while a stage has room for `most` storage
/// textures. Particle states are not, since a copy would double their memory.
pub fn read_from_mirrors(module: &mut Module, most: usize) {
    let is_stored = |global: &GlobalVariable| {
        matches!(
            module.types[global.ty].inner,
            TypeInner::Image {
                class: ImageClass::Storage { .. },
                ..
            }
        )
    };
    let room = most.saturating_sub(
        module
            .global_variables
            .iter()
            .filter(|(_, global)| is_stored(global))
            .count(),
    );
    let read_only = AddressSpace::Storage {
        access: StorageAccess::LOAD,
    };
    let buffers = module.global_variables.iter().filter(|(_, global)| {
        let is_array = matches!(module.types[global.ty].inner, TypeInner::Array { .. });
        global.space == read_only && is_array
    });
    let buffers: Vec<_> = buffers
        .map(|(handle, global)| (handle, global.clone()))
        .take(room)
        .collect();
    let class = ImageClass::Storage {
        format: StorageFormat::R32Uint,
        access: StorageAccess::LOAD,
    };
    let inner = TypeInner::Image {
        dim: ImageDimension::D2,
        arrayed: false,
        class,
    };
    let ty = module
        .types
        .insert(Type { name: None, inner }, Span::UNDEFINED);
    let mut mirrors = FxHashMap::default();
    for (handle, buffer) in buffers {
        let name = buffer.name.map(|name| format!("{MIRROR_PREFIX}{name}"));
        let mirror = GlobalVariable {
            name,
            space: AddressSpace::Handle,
            ty,
            ..buffer
        };
        mirrors.insert(
            handle,
            (
                buffer.ty,
                module.global_variables.append(mirror, Span::UNDEFINED),
            ),
        );
    }
    let mut rewriter = Rewriter {
        types: &mut module.types,
        mirrors,
    };
    let entries = module
        .entry_points
        .iter_mut()
        .map(|entry| &mut entry.function);
    for function in module
        .functions
        .iter_mut()
        .map(|(_, function)| function)
        .chain(entries)
    {
        let mut body = std::mem::take(&mut function.body);
        rewriter.rewrite(function, &mut body);
        function.body = body;
    }
}

impl Rewriter<'_> {
    fn rewrite(&mut self, function: &mut Function, block: &mut Block) {
        let mut code = Code::new(function);
        for (mut statement, _) in std::mem::take(block).span_into_iter() {
            let inner = match &mut statement {
                Statement::Emit(range) => {
                    let redirected: Vec<_> = range
                        .clone()
                        .map(|handle| (handle, self.redirect(code.function, handle)))
                        .collect();
                    for (handle, read) in redirected {
                        read.into_iter()
                            .for_each(|read| self.fetch(&mut code, read));
                        code.emit(handle);
                    }
                    continue;
                }
                Statement::Block(inner) => vec![inner],
                Statement::If { accept, reject, .. } => vec![accept, reject],
                Statement::Loop {
                    body, continuing, ..
                } => vec![body, continuing],
                Statement::Switch { cases, .. } => {
                    cases.iter_mut().map(|case| &mut case.body).collect()
                }
                _ => Vec::new(),
            };
            inner
                .into_iter()
                .for_each(|inner| self.rewrite(code.function, inner));
            code.push(statement);
        }
        *block = code.block;
    }

    /// Points a load from a mirrored buffer at a new local, since an expression can use only those
    /// that come before it.
    fn redirect(&mut self, function: &mut Function, load: Handle<Expression>) -> Option<Read> {
        let Expression::Load { pointer } = function.expressions[load] else {
            return None;
        };
        let place = place_of(function, pointer)?;
        let &(array, mirror) = self.mirrors.get(&place.global)?;
        let element = place.element?;
        let (first, stride) = part_of(self.types, array, 1)?;
        let descend = |(whole, offset), &index| {
            part_of(self.types, whole, index).map(|(part, further)| (part, offset + further))
        };
        let (ty, offset) = place.path.iter().try_fold((first, 0), descend)?;
        let local = function.local_variables.append(
            LocalVariable {
                name: None,
                ty,
                init: None,
            },
            Span::UNDEFINED,
        );
        function.expressions[pointer] = Expression::LocalVariable(local);
        Some(Read {
            mirror,
            element,
            stride,
            offset,
            ty,
            pointer,
        })
    }

    fn fetch(&mut self, code: &mut Code, read: Read) {
        let element = code.add(Expression::As {
            expr: read.element,
            kind: ScalarKind::Uint,
            convert: Some(4),
        });
        let first = with(code, element, BinaryOperator::Multiply, read.stride / 4);
        let image = code.add(Expression::GlobalVariable(read.mirror));
        let value = self.value(code, image, first, read.ty, read.offset);
        code.push(Statement::Store {
            pointer: read.pointer,
            value,
        });
    }

    /// What lies `offset` bytes after the word `first`.
    fn value(
        &mut self,
        code: &mut Code,
        image: Handle<Expression>,
        first: Handle<Expression>,
        ty: Handle<Type>,
        offset: u32,
    ) -> Handle<Expression> {
        let TypeInner::Scalar(Scalar { kind, .. }) = self.types[ty].inner else {
            let parts: Vec<_> = (0..)
                .map_while(|index| part_of(self.types, ty, index))
                .collect();
            let components = parts
                .into_iter()
                .map(|(part, further)| self.value(code, image, first, part, offset + further))
                .collect();
            return code.add(Expression::Compose { ty, components });
        };
        let word = with(code, first, BinaryOperator::Add, offset / 4);
        let components = vec![
            with(code, word, BinaryOperator::And, MIRROR_WIDTH - 1),
            with(code, word, BinaryOperator::ShiftRight, MIRROR_WIDTH.ilog2()),
        ];
        let pair = Type {
            name: None,
            inner: TypeInner::Vector {
                size: VectorSize::Bi,
                scalar: Scalar::U32,
            },
        };
        let coordinate = code.add(Expression::Compose {
            ty: self.types.insert(pair, Span::UNDEFINED),
            components,
        });
        let texel = code.add(Expression::ImageLoad {
            image,
            coordinate,
            array_index: None,
            sample: None,
            level: None,
        });
        let expr = code.part(texel, &[0]);
        code.add(Expression::As {
            expr,
            kind,
            convert: None,
        })
    }
}

/// A value of the type `ty`, which lies `offset` bytes into an element and is wanted at `pointer`.
struct Read {
    mirror: Handle<GlobalVariable>,
    element: Handle<Expression>,
    stride: u32,
    offset: u32,
    ty: Handle<Type>,
    pointer: Handle<Expression>,
}

fn with(
    code: &mut Code,
    left: Handle<Expression>,
    op: BinaryOperator,
    constant: u32,
) -> Handle<Expression> {
    let right = code.add(Expression::Literal(Literal::U32(constant)));
    code.add(Expression::Binary { op, left, right })
}
