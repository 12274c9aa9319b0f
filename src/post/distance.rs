//! Each pixel's distance from a picture's silhouette: first along its row, then by way of the rows
//! above and below.

use glam::Vec2;

use super::{fullscreen, values::DistanceSearch};
use crate::{
    effect::Metric,
    graph::{Bindings, Graph, PipelineList, ShaderFile, TextureId},
    scene::Executor,
    value::wgsl_struct,
};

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
    let values = graph.uniform(&Search {
        input_size: size.as_vec2(),
        reach: search.reach.ceil().min(size.max_element() as f32),
        threshold: search.threshold,
        counts_steps: f32::from(search.metric == Metric::Steps),
        padding: 0.0,
    });
    let reading = |input: TextureId| Bindings::new().read("values", values).read("input", input);
    let in_rows = fullscreen::filter(graph, executor, IN_ROW, reading(input), size);
    fullscreen::filter(graph, executor, IN_COLUMN, reading(in_rows), size)
}

pub fn list_pipelines(executor: Executor, list: &mut PipelineList) {
    list.insert(fullscreen::filter_pipeline(IN_ROW, executor));
    list.insert(fullscreen::filter_pipeline(IN_COLUMN, executor));
}
