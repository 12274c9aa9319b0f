//! Reads a value of any [`Form`].

use glam::Vec4;

use super::{
    animations::{keys, random, wave},
    form::{Form, NUMBER},
    per_particle::{admit, vary},
};
use crate::{
    diagnostic::{Diagnostic, suggest},
    scene::decode::{
        Animated, Decoder,
        driven::ParamKind,
        hints,
        numbers::{ANIMATIONS, number},
    },
    syntax::{Kind, Value},
    value::{AT_ONCE, Anim, Components, Motion, color},
};

/// How far above a bound that is itself refused an animation is held.
const JUST_ABOVE: f32 = 1e-4;
const LARGEST_HEX_COLOR: f64 = 0xff_ffff as f64;

/// Decodes a value and holds each animated component within the field's range.
pub fn read_components(value: &Value, decoder: &mut Decoder, form: Form) -> Option<Components> {
    let mut components = unclamped(value, decoder, form)?;
    for (index, anim) in components.0.iter_mut().enumerate() {
        let rule = form.rule(index, decoder.position.rule);
        let bounds = anim.bounds();
        let stays_within = rule.allows(bounds.x) && rule.allows(bounds.y) && !anim.is_driven();
        if stays_within || matches!(anim, Anim::Fixed(_)) {
            continue;
        }
        let min = if rule.above {
            (rule.min + JUST_ABOVE).min(rule.max)
        } else {
            rule.min
        };
        *anim = Anim::from(Motion::Clamp {
            inner: anim.clone(),
            min,
            max: rule.max,
        });
    }
    admit(&components, value, decoder)?;
    if !components.is_fixed() {
        decoder.unfixed_values += 1;
    }
    if components.varies() {
        decoder.changing_values += 1;
    }
    if components.iter().any(|anim| anim.settles_at() > AT_ONCE) {
        decoder.animated.push(Animated {
            components: components.clone(),
            span: value.span.clone(),
            effect: None,
        });
    }
    Some(components)
}

fn unclamped(value: &Value, decoder: &mut Decoder, form: Form) -> Option<Components> {
    decoder.resolved(value, |value, decoder| {
        let slots = decoder.driven.claim(value);
        let mut components = match value.name() {
            Some("Keys" | "Loop" | "Life") => keys(value, decoder, form, unclamped),
            Some("Sine" | "Noise") => wave(value, decoder, form, unclamped),
            Some("Random") => random(value, decoder, form, unclamped),
            Some("Vary") => vary(value, decoder, form, unclamped),
            _ => unanimated(value, decoder, form),
        }?;
        for slot in slots {
            drive(&mut components, slot, decoder, form);
        }
        Some(components)
    })
}

/// Each component that the parameter fills follows its track.
fn drive(components: &mut Components, slot: usize, decoder: &mut Decoder, form: Form) {
    let is_lasting = decoder.position.rule.is_lasting;
    for (index, anim) in components.0.iter_mut().enumerate() {
        let component = match decoder.driven.found[slot].kind {
            Ok(ParamKind::Number) => form.spread.contains(&index).then_some(0),
            Ok(ParamKind::Tuple(count)) if !form.is_color() => (index < count).then_some(index),
            _ => Some(index),
        };
        if let Some(component) = component {
            *anim = decoder
                .driven
                .drive(slot, component, anim.clone(), is_lasting);
        }
    }
}

/// A value that is no animation itself, though its components may be.
fn unanimated(value: &Value, decoder: &mut Decoder, form: Form) -> Option<Components> {
    match &value.kind {
        Kind::Text(css) if form.is_color() => css_color(css, value, decoder),
        &Kind::Number(hex) if form.is_color() && value.is_hex() && hex <= LARGEST_HEX_COLOR => {
            let encoded = color::from_hex(hex as u32);
            Some(from_encoded(encoded.extend(1.0), decoder))
        }
        Kind::Number(_) if form.number_alone => {
            let number = number(value, decoder)? as f32;
            Some(Components::fixed(form.spread_out(number, form.missing)))
        }
        Kind::Tuple(None, items) if (form.fewest..=form.names.len()).contains(&items.len()) => {
            tuple(value, decoder, form)
        }
        _ => decoder.must_be_with(form.wanted, value, how_to_write(value, form)),
    }
}

fn css_color(css: &str, value: &Value, decoder: &mut Decoder) -> Option<Components> {
    const FORMS: &str = r##"a colour is a name such as `"tomato"`, or `"#f80"`, `"#ff8800"` or `"rgb(255 136 0)"`"##;
    if let Ok(encoded) = color::parse(css)
        && encoded.is_finite()
    {
        return Some(from_encoded(encoded, decoder));
    }
    let message = format!("{} must be a CSS colour, but is {css:?}", decoder.subject());
    let hint = hints::for_color(value).unwrap_or(FORMS.into());
    decoder.fail(Diagnostic::error(message).at(&value.span).hint(hint))
}

/// Every component is read, so that each mistake among them is reported.
fn tuple(value: &Value, decoder: &mut Decoder, form: Form) -> Option<Components> {
    if form.is_color() {
        warn_of_bytes(value, decoder);
    }
    let mut filled = Components::fixed(form.missing);
    let mut are_all_good = true;
    for (index, item) in value.items().iter().enumerate() {
        let rule = form.rule(index, decoder.position.rule);
        let read = |decoder: &mut Decoder| unclamped(item, decoder, NUMBER);
        match decoder.within(form.names[index], rule, read) {
            Some(Components([component, ..])) => filled.0[index] = component,
            None => are_all_good = false,
        }
    }
    are_all_good.then_some(filled)
}

/// A hint for a value that does not fit its form.
fn how_to_write(value: &Value, form: Form) -> Option<String> {
    let as_color = hints::for_color(value).filter(|_| form.is_color());
    let as_tuple = hints::as_tuple(value, form.names, form.fewest);
    let as_number = hints::unquoted_number(value).filter(|_| form.number_alone);
    let animations = [&ANIMATIONS[..], &["Param"]].concat();
    let as_animation = value
        .name()
        .and_then(|name| suggest::likely(name, &animations));
    let as_another_form = match &value.kind {
        Kind::Number(_) if !form.is_color() => Some(format!(
            "write `({value}, 0)` for x, or `(0, {value})` for y, which is up"
        )),
        Kind::Tuple(None, ends) if ends.len() == 2 => Some(format!(
            "a value drawn between the two is `Random{value}`, and one that changes with time is `Keys([…])`"
        )),
        Kind::List(keys) if keys.iter().any(|key| !key.items().is_empty()) => {
            Some("a value that changes with time is `Keys([…])`".into())
        }
        _ => None,
    };
    as_color
        .or(as_tuple)
        .or(as_number)
        .or(as_animation)
        .or(as_another_form)
}

/// `(255, 136, 0)` is a valid colour, hundreds of times as bright as white, but is hardly ever
/// meant as one.
fn warn_of_bytes(color: &Value, decoder: &mut Decoder) {
    const LEAST_SUSPECT: u8 = 128;
    let channels = color
        .items()
        .iter()
        .take(3)
        .map(|channel| channel.span.text().parse::<u8>().ok());
    let Some(bytes) = channels.collect::<Option<Vec<_>>>() else {
        return;
    };
    let brightest = bytes.iter().copied().max().unwrap_or(0);
    if brightest >= LEAST_SUSPECT {
        let message = format!(
            "{} is {brightest} times as bright as white, since 1 is full strength",
            decoder.subject()
        );
        let report = Diagnostic::warning(message).at(&color.span);
        let css = format!(
            "for values from 0 to 255, write `\"rgb({} {} {})\"`",
            bytes[0], bytes[1], bytes[2]
        );
        decoder.found.push(
            report
                .hint(css)
                .hint(format!("if so much light is meant, write `{brightest}.0`")),
        );
    }
}

fn from_encoded(encoded: Vec4, decoder: &Decoder) -> Components {
    let mut rgb = encoded.truncate();
    if decoder.linear {
        rgb = color::decode(rgb);
    }
    Components::fixed(rgb.extend(encoded.w))
}
