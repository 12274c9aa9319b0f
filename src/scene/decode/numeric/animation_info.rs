//! The animations, as the editor and the reference describe them.

use crate::scene::decode::info::{FieldInfo, RecordInfo, Rule, Type};

/// The forms that any number, vector or colour of type `kind` can take instead.
pub fn animation_records(kind: &Type) -> Vec<RecordInfo> {
    let field = |name: &str, default: &str, doc: &str, kind: &Type| FieldInfo {
        name: name.into(),
        doc: doc.into(),
        default: default.into(),
        rule: Rule::ANY,
        kind: kind.clone(),
    };
    let swing = || {
        vec![
            field("center", "0", "The value that it moves about.", kind),
            field("amplitude", "1", "How far it moves.", kind),
        ]
    };
    let sine = [
        field("period", "1", "Seconds in one cycle.", &Type::Constant),
        field("phase", "0", "Degrees.", &Type::Number),
    ];
    let noise = [field(
        "frequency",
        "1",
        "Turns a second, roughly.",
        &Type::Constant,
    )];
    let records = [
        (
            "Keys",
            "`Keys([(0, 1.0), (2, 0.0, EaseOut)])`: a time, a value and the easing that leads to it. It holds both ends.",
            Vec::new(),
        ),
        (
            "Loop",
            "`Loop([(0, 1.0), (2, 0.0, EaseOut)])`: keys that repeat.",
            Vec::new(),
        ),
        (
            "Sine",
            "`center + amplitude·sin(360°·t/period + phase)`.",
            [swing(), sine.into()].concat(),
        ),
        (
            "Noise",
            "A smooth, seeded wander. Each component has its own.",
            [swing(), noise.into()].concat(),
        ),
        (
            "Random",
            "`Random(min, max)`: drawn once for each copy.",
            Vec::new(),
        ),
        (
            "Life",
            "`Life([(0, 1.0), (1, 0.0, EaseOut)])`: on an emitter, keys along each particle's life, from 0 to 1.",
            Vec::new(),
        ),
        (
            "Vary",
            "`Vary(min, max)`: on an emitter, drawn once for each particle.",
            Vec::new(),
        ),
        (
            "Param",
            "`Param(\"heat\")`: one of the scene's `params`. It can stand for any value.",
            Vec::new(),
        ),
    ];
    records
        .into_iter()
        .map(|(name, doc, fields)| RecordInfo {
            name: name.into(),
            doc: doc.into(),
            fields,
        })
        .collect()
}
