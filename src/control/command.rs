//! The commands, as `fxrun ctl` takes them and as they travel: one JSON object a line.

use std::path::PathBuf;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::export::{parse_seconds, parse_size};

#[derive(Clone, Debug, PartialEq, clap::Subcommand, Serialize, Deserialize)]
#[serde(tag = "verb", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Show what is live
    Inspect {
        /// Print JSON
        #[arg(long)]
        #[serde(skip)]
        json: bool,
    },
    /// Print a value as RON
    Get { path: String },
    /// Set values: all of them, or none
    Set {
        #[arg(value_name = "PATH=VALUE", required = true)]
        values: Vec<String>,
    },
    /// Give parameters values from now on, leaving the past and the file as they are
    Drive {
        #[arg(value_name = "NAME=VALUE", required = true)]
        values: Vec<String>,
    },
    /// Add an effect or a node to a node, or to `scene`
    Add {
        target: String,
        /// Such as 'Bloom()', or 'Shader(source: "…WGSL…")'
        ron: String,
    },
    /// Remove a node, an effect or a written field
    Remove { path: String },
    /// Put a copy of a node after it, and print the copy's name
    Duplicate { path: String },
    /// Give a node a name, also wherever its old one is used
    Rename { path: String, name: String },
    /// Make a node the last child of another, or of `scene`
    Move {
        path: String,
        parent: String,
        /// Put it before this child instead
        #[arg(long, value_name = "PATH")]
        before: Option<String>,
    },
    /// Print a node or an effect as RON, with its comments
    Copy { path: String },
    /// Add nodes to a node or to `scene`, with new names where theirs are taken
    Paste {
        parent: String,
        ron: String,
        /// Put them before this child, and not last
        #[arg(long, value_name = "PATH")]
        before: Option<String>,
    },
    /// Take the last edit back, even a frozen one
    Undo {},
    /// Make it again
    Redo {},
    /// List the window's controls with their places in pixels, for a script that moves the pointer
    Controls {},
    /// Enable a node or an effect
    Enable { path: String },
    /// Disable a node or an effect
    Disable { path: String },
    /// Fade an effect's intensity, a node's opacity or a region's weight
    #[command(allow_negative_numbers = true)]
    Fade { path: String, to: f32, seconds: f64 },
    /// Begin an effect anew, or play one more cycle of a node
    Trigger {
        path: String,
        #[arg(value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_point)]
        at: Option<Point>,
    },
    /// Start a new instance of a node
    Spawn {
        node: String,
        #[arg(value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_point, default_value = "0,0")]
        #[serde(default)]
        at: Point,
        /// Degrees counter-clockwise
        #[arg(long, default_value = "0", allow_hyphen_values = true)]
        #[serde(default)]
        rotation: f32,
        /// A value for one of the scene's parameters, for this instance only
        #[arg(long = "set", value_name = "NAME=VALUE")]
        #[serde(default)]
        values: Vec<String>,
    },
    /// Resume the clock, or start an emitter or another node
    Play { path: Option<String> },
    /// Stop an emitter; its living particles finish
    Stop { path: String },
    /// Make an emitter's living particles vanish
    Reset { path: String },
    /// Stop the clock
    Pause {},
    /// Go back to the start, and forget the live events
    Restart {},
    /// Put the clock at a time
    Seek {
        #[arg(value_parser = parse_seconds)]
        time: f64,
    },
    /// Write the frame as `render` would, without the inspector
    Screenshot {
        #[arg(value_name = "OUT.png")]
        path: PathBuf,
        /// [default: the scene's size]
        #[arg(long, value_name = "WxH", value_parser = |text: &str| parse_size(text).map(<[u32; 2]>::from))]
        size: Option<[u32; 2]>,
    },
    /// Write the edits into the scene's file
    Freeze {},
    /// Drop the edits
    Revert {
        /// Drop only those that are kept but not applied
        #[arg(long)]
        #[serde(default)]
        unplaced: bool,
    },
    /// End the program. Edits that are not frozen are kept for `--restore`
    Quit {},
}

impl Command {
    /// Whether it changes the edits, so that it can be undone.
    pub fn is_edit(&self) -> bool {
        matches!(
            self,
            Self::Set { .. }
                | Self::Add { .. }
                | Self::Remove { .. }
                | Self::Duplicate { .. }
                | Self::Rename { .. }
                | Self::Move { .. }
                | Self::Paste { .. }
                | Self::Enable { .. }
                | Self::Disable { .. }
                | Self::Revert { .. }
        )
    }
}

/// `[x, y]` or `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point(f32, f32, #[serde(default)] f32);

impl From<Point> for [f32; 3] {
    fn from(Point(x, y, z): Point) -> Self {
        [x, y, z]
    }
}

fn parse_point(text: &str) -> anyhow::Result<Point> {
    let numbers: Option<Vec<f32>> = text
        .split(',')
        .map(|number| number.trim().parse().ok())
        .collect();
    match numbers.as_deref() {
        Some(&[x, y]) => Some(Point(x, y, 0.0)),
        Some(&[x, y, z]) => Some(Point(x, y, z)),
        _ => None,
    }
    .context("expected X,Y or X,Y,Z")
}
