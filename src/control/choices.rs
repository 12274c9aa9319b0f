//! How the command line has asked for frames to be drawn.

use crate::{Executor, Renderer};

#[derive(Clone, Copy, Default, clap::Args)]
pub struct RenderChoices {
    /// Which way the work is done [default: raster, or compute on cards such as the H100]
    #[arg(long)]
    executor: Option<Executor>,
    /// Give each effect a pass of its own, so that `bench` and `inspect` time each
    #[arg(long)]
    unfused: bool,
    /// Take no short cut at all: far slower, for checking the usual picture
    #[arg(long)]
    oracle: bool,
}

impl RenderChoices {
    pub fn apply_to(self, renderer: &mut Renderer) {
        renderer.executor = self.executor;
        renderer.fuses = !self.unfused;
        renderer.is_oracle = self.oracle;
    }
}
