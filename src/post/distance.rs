//! Each pixel's distance from a picture's silhouette: first along its row, then by way of the rows
//! above and below. Both searches read several pixels in each texel.

use glam::{UVec2, Vec2};

use super::{fullscreen, values::DistanceSearch};
use crate::{
    effect::Metric,
    graph::{Bindings, Graph, PipelineList, ShaderFile, TextureId},
    scene::Executor,
    value::wgsl_struct,
};

/// The pixels whose bits share a texel, as in `shaders/post/distance.wgsl`.
const BLOCK: UVec2 = UVec2::new(8, 4);

const BITS: ShaderFile = ShaderFile::new("post/distance_bits").sharing(&[Search::LAYOUT]);
const IN_ROW: ShaderFile = ShaderFile::new("post/distance_in_row").sharing(&[Search::LAYOUT]);
const IN_COLUMN: ShaderFile = ShaderFile::new("post/distance_in_column").sharing(&[Search::LAYOUT]);

wgsl_struct! {
    struct Search {
        input_size: Vec2,
        /// Texels to either side.
        reach: f32,
        /// More alpha than this is inside the silhouette.
        threshold: f32,
        /// 1 if distance is counted in steps along the axes, and 0 if in a straight line.
        counts_steps: f32,
        padding: f32,
    }
}

pub fn distances(
    graph: &mut Graph,
    executor: Executor,
    input: TextureId,
    search: DistanceSearch,
) -> TextureId {
    let size = graph.size(input);
    let mut run = |file: ShaderFile, input: TextureId, output_size: UVec2| {
        let values = graph.uniform(&Search {
            input_size: graph.size(input).as_vec2(),
            reach: search.reach.ceil().min(size.max_element() as f32),
            threshold: search.threshold,
            counts_steps: f32::from(search.metric == Metric::Steps),
            padding: 0.0,
        });
        let bindings = Bindings::new().read("values", values).read("input", input);
        fullscreen::filter(graph, executor, file, bindings, output_size)
    };
    let blocks = (size + BLOCK - 1) / BLOCK;
    let bits = run(BITS, input, blocks);
    let in_rows = run(IN_ROW, bits, UVec2::new(size.x, blocks.y));
    run(IN_COLUMN, in_rows, size)
}

pub fn list_pipelines(executor: Executor, list: &mut PipelineList) {
    let files = [BITS, IN_ROW, IN_COLUMN];
    list.extend(files.map(|file| fullscreen::filter_pipeline(file, executor)));
}
