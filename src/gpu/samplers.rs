//! The samplers. A shader chooses one by its variable's name.

use wgpu::{AddressMode, FilterMode, MipmapFilterMode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SamplerKind {
    /// These two clamp at the edges.
    Bilinear,
    Trilinear,
    /// It repeats, and is trilinear.
    Tiling,
}

impl SamplerKind {
    pub fn of_variable(name: &str) -> Self {
        if name.ends_with("tiling_sampler") {
            Self::Tiling
        } else if name.ends_with("trilinear_sampler") {
            Self::Trilinear
        } else {
            Self::Bilinear
        }
    }
}

pub struct Samplers {
    bilinear: wgpu::Sampler,
    trilinear: wgpu::Sampler,
    tiling: wgpu::Sampler,
}

impl Samplers {
    pub fn new(device: &wgpu::Device) -> Self {
        let create = |mipmap_filter: MipmapFilterMode, at_edges: AddressMode| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("fxrun"),
                address_mode_u: at_edges,
                address_mode_v: at_edges,
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                mipmap_filter,
                ..Default::default()
            })
        };
        Self {
            bilinear: create(MipmapFilterMode::Nearest, AddressMode::ClampToEdge),
            trilinear: create(MipmapFilterMode::Linear, AddressMode::ClampToEdge),
            tiling: create(MipmapFilterMode::Linear, AddressMode::Repeat),
        }
    }

    pub fn get(&self, kind: SamplerKind) -> &wgpu::Sampler {
        match kind {
            SamplerKind::Bilinear => &self.bilinear,
            SamplerKind::Trilinear => &self.trilinear,
            SamplerKind::Tiling => &self.tiling,
        }
    }
}
