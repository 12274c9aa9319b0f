//! Pipelines as descriptions. They are cheap to make, and equal ones are compiled once.

use std::{
    any::TypeId,
    fmt::Debug,
    hash::{Hash, Hasher},
    sync::Arc,
};

use indexmap::IndexSet;

use crate::{
    linker::Linker,
    value::{StructLayout, hash},
};

/// A shader that is put together only if it has to be compiled. Its type and its hash must decide
/// its WGSL.
pub trait ShaderCode: Debug + Send + Sync + 'static {
    /// Imports its files, and provides the generated modules that they import.
    fn link(&self, linker: &mut Linker);

    /// Whether any of it is a user's, which may loop for ever or read out of bounds.
    fn has_user_code(&self) -> bool {
        false
    }

    /// Whether it takes derivatives of what it reads from buffers.
    fn derives_from_buffers(&self) -> bool {
        false
    }

    /// False spares it a workaround that costs time on an old software adapter.
    fn may_branch_on_uniforms(&self) -> bool {
        true
    }
}

/// A file under `shaders/` that is the same in every pipeline.
#[derive(Clone, Copy, Debug)]
pub struct ShaderFile {
    name: &'static str,
    structs: &'static [StructLayout],
}

impl ShaderFile {
    /// `name` is its path without `.wgsl`.
    pub const fn new(name: &'static str) -> Self {
        Self { name, structs: &[] }
    }

    /// With the Rust structs that it imports, each as `shared/Name`.
    pub const fn sharing(self, structs: &'static [StructLayout]) -> Self {
        Self { structs, ..self }
    }

    /// Its name without the folder.
    pub fn stem(&self) -> &'static str {
        self.name.rsplit('/').next().unwrap_or(self.name)
    }
}

impl Hash for ShaderFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl ShaderCode for ShaderFile {
    fn link(&self, linker: &mut Linker) {
        for layout in self.structs {
            linker.provide_struct(layout);
        }
        linker.import(self.name);
    }
}

/// The fixed parts of a render pipeline. Its shader has one vertex and one fragment entry point.
#[derive(Clone, Debug, Default, Hash)]
pub struct RenderState {
    pub targets: Vec<Option<wgpu::ColorTargetState>>,
    pub depth: Option<wgpu::DepthStencilState>,
    pub vertex_buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    pub primitive: wgpu::PrimitiveState,
    pub multisample: wgpu::MultisampleState,
}

#[derive(Debug, Hash)]
pub enum PipelineKind {
    Compute { entry_point: &'static str },
    Render(RenderState),
}

#[derive(Debug)]
struct Parts<Code: ?Sized> {
    kind: PipelineKind,
    code: Code,
}

#[derive(Clone, Debug)]
pub struct Pipeline {
    /// A hash of all that it is made from.
    key: u64,
    parts: Arc<Parts<dyn ShaderCode>>,
}

impl Pipeline {
    pub fn compute(code: impl ShaderCode + Hash, entry_point: &'static str) -> Self {
        Self::new(code, PipelineKind::Compute { entry_point })
    }

    pub fn render(code: impl ShaderCode + Hash, state: RenderState) -> Self {
        Self::new(code, PipelineKind::Render(state))
    }

    fn new<Code: ShaderCode + Hash>(code: Code, kind: PipelineKind) -> Self {
        Self {
            key: hash::key((TypeId::of::<Code>(), &code, &kind)),
            parts: Arc::new(Parts { kind, code }),
        }
    }

    pub fn key(&self) -> u64 {
        self.key
    }

    pub fn kind(&self) -> &PipelineKind {
        &self.parts.kind
    }

    pub fn is_compute(&self) -> bool {
        matches!(self.kind(), PipelineKind::Compute { .. })
    }

    pub fn code(&self) -> &dyn ShaderCode {
        &self.parts.code
    }

    pub fn wgsl(&self) -> String {
        let mut linker = Linker::default();
        self.code().link(&mut linker);
        linker.link()
    }
}

impl PartialEq for Pipeline {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Pipeline {}

impl Hash for Pipeline {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

/// Pipelines that are worth compiling before a frame needs them, each once.
pub type PipelineList = IndexSet<Pipeline>;
