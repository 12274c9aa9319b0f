//! Reads `Life` and `Vary`, and says where they make no sense.

use std::array;

use super::{
    animations::{ReadInner, are_same_number, two_ends},
    form::Form,
};
use crate::{
    diagnostic::Diagnostic,
    scene::decode::{Decoder, info::PerParticle},
    syntax::Value,
    value::{Anim, Components, Motion, vary_salt},
};

pub fn vary(
    value: &Value,
    decoder: &mut Decoder,
    form: Form,
    inner: ReadInner,
) -> Option<Components> {
    let ends = two_ends(value, decoder, form, inner)?;
    let holds_two =
        |motion: &Motion| is_vary(motion) && motion.parts().iter().any(|part| part.has(is_vary));
    if ends
        .iter()
        .flat_map(|end| end.iter())
        .any(|end| end.has(holds_two))
    {
        let message = "a `Vary` can hold another, but not a third within that";
        return decoder.fail(Diagnostic::error(message).at(&value.name_span()));
    }
    let salt = vary_salt(decoder.position.salt);
    Some(Components(array::from_fn(|component| {
        let [min, max] = ends.each_ref().map(|end| end[component].clone());
        if are_same_number(&min, &max) {
            return min;
        }
        Motion::Vary { min, max, salt }.into()
    })))
}

fn is_vary(motion: &Motion) -> bool {
    matches!(motion, Motion::Vary { .. })
}

/// Notes a whole value's `Life`s and `Vary`s, if its field takes them.
pub fn admit(components: &Components, value: &Value, decoder: &mut Decoder) -> Option<()> {
    for anim in components.iter().filter(|anim| anim.is_individual()) {
        if let Some(refusal) = refusal(anim, decoder) {
            return decoder.fail(refusal.at(&value.span));
        }
        decoder.individuality.add(anim);
    }
    Some(())
}

fn refusal(anim: &Anim, decoder: &Decoder) -> Option<Diagnostic> {
    let subject = decoder.subject();
    let (form, instead) = if anim.follows_life() {
        ("Life", "`Keys([…])` follows the node's own time")
    } else {
        ("Vary", "`Random(min, max)` is drawn once for each copy")
    };
    let (message, hint) = match decoder.position.rule.per_particle {
        _ if decoder.position.owner != "Emitter" => (
            format!("`{form}` is for an emitter's particles, and {subject} has none"),
            instead,
        ),
        PerParticle::Never => (
            format!("{subject} is one value for the whole emitter, so it takes no `{form}`"),
            instead,
        ),
        PerParticle::AtBirth if anim.follows_life() => (
            format!("{subject} is read once, at a particle's birth, so it takes no `Life`"),
            "`speed_scale`, `steer`, `size_scale`, `roll` and `color` can follow its life",
        ),
        PerParticle::AtBirth | PerParticle::AsItMoves if anim.varies() => (
            format!("{subject} cannot both have a `{form}` and change with time"),
            "a range such as `speed: (min, max)` can have `Keys` at both ends",
        ),
        _ => return None,
    };
    Some(Diagnostic::error(message).hint(hint))
}
