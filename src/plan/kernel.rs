//! Every pipeline that a plan can name, and its WGSL.

use std::sync::Arc;

use wgpu::TextureFormat;

use crate::{
    effect::{Gathered, Input, Program, Shader, Step, material_source, wgsl},
    particles::Features,
    value::{Blend, QuadKind},
};

/// What the shading of quads is specialised for.
#[derive(Clone, Debug, Default, Hash)]
pub struct Shading {
    pub kind: QuadKind,
    pub trailed: bool,
    pub material: Option<Arc<Shader>>,
    pub occluded: bool,
}

/// A function from a pixel to its colour.
#[derive(Clone, Debug, Hash)]
pub enum Body {
    Program(Program),
    /// A function of `shaders/post/filter.wgsl`.
    Filter(&'static str),
    /// Lays particles over the picture: by the blender, over the previous picture, or with neither over the clear colour.
    Resolve {
        gathered: Gathered,
        blended: bool,
        reads_previous: bool,
    },
}

#[derive(Clone, Debug, Hash)]
pub enum Kernel {
    Shade { body: Body, format: TextureFormat, compute: bool },
    Raster { shading: Shading, blend: Blend },
    Tiles { entry: &'static str, shading: Shading },
    Particles { entry: &'static str, features: Features, shading: Shading },
    Sort { entry: &'static str },
}

pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// The filter with which the compute executor clears.
pub const CLEAR: &str = "flat_color";

impl Shading {
    fn wgsl(&self) -> String {
        let Self { kind, trailed, material, occluded } = self;
        let constants = format!("const KIND = {}u; const TRAILED = {trailed}; const OCCLUDED = {occluded};", *kind as u32);
        let files = wgsl::join(&["draw/quad", "draw/canvas", "draw/particle", "draw/shade"]);
        format!(
            "{constants} const MATERIAL = {};\n{}\n{files}\n{}",
            material.is_some(),
            material_source(material.as_deref()),
            wgsl::library(true)
        )
    }
}

impl Kernel {
    pub fn wgsl(&self) -> String {
        match self {
            Self::Shade { body, format, .. } => {
                let body = match body {
                    Body::Program(program) => program.wgsl(),
                    Body::Filter(name) => format!(
                        "{}\nfn shade(pixel: vec2f) -> vec4f {{ return {name}(pixel); }}",
                        wgsl::join(&["lib/color", "post/import", "post/filter"])
                    ),
                    Body::Resolve { gathered, reads_previous, .. } => {
                        let laid = gathered.over(if *reads_previous { "textureLoad(previous, vec2i(pixel), 0)" } else { "draw.clear" });
                        let files = wgsl::join(&["lib/color"]) + &wgsl::join(&Gathered::FILES);
                        format!("{files}\nfn shade(pixel: vec2f) -> vec4f {{ return {laid}; }}")
                    }
                };
                let format = storage_format(*format).unwrap_or("rgba16float");
                format!("{body}\nvar fxrun_output: texture_storage_2d<{format}, write>;\n{}", wgsl::join(&["post/entry"]))
            }
            Self::Raster { shading, .. } => shading.wgsl() + &wgsl::join(&["draw/raster"]),
            Self::Tiles { shading, .. } => shading.wgsl() + &wgsl::join(&["draw/tiles"]),
            Self::Sort { .. } => wgsl::join(&["draw/quad", "draw/sort"]),
            Self::Particles { entry, features: Features { stepped, linked, moving, solid, noisy, styled }, shading } => {
                let own: &[&str] = match *entry {
                    "take_steps" => &["particles/step"],
                    "emit" | "count" => &["particles/look", "particles/emit"],
                    _ => &["particles/look", "draw/light", "particles/splat"],
                };
                let flags =
                    [("STEPPED", stepped), ("LINKED", linked), ("MOVING", moving), ("SOLID", solid), ("NOISY", noisy), ("STYLED", styled)];
                let constants: String = flags.iter().map(|(name, value)| format!("const {name} = {value};\n")).collect();
                [constants, shading.wgsl(), wgsl::join(&["particles/job", "particles/birth", "particles/motion"]), wgsl::join(own)].concat()
            }
        }
    }

    /// The compute entry point, or `None` for a render pipeline.
    pub fn compute_entry(&self) -> Option<&'static str> {
        match self {
            Self::Shade { compute, .. } => compute.then_some("store"),
            Self::Raster { .. } => None,
            Self::Tiles { entry, .. } | Self::Particles { entry, .. } | Self::Sort { entry } => Some(entry),
        }
    }

    /// Whether any of its code is a user's, which may loop for ever or read out of bounds.
    pub fn has_user_code(&self) -> bool {
        match self {
            Self::Shade { body: Body::Program(program), .. } => {
                program.steps.iter().any(|step| step.shader().is_some_and(|shader| !shader.is_built_in))
            }
            Self::Raster { shading, .. } | Self::Tiles { shading, .. } => shading.material.is_some(),
            _ => false,
        }
    }

    /// The pipelines that take its place when a value changes: worth compiling before they are needed.
    pub fn siblings(&self) -> Vec<Self> {
        match self {
            Self::Shade { body: Body::Program(program), format, compute } if matches!(program.steps[..], [Step::BlurInput { .. }]) => {
                let shade = |body| Self::Shade { body, format: *format, compute: *compute };
                let first = [1, 2, 4].map(|side| Body::Program(Program { input: Input::Mean(side), ..program.clone() }));
                first.into_iter().chain(["halve", "gaussian", "add_octave"].map(Body::Filter)).map(shade).collect()
            }
            &Self::Shade { body: Body::Resolve { gathered, .. }, format, compute } => {
                let resolve = |keeps: bool| Body::Resolve { gathered, blended: keeps && !compute, reads_previous: keeps && compute };
                [false, true].map(|keeps| Self::Shade { body: resolve(keeps), format, compute }).into()
            }
            Self::Raster { shading, blend } if shading.material.is_none() && !shading.trailed => {
                let kinds: &[QuadKind] = match shading.kind {
                    QuadKind::Copy | QuadKind::Picture | QuadKind::Mipped => &[QuadKind::Copy, QuadKind::Picture, QuadKind::Mipped],
                    QuadKind::Square | QuadKind::Box => &[QuadKind::Square, QuadKind::Box],
                    _ => &[],
                };
                kinds.iter().map(|&kind| Self::Raster { shading: Shading { kind, ..shading.clone() }, blend: *blend }).collect()
            }
            Self::Particles { entry, features, shading } => {
                vec![Self::Particles { entry, features: Features { moving: true, ..*features }, shading: shading.clone() }]
            }
            _ => Vec::new(),
        }
    }
}

/// WGSL's name for a format that compute shaders can write under wgpu's default features.
pub fn storage_format(format: TextureFormat) -> Option<&'static str> {
    match format {
        TextureFormat::Rgba16Float => Some("rgba16float"),
        TextureFormat::Rgba32Float => Some("rgba32float"),
        TextureFormat::Rgba8Unorm => Some("rgba8unorm"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga;

    use super::*;
    use crate::{
        particles::{Birth, Dispatch, Job, Span},
        plan::pass::{Draw, Filter, Sort},
        value::Quad,
    };

    #[test]
    fn rust_and_wgsl_lay_shared_structs_out_alike() {
        let particles = Kernel::Particles { entry: "emit", features: Features::default(), shading: Shading::default() };
        let kernels = [
            particles,
            Kernel::Sort { entry: "gather" },
            Kernel::Shade { body: Body::Filter("halve"), format: COLOR_FORMAT, compute: true },
        ];
        let modules = kernels.map(|kernel| naga::front::wgsl::parse_str(&kernel.wgsl()).unwrap());
        for (name, size, fields) in
            [Job::LAYOUT, Span::LAYOUT, Birth::LAYOUT, Dispatch::LAYOUT, Quad::LAYOUT, Draw::LAYOUT, Filter::LAYOUT, Sort::LAYOUT]
        {
            let (_, found) =
                modules.iter().flat_map(|module| module.types.iter()).find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
            let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is a struct") };
            let offsets: Vec<_> = members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
            assert_eq!((&offsets[..], *span as usize), (fields, size), "{name}");
        }
    }
}
