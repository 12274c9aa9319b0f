//! Amounts of memory, each with what is most to blame for it.

use crate::limits;

/// What is uploaded is in the plan and in a staging buffer.
pub const UPLOAD_COPIES: u64 = 2;
/// A table is also on the GPU, where a software adapter keeps a mirror of it.
pub const TABLE_COPIES: u64 = UPLOAD_COPIES + 2;

/// What a node takes memory for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cause {
    #[default]
    Instances,
    States,
    Motion,
    Ribbons,
    Layers,
    Letters,
}

impl Cause {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Instances => "its instances",
            Self::States => "the state of its particles",
            Self::Motion => "its sampled motion",
            Self::Ribbons => "the pieces of its ribbon",
            Self::Layers => "the passes of its effects",
            Self::Letters => "the pixels of its letters",
        }
    }
}

/// A frame whose sampled motion fills its tables is refused by itself, so more than this is never
/// taken for it.
const MOST_MOTION_BYTES: u64 = TABLE_COPIES * limits::BINDING_BYTES;

/// The memory of some nodes, with the one that takes the most of it.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// Bytes of sampled motion, and of all else.
    motion: u64,
    others: u64,
    /// The index of that node.
    pub(super) culprit: usize,
    pub(super) cause: Cause,
    /// The bytes that the culprit takes for that cause.
    pub(super) share: u64,
}

impl Cost {
    pub(super) fn new(culprit: usize, cause: Cause, bytes: u64) -> Self {
        let (motion, others) = if cause == Cause::Motion {
            (bytes, 0)
        } else {
            (0, bytes)
        };
        Self {
            motion,
            others,
            culprit,
            cause,
            share: bytes,
        }
        .capped()
    }

    pub fn bytes(self) -> u64 {
        self.others
            .saturating_add(self.motion.min(MOST_MOTION_BYTES))
    }

    pub fn plus(self, other: Self) -> Self {
        let larger = if other.share > self.share {
            other
        } else {
            self
        };
        let is_same_culprit = (self.culprit, self.cause) == (other.culprit, other.cause);
        let share = if is_same_culprit {
            self.share.saturating_add(other.share)
        } else {
            larger.share
        };
        Self {
            motion: self.motion.saturating_add(other.motion),
            others: self.others.saturating_add(other.others),
            share,
            ..larger
        }
        .capped()
    }

    pub fn times(self, factor: u64) -> Self {
        let [motion, others, share] =
            [self.motion, self.others, self.share].map(|bytes| bytes.saturating_mul(factor));
        Self {
            motion,
            others,
            share,
            ..self
        }
        .capped()
    }

    /// The same cost, laid on a node of another scene.
    pub fn blaming(self, culprit: usize) -> Self {
        Self { culprit, ..self }
    }

    /// Motion is not blamed for more than it can take.
    fn capped(self) -> Self {
        Self {
            share: if self.cause == Cause::Motion {
                self.share.min(MOST_MOTION_BYTES)
            } else {
                self.share
            },
            ..self
        }
    }
}

/// What a scene takes, whatever the size of its frames.
#[derive(Default)]
pub struct Footprint {
    /// Its files, and what they decode to.
    pub assets: u64,
    /// The nodes that play by themselves.
    pub playing: Cost,
    /// One playing of each node, with its copies and its children.
    pub nodes: Vec<Cost>,
}
