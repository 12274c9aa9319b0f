//! The old schema, as the behaviours of the new one.

use serde_json::{Value, json};

use super::json::Json;

pub fn behaviors_of(old: Json) -> Value {
    let mut behaviors = vec![spawn(old), movement(old)];
    let mut add =
        |kind: &str, config: Value| behaviors.push(json!({"type": kind, "config": config}));
    for key in ["alpha", "color"].into_iter().filter(|key| old.has(key)) {
        add(key, json!({key: old.get(key).0}));
    }
    if old.has("scale") {
        let least = least_factor(old, "scale", "minimumScaleMultiplier");
        add(
            "scale",
            json!({"scale": old.get("scale").0, "minMult": least}),
        );
    }
    let (start, spin) = (old.get("startRotation"), old.get("rotationSpeed"));
    let rotation = json!({
        "minStart": start.number("min"), "maxStart": start.number("max"),
        "minSpeed": spin.number("min"), "maxSpeed": spin.number("max"),
        "accel": old.number("rotationAcceleration"),
    });
    add("rotation", rotation);
    if old.flag("noRotation") {
        add("noRotation", json!({}));
    }
    add("blendMode", json!({"blendMode": old.text("blendMode")}));
    behaviors.into()
}

/// It stands within `{start, end}`, and beside a list.
fn least_factor(old: Json, key: &str, factor: &str) -> f64 {
    old.get(key).number_or(factor, old.number_or(factor, 1.0))
}

fn movement(old: Json) -> Value {
    let speed = old.get("speed");
    let least = least_factor(old, "speed", "minimumSpeedMultiplier");
    let path = old.get("extraData").text("path");
    if old.get("acceleration").point() != glam::DVec2::ZERO {
        let first = speed.get("list").items().next();
        let start = first.map_or(speed.number("start"), |entry| entry.number("value"));
        json!({"type": "moveAcceleration", "config": {
            "accel": old.get("acceleration").0, "minStart": start * least, "maxStart": start,
            "rotate": !old.flag("noRotation"), "maxSpeed": old.number("maxSpeed"),
        }})
    } else if !old.has("speed") {
        json!({"type": "moveSpeedStatic"})
    } else {
        let kind = if path.is_empty() {
            "moveSpeed"
        } else {
            "movePath"
        };
        json!({"type": kind, "config": {"speed": speed.0, "minMult": least, "path": path}})
    }
}

fn spawn(old: Json) -> Value {
    let shape = |kind: &str, data: &Value| json!({"type": "spawnShape", "config": {"type": kind, "data": data}});
    let circle = old.get("spawnCircle");
    let torus = |is_ring: bool| {
        json!({
            "x": circle.number("x"), "y": circle.number("y"), "radius": circle.number("r"),
            "innerRadius": if is_ring { circle.number("minR") } else { 0.0 }, "affectRotation": is_ring,
        })
    };
    match &*old.text("spawnType").to_lowercase() {
        "rect" => shape("rect", old.get("spawnRect").0),
        "circle" => shape("torus", &torus(false)),
        "ring" => shape("torus", &torus(true)),
        "polygonalchain" => shape("polygonalChain", old.get("spawnPolygon").0),
        "burst" => json!({"type": "spawnBurst", "config": {
            "start": old.number("angleStart"), "spacing": old.number("particleSpacing"),
        }}),
        _ => json!({"type": "spawnPoint"}),
    }
}
