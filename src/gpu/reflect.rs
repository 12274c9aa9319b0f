//! Shaders name their resources and leave out the binding numbers. This file finds the resources
//! that a pipeline uses, numbers them, and works out their layout.

use std::num::NonZeroU64;

use glam::UVec3;
use wgpu::{
    BindingType, ShaderStages,
    naga::{
        self, AddressSpace, GlobalVariable, Handle, ImageClass, ShaderStage, StorageAccess,
        TypeInner,
        compact::{KeepUnused, compact},
        valid::{Capabilities, GlobalUse, ModuleInfo, ValidationFlags, Validator},
    },
};

use super::{driver::Dialect, prune::prune_branches, software};
use crate::graph::{Access, Bindings, Pipeline, PipelineKind, Resource};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Uniform {
        bytes: Option<NonZeroU64>,
    },
    Buffer,
    /// A buffer that is read from a copy in a texture.
    Mirror,
    Texture,
    Sampler,
}

/// A shader's variable that must be bound.
#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub kind: VariableKind,
    pub is_written: bool,
}

impl Variable {
    /// What a pass binds to it, or what is wrong with that. It must not be a sampler.
    pub fn resolve(&self, bindings: &Bindings) -> Result<Resource, String> {
        let name = &self.name;
        let Some(binding) = bindings.get(name) else {
            return Err(format!("binds nothing to `{name}`"));
        };
        if self.is_written && binding.access == Access::Read {
            return Err(format!("says that it reads `{name}`, but writes it"));
        }
        match (self.kind, binding.resource) {
            (VariableKind::Uniform { .. }, Resource::Uniform(_))
            | (VariableKind::Buffer | VariableKind::Mirror, Resource::Buffer(_))
            | (VariableKind::Texture, Resource::Texture(_)) => Ok(binding.resource),
            (kind, resource) => Err(format!("binds {resource:?} to `{name}`, a {kind:?}")),
        }
    }
}

pub struct Reflection {
    /// Only what the pipeline's entry points use, with binding numbers.
    pub module: naga::Module,
    /// In the order of those numbers.
    pub variables: Vec<Variable>,
    pub layout: Vec<wgpu::BindGroupLayoutEntry>,
    /// Zero for a render pipeline.
    pub workgroup_size: UVec3,
}

/// Fails with the shader compiler's report.
pub fn reflect(
    pipeline: &Pipeline,
    dialect: Dialect,
    limits: &wgpu::Limits,
) -> Result<Reflection, String> {
    let source = pipeline.wgsl();
    let mut module =
        naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source))?;
    module.entry_points.retain(|entry| match pipeline.kind() {
        PipelineKind::Compute { entry_point } => entry.name == *entry_point,
        PipelineKind::Render(_) => entry.stage != ShaderStage::Compute,
    });
    let Some(first_entry) = module.entry_points.first() else {
        return Err(format!("it has no entry point for {:?}", pipeline.kind()));
    };
    let workgroup_size = UVec3::from(first_entry.workgroup_size);

    let mut info = drop_unused(&mut module, &source)?;
    // That adapter reads zeros from buffers for the pixels beside a triangle, which spoils
    // derivatives along every edge.
    let needs_mirrors = dialect == Dialect::Safe && pipeline.code().derives_from_buffers();
    if dialect == Dialect::Software || needs_mirrors {
        let most = limits.max_storage_textures_per_shader_stage as usize;
        software::read_from_mirrors(&mut module, most);
        info = drop_unused(&mut module, &source)?;
    }
    if dialect != Dialect::Plain && pipeline.code().may_branch_on_uniforms() {
        let varyings = match dialect {
            // The position takes one.
            Dialect::Software => limits.max_inter_stage_shader_variables as usize - 1,
            _ => 0,
        };
        software::hide_uniforms(&mut module, &info, varyings);
    }

    let mut reflection = Reflection {
        module,
        variables: Vec::new(),
        layout: Vec::new(),
        workgroup_size,
    };
    let globals = reflection.module.global_variables.iter();
    let handles: Vec<_> = globals.map(|(handle, _)| handle).collect();
    for handle in handles {
        reflection.bind(handle, &info);
    }
    Ok(reflection)
}

fn drop_unused(module: &mut naga::Module, source: &str) -> Result<ModuleInfo, String> {
    let validate = |module: &naga::Module| {
        let checks = ValidationFlags::all() - ValidationFlags::BINDINGS;
        Validator::new(checks, Capabilities::empty())
            .validate(module)
            .map_err(|error| error.emit_to_string(source))
    };
    // Only a valid module can be compacted.
    validate(module)?;
    prune_branches(module);
    compact(module, KeepUnused::No);
    validate(module)
}

/// How a pipeline's entry points use a variable.
struct Uses {
    stages: ShaderStages,
    is_written: bool,
    is_filtered: bool,
}

impl Reflection {
    /// Gives a variable the next binding number, if it is of a kind that is bound.
    fn bind(&mut self, handle: Handle<GlobalVariable>, info: &ModuleInfo) {
        let global = &self.module.global_variables[handle];
        let inner = &self.module.types[global.ty].inner;
        let bytes = NonZeroU64::new(inner.size(self.module.to_ctx()).into());
        let uses = self.uses(handle, info);
        let buffer = |ty: wgpu::BufferBindingType| BindingType::Buffer {
            ty,
            has_dynamic_offset: ty == wgpu::BufferBindingType::Uniform,
            min_binding_size: bytes,
        };
        let name = global.name.as_deref().unwrap_or_default();
        let mirrored_name = name.strip_prefix(software::MIRROR_PREFIX);
        let (kind, ty) = match (global.space, inner) {
            (AddressSpace::Uniform, _) => (
                VariableKind::Uniform { bytes },
                buffer(wgpu::BufferBindingType::Uniform),
            ),
            (AddressSpace::Storage { access }, _) => {
                let read_only = !access.contains(StorageAccess::STORE);
                let ty = buffer(wgpu::BufferBindingType::Storage { read_only });
                (VariableKind::Buffer, ty)
            }
            (_, TypeInner::Sampler { .. }) => (
                VariableKind::Sampler,
                BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            ),
            (_, &TypeInner::Image { dim, class, .. }) => {
                let kind = match mirrored_name {
                    Some(_) => VariableKind::Mirror,
                    None => VariableKind::Texture,
                };
                (kind, texture_binding(dim, class, uses.is_filtered))
            }
            _ => return,
        };

        let binding = self.variables.len() as u32;
        self.variables.push(Variable {
            name: mirrored_name.unwrap_or(name).into(),
            kind,
            is_written: uses.is_written,
        });
        self.layout.push(wgpu::BindGroupLayoutEntry {
            binding,
            visibility: uses.stages,
            ty,
            count: None,
        });
        self.module.global_variables[handle].binding =
            Some(naga::ResourceBinding { group: 0, binding });
    }

    fn uses(&self, handle: Handle<GlobalVariable>, info: &ModuleInfo) -> Uses {
        let mut uses = Uses {
            stages: ShaderStages::NONE,
            is_written: false,
            is_filtered: false,
        };
        let is_uniform = self.module.global_variables[handle].space == AddressSpace::Uniform;
        for (index, entry) in self.module.entry_points.iter().enumerate() {
            let stage = wgpu_naga_bridge::map_naga_stage(entry.stage);
            // `hide_uniforms` adds uniforms that `info` does not know, and reads them in any stage.
            if is_uniform {
                uses.stages |= stage;
                continue;
            }
            let function = info.get_entry_point(index);
            let usage = function[handle];
            uses.stages.set(stage, !usage.is_empty());
            uses.is_written |= usage.intersects(GlobalUse::WRITE | GlobalUse::ATOMIC);
            let mut sampled = function.sampling_set.iter();
            uses.is_filtered |= sampled.any(|pair| pair.image == handle);
        }
        uses
    }
}

fn texture_binding(
    dimension: naga::ImageDimension,
    class: ImageClass,
    is_filtered: bool,
) -> BindingType {
    let view_dimension = match dimension {
        naga::ImageDimension::D1 => wgpu::TextureViewDimension::D1,
        naga::ImageDimension::D2 => wgpu::TextureViewDimension::D2,
        naga::ImageDimension::D3 => wgpu::TextureViewDimension::D3,
        naga::ImageDimension::Cube => wgpu::TextureViewDimension::Cube,
    };
    let sampled = |sample_type, multisampled| BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled,
    };
    match class {
        ImageClass::Sampled { kind, multi } => {
            let sample_type = match kind {
                naga::ScalarKind::Sint => wgpu::TextureSampleType::Sint,
                naga::ScalarKind::Uint => wgpu::TextureSampleType::Uint,
                // What is only loaded may have a format that cannot be filtered.
                _ => wgpu::TextureSampleType::Float {
                    filterable: is_filtered,
                },
            };
            sampled(sample_type, multi)
        }
        ImageClass::Depth { multi } => sampled(wgpu::TextureSampleType::Depth, multi),
        ImageClass::Storage { format, access } => {
            let is_loaded = access.contains(StorageAccess::LOAD);
            let is_stored = access.contains(StorageAccess::STORE);
            let access = match (is_loaded, is_stored) {
                (true, true) => wgpu::StorageTextureAccess::ReadWrite,
                (true, false) => wgpu::StorageTextureAccess::ReadOnly,
                (false, _) => wgpu::StorageTextureAccess::WriteOnly,
            };
            BindingType::StorageTexture {
                access,
                format: wgpu_naga_bridge::map_storage_format_from_naga(format),
                view_dimension,
            }
        }
        ImageClass::External => BindingType::ExternalTexture,
    }
}
