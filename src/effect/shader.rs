//! One shader file: an effect or a material. `check.rs` makes one from its text.

use std::{
    collections::HashSet,
    hash::{Hash, Hasher},
    sync::Arc,
};

use super::Header;
use crate::diagnostic::Source;

/// The functions through which an effect reads its input.
pub(super) const SOURCES: [&str; 3] = ["source", "source_clamped", "source_nearest"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Effect,
    Material,
}

impl Role {
    /// The function that the file must define.
    pub(super) fn signature(self) -> &'static str {
        match self {
            Self::Effect => "fn effect(p: vec2f) -> vec4f",
            Self::Material => "fn material(particle: Particle) -> vec4f",
        }
    }
}

#[derive(Debug)]
pub struct Shader {
    /// Identifies the code. Comments and the header's defaults and docs are left out.
    pub key: u64,
    pub role: Role,
    pub source: Arc<Source>,
    pub header: Header,
    /// What it declares at module level.
    pub(super) declared: HashSet<String>,
    /// It reads its input only at its own pixel, so it can join the pass before it.
    pub pointwise: bool,
    /// It reads the clock, so its results cannot be kept from frame to frame.
    pub uses_time: bool,
    pub is_built_in: bool,
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Shader {}

impl Hash for Shader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}
