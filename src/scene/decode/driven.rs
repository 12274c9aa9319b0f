//! Parameters that a host drives. Such a parameter's value is wrapped in a *marker*, which goes wherever
//! the value does, through includes too. A field that can be animated *claims* it; any other makes the
//! parameter one that cannot be driven.

use std::{collections::HashMap, ptr};

use crate::{
    diagnostic::Diagnostic,
    limits,
    syntax::{Kind, Value},
    value::{Anim, Motion, color, hash},
};

/// No file can hold this name.
const MARKER: &str = "#driven";

/// What a host has asked to drive.
#[derive(Clone)]
pub struct DrivenParam {
    /// Such as `heat`, or `torch/heat` within an include.
    pub path: String,
    /// The most that it has been driven to, with room to spare, if it says how long something lasts.
    pub longest: f32,
}

/// What a parameter stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    Number,
    /// With this many components. It may be a range or a colour too.
    Tuple(usize),
    Color,
    Switch,
}

/// What a load has found of a [`DrivenParam`].
#[derive(Clone)]
pub struct Drivable {
    /// Or why it cannot be driven.
    pub kind: Result<ParamKind, Diagnostic>,
    /// Where it says how long something lasts: the most that this scene allows.
    pub longest: Option<f32>,
}

#[derive(Default)]
pub struct DrivenParams {
    /// Both by slot.
    asked: Vec<DrivenParam>,
    pub found: Vec<Drivable>,
    /// The markers around the values that are being read: each one's slot, and its value's address.
    unclaimed: Vec<(usize, usize)>,
    /// How many have been claimed so far.
    pub claims: usize,
    /// Whether a field has refused one.
    pub has_refusals: bool,
    /// For each use that says how long something lasts: its slot, and the most that it allows.
    pub lasting_uses: Vec<(usize, f32)>,
}

impl DrivenParams {
    pub fn new(asked: &[DrivenParam]) -> Self {
        let missing = |param: &DrivenParam| Drivable {
            kind: Err(Diagnostic::error(format!(
                "no parameter is named `{}`",
                param.path
            ))),
            longest: None,
        };
        Self {
            asked: asked.to_vec(),
            found: asked.iter().map(missing).collect(),
            ..Self::default()
        }
    }

    /// Of all that was asked which can change how a value is read, beside its markers.
    pub fn key(&self) -> u64 {
        let lasting = self
            .asked
            .iter()
            .enumerate()
            .filter(|(_, param)| param.longest > 0.0);
        lasting.fold(0, |all, (slot, param)| {
            hash::key((all, slot, param.longest.to_bits()))
        })
    }

    /// By slot.
    pub fn finish(mut self) -> Vec<Drivable> {
        for (slot, own) in self.lasting_uses {
            let so_far = &mut self.found[slot].longest;
            *so_far = Some(so_far.map_or(own, |other| other.min(own)));
        }
        self.found
    }

    /// Wraps those of one file's parameters that are driven.
    pub fn mark(&mut self, params: &mut HashMap<String, Value>, prefix: &str) {
        for (slot, asked) in self.asked.iter().enumerate() {
            let Some((name, value)) = asked
                .path
                .strip_prefix(prefix)
                .and_then(|name| Some((name, params.get(name)?)))
            else {
                continue;
            };
            self.found[slot].kind = kind_of(value, params, 0).ok_or_else(|| {
                Diagnostic::error("it stands for no number, vector, colour or switch")
                    .at(&value.span)
            });
            if self.found[slot].kind.is_ok() {
                params.insert(name.into(), marked(slot, value.clone()));
            }
        }
    }

    /// Notes the markers that lie around a value which is about to be read, from the outermost.
    pub(super) fn offer(&mut self, slots: &[usize], value: &Value) {
        let address = ptr::from_ref(value).addr();
        self.unclaimed
            .extend(slots.iter().map(|&slot| (slot, address)));
    }

    pub fn is_offered(&self, value: &Value) -> bool {
        let address = ptr::from_ref(value).addr();
        self.unclaimed
            .last()
            .is_some_and(|&(_, own)| own == address)
    }

    /// The slots of the markers around a value, from the innermost.
    pub fn claim(&mut self, value: &Value) -> Vec<usize> {
        let mut slots = Vec::new();
        while self.is_offered(value) {
            slots.extend(self.unclaimed.pop().map(|(slot, _)| slot));
            self.claims += 1;
        }
        slots
    }

    /// For a value that has been read once and for all.
    pub(super) fn refuse_unclaimed(&mut self, value: &Value, refusal: Diagnostic) {
        for slot in self.claim(value) {
            self.found[slot].kind = Err(refusal.clone());
            self.has_refusals = true;
        }
    }

    /// One component of a value that has been claimed.
    pub fn drive(
        &mut self,
        slot: usize,
        component: usize,
        undriven: Anim,
        is_lasting: bool,
    ) -> Anim {
        let longest = is_lasting.then(|| self.asked[slot].longest.max(undriven.bounds().y));
        if let Some(own) = longest {
            self.lasting_uses.push((slot, own));
        }
        Motion::Driven {
            slot,
            component,
            undriven,
            longest,
        }
        .into()
    }

    /// 1 while it is on, and else 0. `None` unless the value is a switch that is driven.
    pub fn claim_switch(&mut self, value: &Value) -> Option<Anim> {
        let Kind::Bool(is_on) = value.kind else {
            return None;
        };
        let slots = self.claim(value);
        let wrap = |undriven: Anim, &slot: &usize| self.drive(slot, 0, undriven, false);
        (!slots.is_empty()).then(|| slots.iter().fold(Anim::Fixed(is_on.into()), wrap))
    }
}

pub fn marked(slot: usize, value: Value) -> Value {
    let span = value.span.clone();
    let number = Value::new(span.clone(), Kind::Number(slot as f64));
    Value::new(span, Kind::Tuple(Some(MARKER.into()), vec![number, value]))
}

/// For a marker: its slot, and the value within it.
pub(super) fn unmarked(value: &Value) -> Option<(usize, &Value)> {
    let (Some(MARKER), [number, inner]) = (value.name(), value.items()) else {
        return None;
    };
    match number.kind {
        Kind::Number(slot) => Some((slot as usize, inner)),
        _ => None,
    }
}

/// An animation's is that of a value within it.
fn kind_of(value: &Value, params: &HashMap<String, Value>, depth: usize) -> Option<ParamKind> {
    let within = |inner: &Value| kind_of(inner, params, depth + 1);
    match (&value.kind, value.name()) {
        _ if depth > limits::NESTING => None,
        (Kind::Bool(_), _) => Some(ParamKind::Switch),
        (Kind::Number(_), _) if value.is_hex() => Some(ParamKind::Color),
        (Kind::Number(_), _) => Some(ParamKind::Number),
        (Kind::Text(css), _) => color::parse(css).ok().map(|_| ParamKind::Color),
        (Kind::Tuple(None, items), _) => (2..=4)
            .contains(&items.len())
            .then_some(ParamKind::Tuple(items.len())),
        (_, Some(MARKER)) => within(unmarked(value)?.1),
        (_, Some("Param")) => within(params.get(value.items().first()?.text()?)?),
        (_, Some("Keys" | "Loop")) => {
            within(value.items().first()?.items().first()?.items().get(1)?)
        }
        (_, Some("Random")) => within(value.items().first().or(value.get("min"))?),
        (_, Some("Sine" | "Noise")) => value
            .get("center")
            .or(value.get("amplitude"))
            .map_or(Some(ParamKind::Number), within),
        _ => None,
    }
}
