//! The state of reading one scene's values: where it stands, and what it has found wrong.

use std::{mem, path::PathBuf, sync::Arc};

use super::{
    driven::{DrivenParams, ParamKind, unmarked},
    hints,
    info::{Rule, Type},
    scope::{Catalog, Position, Scope},
};
use crate::{
    assets::{Assets, Memory},
    diagnostic::{Diagnostic, Diagnostics, Span},
    limits,
    syntax::Value,
    value::{Anim, Components, Individuality, hash},
};

/// A value within a parameter's value is read through up to this many calls.
const MOST_CALLS_PER_LEVEL: usize = 3;

pub trait Decode: Sized {
    /// `None` means that the reason has been reported.
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self>;

    fn kind() -> Type;

    /// The value of a field that has no default.
    fn absent() -> Option<Self> {
        None
    }
}

/// A value that changes with time, kept for the checks of a seamless scene.
pub struct Animated {
    pub components: Components,
    pub span: Span,
    /// The id of one of its node's effects.
    pub effect: Option<u64>,
}

pub struct Decoder<'a> {
    pub assets: &'a mut Assets,
    pub asset_dirs: Vec<PathBuf>,
    /// Whether colours are read as linear light.
    pub linear: bool,
    pub catalog: Catalog,
    pub scope: Scope,
    pub position: Position,
    pub found: Diagnostics,
    pub animated: Vec<Animated>,
    /// How many values so far are animated or random, and how many of those change with time.
    pub unfixed_values: usize,
    pub changing_values: usize,
    /// Of the values that the innermost [`Self::gathering`] has read.
    pub individuality: Individuality,
    pub driven: DrivenParams,
    /// A hash of the parameters and the files that have been read.
    pub fingerprint: u64,
    /// Since it was last emptied.
    pub(super) params_read: Vec<(String, Value)>,
    pub(super) values_read: usize,
    depth: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(assets: &'a mut Assets) -> Self {
        Self {
            assets,
            asset_dirs: Vec::new(),
            linear: true,
            catalog: Catalog::default(),
            scope: Scope::default(),
            position: Position::at_owner("Scene", Rule::ANY, 0),
            found: Diagnostics::default(),
            animated: Vec::new(),
            unfixed_values: 0,
            changing_values: 0,
            individuality: Individuality::default(),
            driven: DrivenParams::default(),
            fingerprint: 0,
            params_read: Vec::new(),
            values_read: 0,
            depth: 0,
        }
    }

    /// Decodes a value that needs no file and no parameter.
    pub fn alone<T: Decode>(value: &Value) -> Option<T> {
        let mut assets = Assets::new(Arc::new(Memory::default()));
        Decoder::new(&mut assets).decode(value)
    }

    pub fn decode<T: Decode>(&mut self, value: &Value) -> Option<T> {
        self.resolved(value, T::decode)
    }

    /// Calls `read` with the value, or with the parameter's value if it is a `Param`.
    pub fn resolved<T>(
        &mut self,
        value: &Value,
        read: impl FnOnce(&Value, &mut Self) -> Option<T>,
    ) -> Option<T> {
        self.count_value(value)?;
        let mut param = None;
        let mut slots = Vec::new();
        for _ in 0..=limits::NESTING {
            let mut current: &Value = param.as_ref().unwrap_or(value);
            while let Some((slot, inner)) = unmarked(current) {
                slots.push(slot);
                current = inner;
            }
            if current.name() == Some("Param") {
                let named = self.param(current)?;
                self.fingerprint = hash::mix(self.fingerprint, named.content_key());
                param = Some(named);
                continue;
            }
            self.driven.offer(&slots, current);
            self.depth += 1;
            let result = read(current, self);
            self.depth -= 1;
            if !slots.is_empty() {
                let message = format!("{} cannot change while the scene plays", self.subject());
                self.driven
                    .refuse_unclaimed(current, Diagnostic::error(message).at(&value.span));
            }
            return result;
        }
        self.fail(Diagnostic::error("this parameter refers to itself").at(&value.span))
    }

    /// For a field that takes a switch: that switch, if it is driven. If not, nothing has been read.
    pub fn driven_switch(&mut self, value: &Value) -> Option<Anim> {
        let mut current = value;
        for _ in 0..=limits::NESTING {
            if let Some((slot, _)) = unmarked(current) {
                let is_switch = matches!(self.driven.found[slot].kind, Ok(ParamKind::Switch));
                let read = |own: &Value, decoder: &mut Self| decoder.driven.claim_switch(own);
                return is_switch.then(|| self.resolved(value, read))?;
            }
            let name = current
                .items()
                .first()
                .filter(|_| current.name() == Some("Param"))?;
            current = self.scope.params.get(name.text()?)?;
        }
        None
    }

    /// Includes and parameters can multiply a small file without end. `None` once they have.
    fn count_value(&mut self, value: &Value) -> Option<()> {
        if self.values_read > limits::VALUES {
            return None;
        }
        self.values_read += 1;
        if self.values_read > limits::VALUES {
            let limit = limits::VALUES;
            let message =
                format!("includes and parameters multiply past the limit of {limit} values");
            return self.fail(Diagnostic::error(message).at(&value.span));
        }
        if self.depth > MOST_CALLS_PER_LEVEL * limits::NESTING {
            let message = format!("values nest deeper than the limit of {}", limits::NESTING);
            let report = Diagnostic::error(message).at(&value.span);
            return self.give_up(report.hint("does a parameter refer to itself?"));
        }
        Some(())
    }

    fn param(&mut self, value: &Value) -> Option<Value> {
        let ([argument], Some(name)) = (value.items(), value.items().first().and_then(Value::text))
        else {
            let message = "`Param` takes a name in quotes, as in `Param(\"heat\")`";
            return self.fail(Diagnostic::error(message).at(&value.span));
        };
        if let Some(found) = self.scope.params.get(name) {
            self.params_read.push((name.into(), found.clone()));
            return Some(found.clone());
        }
        let report = Diagnostic::error(format!("no parameter is named `{name}`"))
            .at(&argument.span)
            .suggest(name, self.scope.params.keys())
            .hint("parameters are declared in the scene's `params`");
        self.fail(report)
    }

    /// Runs `read` one step further along the trail, under a rule.
    pub fn within<T>(&mut self, name: &str, rule: Rule, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer_rule = mem::replace(&mut self.position.rule, rule);
        let outer_salt = self.position.salt;
        self.position.salt = hash::mix_text(outer_salt, name);
        self.position.trail.push(name.into());
        let result = read(self);
        self.position.trail.pop();
        self.position.rule = outer_rule;
        self.position.salt = outer_salt;
        result
    }

    /// Runs `read` with messages naming `owner`.
    pub fn as_owner<T>(&mut self, owner: &str, salt: u64, read: impl FnOnce(&mut Self) -> T) -> T {
        let inner = Position::at_owner(owner, self.position.rule, salt);
        let outer = mem::replace(&mut self.position, inner);
        let result = read(self);
        self.position = outer;
        result
    }

    /// Runs `read`, and also returns the `Life`s and `Vary`s that it has come upon.
    pub fn gathering<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> (T, Individuality) {
        let outer = mem::take(&mut self.individuality);
        let result = read(self);
        (result, mem::replace(&mut self.individuality, outer))
    }

    /// The value being read, as messages name it.
    pub fn subject(&self) -> String {
        self.position.describe()
    }

    pub fn fail<T>(&mut self, found: Diagnostic) -> Option<T> {
        self.found.push(found);
        None
    }

    /// Reports a limit, and makes the rest of the load end at once.
    pub fn give_up<T>(&mut self, found: Diagnostic) -> Option<T> {
        self.values_read = limits::VALUES + 1;
        self.fail(found)
    }

    pub fn must_be<T>(&mut self, wanted: &str, value: &Value) -> Option<T> {
        self.must_be_with(wanted, value, None)
    }

    /// Like [`Self::must_be`], with a hint at how to write what was meant.
    pub fn must_be_with<T>(
        &mut self,
        wanted: &str,
        value: &Value,
        hint: Option<String>,
    ) -> Option<T> {
        let message = format!(
            "{} must be {wanted}, but is {}",
            self.subject(),
            value.describe()
        );
        let mut report = Diagnostic::error(message).at(&value.span);
        let hint = hints::for_any_type(value, &self.scope).or(hint);
        report.hints.extend(hint);
        self.fail(report)
    }

    pub fn entries_must_be<T>(&mut self, wanted: &str, entry: &Value) -> Option<T> {
        let message = format!(
            "each entry in {} must be {wanted}, but this is {}",
            self.subject(),
            entry.describe()
        );
        self.fail(Diagnostic::error(message).at(&entry.span))
    }
}
