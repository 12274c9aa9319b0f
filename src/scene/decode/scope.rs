//! Where a value stands: in which file, in which field, and among what kinds of record.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use super::info::{RecordInfo, Rule};
use crate::{
    syntax::Value,
    value::{Salt, hash},
};

/// What belongs to the file being read.
#[derive(Default)]
pub struct Scope {
    /// `torch/` inside the include of that name.
    pub prefix: String,
    /// Sets this use of the file apart from others.
    pub seed: u64,
    pub params: HashMap<String, Value>,
    pub shared_salts: SharedSalts,
    pub folder: PathBuf,
    /// The keys of the files that include this one, and its own.
    pub chain: Vec<u64>,
}

impl Scope {
    /// Of all but its parameters' values.
    pub fn key(&self) -> u64 {
        // A sum, since the map has no order.
        let salts = self
            .shared_salts
            .0
            .iter()
            .map(|(place, salt)| hash::key((place, salt.value)));
        hash::key((
            &self.prefix,
            self.seed,
            &self.folder,
            salts.fold(0, u64::wrapping_add),
        ))
    }
}

/// The salt of each `Noise` and `Random` that is written in a parameter. It is found by its place
/// in the text, so it stays the same value when an `Include` hands it on under another name.
#[derive(Clone, Default)]
pub struct SharedSalts(HashMap<(usize, usize), Salt>);

impl SharedSalts {
    /// Adds those of a file's parameters. `of_file` sets that use of the file apart.
    pub fn with(mut self, params: &HashMap<String, Value>, of_file: Salt) -> Self {
        // In order, since two parameters may be given the same value.
        let mut named: Vec<_> = params.iter().collect();
        named.sort_by_key(|(name, _)| *name);
        for (name, param) in named {
            let value = hash::mix_text(of_file.value, name);
            self.add(param, Salt { value, ..of_file });
        }
        self
    }

    fn add(&mut self, written: &Value, salt: Salt) {
        if matches!(written.name(), Some("Noise" | "Random")) {
            self.0.entry(place_of(written)).or_insert(salt);
        }
        for (index, item) in (0..).zip(written.items()) {
            let value = hash::mix(salt.value, index);
            self.add(item, Salt { value, ..salt });
        }
        for field in written.fields() {
            let value = hash::mix_text(salt.value, &field.key);
            self.add(&field.value, Salt { value, ..salt });
        }
    }

    pub fn of(&self, animation: &Value) -> Option<Salt> {
        self.0.get(&place_of(animation)).copied()
    }
}

fn place_of(value: &Value) -> (usize, usize) {
    let span = &value.span;
    (Arc::as_ptr(&span.source).addr(), span.range.start)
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
