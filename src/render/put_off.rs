//! The pipelines that a scene may come to need, but that its first frame does not wait for.

use super::progress::Compilation;
use crate::{
    gpu::{Dialect, Pipelines},
    graph::PipelineList,
    recipe::{self, Request, Snapshot},
};

#[derive(Default)]
pub struct PutOff {
    list: PipelineList,
    /// It ends when it is dropped.
    compilation: Option<Compilation>,
}

impl PutOff {
    /// Keeps those of the `missing` that this frame can do without, and returns the others.
    pub fn keep_unneeded(
        &mut self,
        missing: PipelineList,
        snapshot: Snapshot,
        request: &Request,
    ) -> PipelineList {
        self.compilation = None;
        // Finding out takes a plan, which is too much for each step of a drag.
        let of_frame = if missing.is_subset(&self.list) {
            PipelineList::default()
        } else {
            recipe::pipelines_of_frame(snapshot, request)
        };
        let (needed, unneeded) = missing
            .into_iter()
            .partition(|pipeline| of_frame.contains(pipeline));
        self.list = unneeded;
        needed
    }

    /// Hands them to the worker. A software adapter is spared that: it keeps megabytes for each, and
    /// does most of its compiling at the first draw in any case.
    pub fn compile(&mut self, pipelines: &Pipelines, dialect: Dialect) {
        if pipelines.driver.is_software || self.list.is_empty() {
            return;
        }
        let total = self.list.len();
        let compilation = Compilation::start(self.list.clone(), total, pipelines, dialect);
        self.compilation = Some(compilation);
    }
}
