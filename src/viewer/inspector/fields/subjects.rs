//! Sorts a node's fields by what they are about.

use std::borrow::Cow;

use crate::scene::record::{FieldInfo, RecordInfo};

type Table = [(&'static str, &'static [&'static str])];

/// Any other field of an emitter is about its births.
const OF_EMITTER: &Table = &[
    (
        "Launch",
        &[
            "shape",
            "distribution",
            "speed",
            "angle",
            "turn",
            "inherit_velocity",
        ],
    ),
    (
        "Motion",
        &[
            "speed_scale",
            "steer",
            "gravity",
            "damping",
            "deceleration",
            "max_speed",
            "drift",
            "radial_acceleration",
            "tangential_acceleration",
            "orbit",
            "seek",
            "noise",
            "space",
            "floor",
            "behavior",
        ],
    ),
    (
        "Size and turn",
        &[
            "start_size",
            "end_size",
            "size_easing",
            "size_curve",
            "size_scale",
            "aspect",
            "stretch",
            "start_rotation",
            "rotate_to_launch",
            "angular_velocity",
            "roll",
            "tumble",
        ],
    ),
    (
        "Colour",
        &[
            "start_color",
            "end_color",
            "color_easing",
            "color_gradient",
            "tints",
            "color",
        ],
    ),
    (
        "Picture",
        &[
            "texture",
            "sheet",
            "filter",
            "blend",
            "newest",
            "model",
            "ribbon",
            "trail",
            "resolution",
        ],
    ),
];

const OF_ANY_NODE: &Table = &[
    ("Place", &["position", "rotation", "scale", "ui", "anchor"]),
    ("Time", &["start", "play_on_start", "copies", "stagger"]),
    (
        "Drawing",
        &[
            "opacity",
            "order",
            "above_effects",
            "facing",
            "soft",
            "refraction",
        ],
    ),
    ("Surface", &["surface", "material"]),
    ("Effects", &["effects"]),
];

/// These are in view even while they are not written.
const ESSENTIAL: [&str; 7] = [
    "position", "rotation", "scale", "opacity", "surface", "effects", "texture",
];
/// The tree of nodes has these.
const SHOWN_ELSEWHERE: [&str; 4] = ["name", "nodes", "children", "enabled"];

pub struct Subject<'a> {
    pub title: &'a str,
    pub fields: Vec<&'a FieldInfo>,
    /// Whether they are few, and so are all in view.
    is_short: bool,
}

impl Subject<'_> {
    pub fn always_shows(&self, field: &FieldInfo) -> bool {
        self.is_short || ESSENTIAL.contains(&field.name.as_str())
    }
}

pub fn fields_of<'a>(records: &'a [Cow<RecordInfo>]) -> impl Iterator<Item = &'a FieldInfo> {
    let all = records.iter().flat_map(|record| &record.fields);
    all.filter(|field| !SHOWN_ELSEWHERE.contains(&field.name.as_str()))
}

/// `records` are a node's or the scene's, with its own first.
pub fn subjects<'a>(records: &'a [Cow<RecordInfo>]) -> Vec<Subject<'a>> {
    let own_name = records.first().map_or("", |own| own.name.as_str());
    let is_emitter = own_name == "Emitter";
    let table = OF_EMITTER.iter().filter(|_| is_emitter).chain(OF_ANY_NODE);
    let table: Vec<_> = table.collect();
    let own = Subject {
        title: if is_emitter { "Births" } else { own_name },
        fields: Vec::new(),
        is_short: !is_emitter,
    };
    let others = table.iter().map(|(title, _)| Subject {
        title,
        fields: Vec::new(),
        is_short: false,
    });
    let mut subjects: Vec<_> = [own].into_iter().chain(others).collect();
    for field in fields_of(records) {
        let listed = table
            .iter()
            .position(|(_, names)| names.contains(&field.name.as_str()));
        subjects[listed.map_or(0, |index| index + 1)]
            .fields
            .push(field);
    }
    subjects.retain(|subject| !subject.fields.is_empty());
    subjects
}
