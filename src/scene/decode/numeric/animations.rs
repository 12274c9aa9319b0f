//! Reads `Keys`, `Loop`, `Life`, `Sine`, `Noise` and `Random`.

use std::array;

use glam::Vec4;

use super::form::Form;
use crate::{
    diagnostic::Diagnostic,
    scene::decode::{
        Decoder,
        choice::variant,
        fields::read_fields,
        info::Rule,
        numbers::{ANIMATIONS, in_order},
        types::entry_parts,
    },
    syntax::{Kind, Value},
    value::{Anim, Components, Easing, Key, Motion, Salt, SeedOwner, hash},
};

/// Reads a value inside an animation, which may be another animation.
pub type ReadInner = fn(&Value, &mut Decoder, Form) -> Option<Components>;

pub fn are_same_number(a: &Anim, b: &Anim) -> bool {
    matches!((a, b), (Anim::Fixed(a), Anim::Fixed(b)) if a == b)
}

/// What sets one component's randomness apart.
fn salt_of(animation: &Value, component: usize, decoder: &Decoder, in_step: bool) -> Salt {
    let whole = decoder.scope.shared_salts.of(animation).unwrap_or(Salt {
        owner: SeedOwner::Node,
        value: decoder.position.salt,
    });
    let own = if in_step { 0 } else { component as u64 };
    Salt {
        value: hash::mix(whole.value, own),
        ..whole
    }
}

/// A key with all of its components.
struct WrittenKey {
    time: f64,
    value: Components,
    easing: Easing,
}

pub fn keys(
    value: &Value,
    decoder: &mut Decoder,
    form: Form,
    inner: ReadInner,
) -> Option<Components> {
    let name = value.name().unwrap_or_default();
    let misused = |at: &Value| {
        let example = format!("{name}([(0, 1), (2, 0, EaseOut)])");
        Diagnostic::error(format!(
            "`{name}` takes one list in `[…]`, with at least one key"
        ))
        .at(&at.span)
        .hint(format!(
            "a key is a time, a value and perhaps an easing: `{example}`"
        ))
    };
    let [list] = value.items() else {
        return decoder.fail(misused(value));
    };
    let is_life = name == "Life";
    let times = if is_life { Rule::SHARE } else { Rule::SECONDS };
    let written = decoder.resolved(list, |list, decoder| match &list.kind {
        Kind::List(items) if !items.is_empty() => read_keys(items, times, decoder, form, inner),
        _ => decoder.fail(misused(list)),
    })?;

    let looping = name == "Loop";
    Some(Components(array::from_fn(|component| {
        let of_component = |key: &WrittenKey| Key {
            time: key.time,
            value: key.value[component].clone(),
            easing: key.easing,
        };
        let keys: Vec<_> = written.iter().map(of_component).collect();
        let first = &keys[0].value;
        if keys.iter().all(|key| are_same_number(&key.value, first)) {
            return first.clone();
        }
        if is_life {
            return Motion::Life { keys }.into();
        }
        Motion::Keys { keys, looping }.into()
    })))
}

fn read_keys(
    items: &[Value],
    times: Rule,
    decoder: &mut Decoder,
    form: Form,
    inner: ReadInner,
) -> Option<Vec<WrittenKey>> {
    let mut keys = Vec::<WrittenKey>::new();
    let salt = decoder.position.salt;
    for (index, item) in items.iter().enumerate() {
        let Some((time, value, easing)) = entry_parts(item) else {
            return decoder.entries_must_be("`(time, value)` or `(time, value, easing)`", item);
        };
        let earlier = keys.last().map_or(0.0, |last| last.time as f32);
        let time = decoder.within("time", times, |decoder| in_order(time, earlier, decoder));
        decoder.position.salt = hash::mix(salt, index as u64);
        let value = inner(value, decoder, form);
        decoder.position.salt = salt;
        let easing = easing.map_or(Some(Easing::Linear), |easing| decoder.decode(easing));
        keys.push(WrittenKey {
            time: time?,
            value: value?,
            easing: easing?,
        });
    }
    Some(keys)
}

/// A `Sine` or a `Noise`.
pub fn wave(
    value: &Value,
    decoder: &mut Decoder,
    form: Form,
    inner: ReadInner,
) -> Option<Components> {
    variant(value, "animation", &ANIMATIONS, decoder)?;
    let is_sine = value.name() == Some("Sine");
    let names: &[&str] = if is_sine {
        &["center", "amplitude", "period", "phase"]
    } else {
        &["center", "amplitude", "frequency"]
    };
    // Each holds its default, until it is read. `None` is then a mistake.
    let default =
        |number: f32, others: Vec4| Some(Components::fixed(form.spread_out(number, others)));
    let mut center = default(0.0, form.missing);
    let mut amplitude = default(1.0, Vec4::ZERO);
    let mut pace = default(1.0, Vec4::ONE);
    let mut phase = default(0.0, Vec4::ZERO);

    let filling_all = |missing: Vec4| Form {
        spread: &[0, 1, 2, 3],
        ..form.loose(missing)
    };
    let known = || names.iter().map(ToString::to_string).collect();
    read_fields(value.fields(), known, decoder, |field, decoder| {
        let (slot, form, rule) = match field.key.as_str() {
            key if !names.contains(&key) => return false,
            "center" => (&mut center, form.loose(form.missing), Rule::ANY),
            "amplitude" => (&mut amplitude, form.loose(Vec4::ZERO), Rule::ANY),
            "phase" => (&mut phase, filling_all(Vec4::ZERO), Rule::ANY),
            "period" => (
                &mut pace,
                filling_all(Vec4::ONE),
                Rule::between(1e-6, f32::MAX),
            ),
            _ => (&mut pace, filling_all(Vec4::ONE), Rule::between(0.0, 1e6)),
        };
        let is_pace = rule != Rule::ANY;
        *slot = decoder.within(&field.key, rule, |decoder| {
            let found = inner(&field.value, decoder, form)?;
            if is_pace && found.varies() {
                return decoder.must_be("the same at all times", &field.value);
            }
            let is_timing = is_pace || field.key == "phase";
            if is_timing && found.iter().any(Anim::is_individual) {
                return decoder.must_be("the same for all particles", &field.value);
            }
            Some(found)
        });
        true
    });

    let parts = [center?, amplitude?, pace?, phase?];
    Some(Components(array::from_fn(|component| {
        let [center, amplitude, pace, phase] = parts.each_ref().map(|part| part[component].clone());
        if are_same_number(&amplitude, &Anim::Fixed(0.0)) {
            return center;
        }
        Anim::from(if is_sine {
            Motion::Sine {
                center,
                amplitude,
                period: pace,
                phase,
            }
        } else {
            Motion::Noise {
                center,
                amplitude,
                frequency: pace,
                salt: salt_of(value, component, decoder, form.in_step),
            }
        })
    })))
}

/// Of a `Random` or a `Vary`.
pub fn two_ends(
    value: &Value,
    decoder: &mut Decoder,
    form: Form,
    inner: ReadInner,
) -> Option<[Components; 2]> {
    let named = value.get("min").zip(value.get("max"));
    let (min, max) = match (value.items(), named) {
        ([min, max], _) => (min, max),
        (_, Some(ends)) if value.fields().len() == 2 => ends,
        _ => {
            let name = value.name().unwrap_or_default();
            let message = format!("`{name}` takes two values, as in `{name}(min, max)`");
            return decoder.fail(Diagnostic::error(message).at(&value.span));
        }
    };
    let end_form = if form.is_color() {
        form
    } else {
        form.loose(form.missing)
    };
    let rule = decoder.position.rule;
    let min = decoder.within("min", rule, |decoder| inner(min, decoder, end_form));
    let max = decoder.within("max", rule, |decoder| inner(max, decoder, end_form));
    Some([min?, max?])
}

pub fn random(
    value: &Value,
    decoder: &mut Decoder,
    form: Form,
    inner: ReadInner,
) -> Option<Components> {
    let ends = two_ends(value, decoder, form, inner)?;
    // A random colour lies between the two, not anywhere in the box that they span.
    let in_step = form.in_step || form.is_color();
    Some(Components(array::from_fn(|component| {
        let [min, max] = ends.each_ref().map(|end| end[component].clone());
        if are_same_number(&min, &max) {
            return min;
        }
        let salt = salt_of(value, component, decoder, in_step);
        Motion::Random { min, max, salt }.into()
    })))
}
