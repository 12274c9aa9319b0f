//! Where a value stands: in which file, in which field, and among what kinds of record.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use super::info::{RecordInfo, Rule};
use crate::syntax::Value;

/// What belongs to the file being read.
#[derive(Default)]
pub struct Scope {
    /// `torch/` inside the include of that name.
    pub prefix: String,
    /// Sets this use of the file apart from others.
    pub seed: u64,
    pub params: HashMap<String, Arc<Value>>,
    pub folder: PathBuf,
    /// The keys of the files that include this one, and its own.
    pub chain: Vec<u64>,
}

/// The field being read.
pub struct Position {
    /// The kind of node or effect that has it.
    pub owner: String,
    /// The fields that lead from the owner to the value.
    pub trail: Vec<String>,
    pub rule: Rule,
    /// Sets this value's randomness apart from the owner's other values'.
    pub salt: u64,
}

impl Position {
    /// At the top of a node or an effect.
    pub fn at_owner(owner: &str, rule: Rule, salt: u64) -> Self {
        Self {
            owner: owner.into(),
            trail: Vec::new(),
            rule,
            salt,
        }
    }

    /// As messages name it: "`offset.y` of `DropShadow`".
    pub fn describe(&self) -> String {
        if self.trail.is_empty() {
            format!("`{}`", self.owner)
        } else {
            format!("`{}` of `{}`", self.trail.join("."), self.owner)
        }
    }
}

/// The records that a file is made of, so that a hint can say where a stray field belongs.
#[derive(Default)]
pub struct Catalog {
    pub scene: Vec<&'static RecordInfo>,
    /// Each kind's own record, then those that it shares.
    pub nodes: Vec<Vec<&'static RecordInfo>>,
}
