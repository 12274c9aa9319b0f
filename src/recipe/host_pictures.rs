//! Makes the pictures that stand for a host's textures, with their smaller levels.

use std::sync::{Arc, Weak};

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::{
    assets::{HostTexels, MipLevel, Picture, TexelUse, holds_light},
    graph::{Bindings, COLOR_FORMAT, Graph, PipelineList, ShaderCode, ShaderFile},
    linker::Linker,
    post::fullscreen,
    scene::Executor,
    value::{wgsl_constants, wgsl_struct},
};

const SHRINK: ShaderFile = ShaderFile::new("host/shrink").sharing(&[Shrinking::LAYOUT]);

wgsl_struct! {
    struct Converting {
        corner: Vec2,
        /// A `TexelUse`.
        usage: u32,
        /// These three are 1 or 0.
        is_light: u32,
        is_srgb: u32,
        is_premultiplied: u32,
    }
}

wgsl_struct! {
    struct Shrinking {
        /// A cell's size in the input and in the output.
        fine_cell: Vec2,
        coarse_cell: Vec2,
        cells: Vec2,
    }
}

#[derive(Debug, Hash)]
struct ConvertShader;

impl ShaderCode for ConvertShader {
    fn link(&self, linker: &mut Linker) {
        let uses = wgsl_constants![
            LIGHT = TexelUse::Light as u32,
            ENCODED = TexelUse::Encoded as u32,
            RAW = TexelUse::Raw as u32,
            NUMBER = TexelUse::Number as u32,
        ];
        linker.provide("shared/texel_uses", uses);
        linker.provide_struct(&Converting::LAYOUT);
        linker.import("host/convert");
    }
}

/// The fixed ones that have been made, by their keys.
#[derive(Default)]
pub struct HostPictures(FxHashMap<u64, Weak<Picture>>);

impl HostPictures {
    /// Makes those that a finished graph reads, before all its passes.
    pub fn add_to(&mut self, graph: &mut Graph, executor: Executor) {
        self.0.retain(|_, made| made.strong_count() > 0);
        let is_made = |picture: &Arc<Picture>| {
            self.0
                .get(&picture.key)
                .is_some_and(|made| made.as_ptr() == Arc::as_ptr(picture))
        };
        let of_host = graph.pictures().filter(|picture| picture.host.is_some());
        let wanted: Vec<_> = of_host
            .filter(|picture| !is_made(picture))
            .cloned()
            .collect();
        for picture in wanted {
            if let Some(host) = &picture.host {
                graph.prepend(|graph| make(graph, executor, &picture, host));
            }
            if !picture.changes() {
                self.0.insert(picture.key, Arc::downgrade(&picture));
            }
        }
    }
}

fn make(graph: &mut Graph, executor: Executor, picture: &Arc<Picture>, host: &HostTexels) {
    let format = host.source.texture.format();
    let values = graph.uniform(&Converting {
        corner: host.source.corner.as_vec2(),
        usage: host.usage as u32,
        is_light: holds_light(format).into(),
        is_srgb: format.is_srgb().into(),
        is_premultiplied: host.source.is_premultiplied.into(),
    });
    let bindings = Bindings::new()
        .read("values", values)
        .read("input", graph.bound_texture(host));
    let mut texels = graph.padded_texture(picture.size, COLOR_FORMAT);
    fullscreen::run(graph, executor, "convert", ConvertShader, bindings, texels);
    let whole = graph.picture(picture);
    graph.copy_to_level(texels, whole, 0);

    let levels = MipLevel::all(picture.size, picture.cells);
    for (number, [finer, coarser]) in (1..).zip(levels.array_windows()) {
        let values = graph.uniform(&Shrinking {
            fine_cell: finer.cell.as_vec2(),
            coarse_cell: coarser.cell.as_vec2(),
            cells: picture.cells.as_vec2(),
        });
        let bindings = Bindings::new().read("values", values).read("input", texels);
        texels = fullscreen::filter(graph, executor, SHRINK, bindings, coarser.size);
        graph.copy_to_level(texels, whole, number);
    }
}

pub fn list_pipelines(executor: Executor, list: &mut PipelineList) {
    list.insert(fullscreen::pipeline(
        ConvertShader,
        fullscreen::working_desc(),
        executor,
    ));
    list.insert(fullscreen::filter_pipeline(SHRINK, executor));
}
