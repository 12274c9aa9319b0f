//! JSON Schemas. RON's `Name(a: 1)` is `{"Name": {"a": 1}}`, a tuple is an array, and a keyword is
//! a string.

use serde_json::{Map, Value, json};

use crate::{
    diagnostic::Source,
    effect,
    scene::{
        EASINGS, Effect, Life, Setting, SettingType, Settings, TOP_TABLE, Table, animation_records,
        node_records,
        record::{FieldInfo, Record, RecordInfo, Rule, Type},
    },
    syntax::{self, Kind},
};

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";
/// Taplo, which most editors use for TOML, reads this draft.
const TOML_DIALECT: &str = "http://json-schema.org/draft-04/schema#";

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

fn as_json(value: &syntax::Value) -> Value {
    let fields = || {
        value
            .fields()
            .iter()
            .map(|field| (field.key.clone(), as_json(&field.value)))
            .collect()
    };
    let body = match &value.kind {
        Kind::Bool(flag) => json!(flag),
        Kind::Number(number) if number.fract() == 0.0 => json!(*number as i64),
        Kind::Number(number) => json!(number),
        Kind::Text(text) => json!(text),
        Kind::Record(Some(name), fields) if fields.is_empty() => return json!(name),
        Kind::Record(..) | Kind::Map(_) => Value::Object(fields()),
        Kind::Tuple(_, items) | Kind::List(items) => items.iter().map(as_json).collect(),
    };
    value
        .name()
        .map_or(body.clone(), |name| json!({name: body}))
}

fn object(records: &[&RecordInfo]) -> Value {
    let fields = records.iter().flat_map(|record| &record.fields);
    let required: Vec<_> = fields
        .clone()
        .filter(|field| field.doc.starts_with("Required."))
        .map(|field| &field.name)
        .collect();
    let properties: Map<_, _> = fields
        .map(|info| (info.name.clone(), field(info)))
        .collect();
    let mut schema = json!({"description": records[0].doc, "type": "object", "properties": properties, "additionalProperties": false});
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

/// `Name` alone, or `Name(…)`.
fn named(name: &str, body: Value) -> Value {
    json!({"anyOf": [{"const": name}, {"type": "object", "properties": {name: body}, "required": [name], "additionalProperties": false}]})
}

fn field(info: &FieldInfo) -> Value {
    let mut forms = kind(&info.kind, info.rule);
    forms.push(reference(if info.kind.is_animatable() {
        "Animation"
    } else {
        "Param"
    }));
    let mut schema = json!({"description": info.doc, "anyOf": forms});
    if let Ok(default) = syntax::parse(&Source::new("default", &*info.default)) {
        schema["default"] = as_json(&default);
    }
    schema
}

/// The ways that a type can be written plainly.
fn kind(of: &Type, rule: Rule) -> Vec<Value> {
    let number = |name: &str| {
        let bounds = [
            (
                if rule.above {
                    "exclusiveMinimum"
                } else {
                    "minimum"
                },
                rule.min,
            ),
            ("maximum", rule.max),
        ];
        let bounds = bounds
            .into_iter()
            .filter(|(_, bound)| bound.abs() < f32::MAX)
            .map(|(key, bound)| (key.into(), json!(bound.to_string().parse::<f64>().ok())));
        Value::Object(
            [("type".into(), json!(name))]
                .into_iter()
                .chain(bounds)
                .collect(),
        )
    };
    let tuple = |fewest: usize, most: usize| json!({"type": "array", "items": reference("Component"), "minItems": fewest, "maxItems": most});
    let any = |item: &Type| json!({"anyOf": kind(item, rule).into_iter().chain([reference("Animation")]).collect::<Vec<_>>()});
    let string = json!({"type": "string"});
    match of {
        Type::Bool => vec![json!({"type": "boolean"})],
        Type::Whole => vec![number("integer")],
        Type::Constant => vec![number("number")],
        Type::Number => vec![number("number"), tuple(3, 3)],
        Type::Vector => vec![tuple(2, 3)],
        Type::Size => vec![number("number"), tuple(2, 3)],
        Type::Range => vec![number("number"), tuple(2, 2)],
        Type::Color => vec![reference("Color")],
        Type::Text | Type::NodeName => vec![string],
        Type::File(names) => vec![if names.is_empty() {
            string
        } else {
            json!({"type": "string", "examples": names})
        }],
        Type::Keyword(names) if names.iter().any(|name| name == "Aces") => {
            vec![json!({"enum": names}), json!({"enum": [0, 1, 2, 3]})]
        }
        Type::Keyword(names) => vec![json!({"enum": names})],
        Type::Easing => vec![reference("Easing")],
        Type::Stops(item) => vec![
            json!({"type": "array", "items": {"type": "array", "prefixItems": [reference("Component"), any(item), reference("Easing")], "minItems": 2, "maxItems": 3}}),
        ],
        Type::List(item) => vec![json!({"type": "array", "items": any(item)})],
        Type::Map => vec![json!({"type": "object"})],
        Type::Record(record) if record.name == "Shader" => vec![string, object(&[record])],
        Type::Record(record) => vec![object(&[record])],
        Type::OneOrList(item) => vec![any(item), json!({"type": "array", "items": any(item)})],
        Type::OneOf(records) => records
            .iter()
            .map(|record| named(&record.name, object(&[record])))
            .collect(),
        Type::Node => vec![reference("Node")],
        Type::Effect => vec![reference("Effect")],
    }
}

pub fn scene_schema() -> Value {
    let mut definitions = Map::new();
    // Shared fields are defined once, and each kind points at them.
    let mut define = |name: &str, own: &RecordInfo, shared: &[&RecordInfo]| {
        let mut schema = object(&[own]);
        for record in shared {
            let holder = format!("{}Fields", record.name);
            definitions
                .entry(&holder)
                .or_insert_with(|| object(&[record]));
            record.fields.iter().for_each(|field| {
                schema["properties"][&field.name] =
                    reference(&format!("{holder}/properties/{}", field.name))
            });
        }
        definitions.insert(name.into(), schema);
        named(name, reference(name))
    };
    let nodes: Vec<_> = node_records()
        .iter()
        .map(|records| define(&records[0].name, records[0], &records[1..]))
        .collect();
    let effects: Vec<_> = effect::built_in_kinds()
        .chain(["Shader"])
        .filter_map(Effect::info)
        .map(|own| define(&own.name, &own, &[Life::info()]))
        .collect();
    for own in effect::built_in_kinds().filter_map(Effect::info) {
        // Unlike a node's, an effect's whole numbers can be animated.
        for field in own
            .fields
            .iter()
            .filter(|field| matches!(field.kind, Type::Whole))
        {
            definitions[&own.name]["properties"][&field.name]["anyOf"][1] = reference("Animation");
        }
    }
    let animations = animation_records(&Type::Number).into_iter().map(|record| {
        let properties: Map<_, _> = record
            .fields
            .iter()
            .map(|field| (field.name.clone(), json!({"description": field.doc})))
            .collect();
        let body = if properties.is_empty() {
            json!({"type": "array"})
        } else {
            json!({"type": "object", "properties": properties, "additionalProperties": false})
        };
        let mut schema = named(&record.name, body);
        schema["description"] = record.doc.into();
        schema
    });
    let color = json!([{"type": "string"}, {"type": "integer"}, {"type": "array", "items": reference("Component"), "minItems": 3, "maxItems": 4}]);
    let easings = json!({"enum": EASINGS.map(|(name, _)| name)});
    let controls = json!({"type": "array", "minItems": 4, "maxItems": 4});
    let shared = [
        (
            "Easing",
            json!({"anyOf": [easings, named("Bezier", controls)]}),
        ),
        ("Node", json!({"anyOf": nodes})),
        ("Effect", json!({"anyOf": effects})),
        (
            "Animation",
            json!({"anyOf": animations.collect::<Vec<_>>()}),
        ),
        (
            "Param",
            named(
                "Param",
                json!({"type": "array", "items": {"type": "string"}}),
            ),
        ),
        (
            "Component",
            json!({"anyOf": [{"type": "number"}, reference("Animation")]}),
        ),
        (
            "Color",
            json!({"description": "A CSS string, 0xrrggbb, or (r, g, b) or (r, g, b, a) in the blending space.", "anyOf": color}),
        ),
    ];
    definitions.extend(shared.map(|(name, schema)| (name.into(), schema)));
    let comment = "A scene's RON as JSON: `Name(a: 1)` is {\"Name\": {\"a\": 1}}, a tuple is an array, and a keyword is a string.";
    definitions.insert("Scene".into(), object(&[Settings::info()]));
    // A file may leave out the word `Scene` before its parentheses.
    let root = [named("Scene", reference("Scene")), reference("Scene")];
    json!({"$schema": DIALECT, "title": "fxrun scene", "$comment": comment, "anyOf": root, "$defs": definitions})
}

pub fn config_schema() -> Value {
    let mut schema = table(TOP_TABLE);
    schema["$schema"] = TOML_DIALECT.into();
    schema["title"] = "fxrun.toml".into();
    schema
}

fn table(of: Table) -> Value {
    let properties: Map<_, _> = of
        .settings()
        .map(|own| (own.name.into(), setting(&own)))
        .collect();
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

fn setting(of: &Setting) -> Value {
    let mut schema = match &of.kind {
        SettingType::Bool => json!({"type": "boolean"}),
        SettingType::Whole => json!({"type": "integer", "minimum": 0}),
        SettingType::Number => json!({"type": "number"}),
        SettingType::Text => json!({"type": "string"}),
        SettingType::Size => {
            json!({"type": "array", "items": {"type": "integer", "minimum": 1}, "minItems": 2, "maxItems": 2})
        }
        SettingType::Folders => json!({"type": "array", "items": {"type": "string"}}),
        SettingType::Choice(choices) => json!({"enum": choices}),
        SettingType::Table(inner) => table(*inner),
    };
    schema["description"] = of.doc.into();
    schema
}
