//! One shader file: an effect, a material or a behaviour. `check.rs` makes one from its text.

use std::{
    cmp::Ordering,
    collections::HashSet,
    hash::{Hash, Hasher},
    sync::Arc,
};

use super::{Header, wgsl};
use crate::diagnostic::Source;

/// The functions through which an effect reads its input.
pub(super) const SOURCES: [&str; 3] = ["source", "source_clamped", "source_nearest"];
// A behaviour's functions.
pub(super) const SPAWN: &str = "spawn";
pub(super) const UPDATE: &str = "update";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Effect,
    Material,
    Behavior,
}

impl Role {
    /// By the functions that a file defines; `None` if it has none that fxrun calls.
    pub fn of_file(text: &str) -> Option<Self> {
        let declared = wgsl::declared(text);
        let roles = [
            ("material", Self::Material),
            ("effect", Self::Effect),
            (SPAWN, Self::Behavior),
            (UPDATE, Self::Behavior),
        ];
        let found = roles.into_iter().find(|(name, _)| declared.contains(name));
        found.map(|(_, role)| role)
    }

    /// The function that the file must define.
    pub(super) fn signature(self) -> &'static str {
        match self {
            Self::Effect => "fn effect(p: vec2f) -> vec4f",
            Self::Material => "fn material(particle: Particle) -> vec4f",
            Self::Behavior => {
                "fn spawn(particle: Moving) -> Moving` or \
                 `fn update(particle: Moving, seconds: f32) -> Moving"
            }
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
    pub has_loops: bool,
    pub is_built_in: bool,
}

impl Shader {
    /// For a behaviour: whether it acts at each step.
    pub fn updates(&self) -> bool {
        self.declared.contains(UPDATE)
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Shader {}

impl PartialOrd for Shader {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Shader {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl Hash for Shader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}
