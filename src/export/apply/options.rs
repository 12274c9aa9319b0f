//! What the command line asks of `fxrun apply`.

use std::path::PathBuf;

use crate::{AlphaChoice, export::bake::parse_seconds};

#[derive(clap::Args)]
#[group(skip)]
pub struct Apply {
    /// The file to write. For several inputs: a folder, or a name such as out_%04d.png
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true)]
    pub(super) output: PathBuf,
    /// The scene's time for a picture, or for a video's first frame
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_seconds)]
    pub(super) time: f64,
    /// How transparency is stored
    #[arg(long, default_value = "straight")]
    pub(super) alpha: AlphaChoice,
    /// Write 8 bits a channel and standard range, even from a deeper or an HDR input
    #[arg(long)]
    pub(super) sdr: bool,
    /// Allow an input to be replaced by its own result
    #[arg(long)]
    pub(super) overwrite: bool,
}

impl Apply {
    pub(super) fn keeps_depth(&self) -> bool {
        !self.sdr
    }
}
