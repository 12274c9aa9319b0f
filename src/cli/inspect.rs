//! Prints an inspection, which may have come over the socket.

use serde_json::Value;

use super::print::say;

pub fn print(report: &Value, json: bool) {
    if json {
        return say(format_args!("{report:#}"));
    }
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => {
            ((number.as_f64().unwrap_or_default() * 1e3).round() / 1e3).to_string()
        }
        _ => "-".into(),
    };
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let display = &report["display"];
    say(format_args!(
        "time     {} s{}",
        text(&report["time"]),
        if report["paused"] == true {
            ", paused"
        } else {
            ""
        }
    ));
    say(format_args!(
        "display  {} at exposure {}, owned by {}",
        text(&display["curve"]),
        text(&display["exposure"]),
        display["owner"].as_str().unwrap_or("the scene")
    ));
    let ledger: Vec<_> = list(&display["ledger"]).iter().map(text).collect();
    say(format_args!(
        "ledger   {}",
        if ledger.is_empty() {
            "empty".into()
        } else {
            ledger.join(" → ")
        }
    ));
    let tables: [(&str, &[&str]); 5] = [
        ("regions", &["name", "weight"]),
        (
            "stack",
            &["name", "region", "layer", "priority", "intensity", "weight"],
        ),
        (
            "node_effects",
            &["name", "node", "region", "priority", "intensity"],
        ),
        ("emitters", &["name", "alive", "capacity"]),
        ("passes", &["label", "size", "gpu_ms"]),
    ];
    for (title, columns) in tables
        .into_iter()
        .filter(|(title, _)| !list(&report[title]).is_empty())
    {
        let cell = |value: &Value| {
            if value.is_array() {
                format!("{}×{}", value[0], value[1])
            } else {
                text(value)
            }
        };
        let mut rows = vec![
            [title]
                .iter()
                .chain(&columns[1..])
                .map(|name| name.replace('_', " "))
                .collect::<Vec<_>>(),
        ];
        rows.extend(list(&report[title]).iter().map(|row| {
            columns
                .iter()
                .enumerate()
                .map(|(index, key)| ["  ", ""][index.min(1)].to_owned() + &cell(&row[key]))
                .collect()
        }));
        let widths: Vec<_> = (0..columns.len())
            .map(|column| {
                rows.iter()
                    .map(|row| row[column].chars().count())
                    .max()
                    .unwrap_or(0)
            })
            .collect();
        say("");
        rows.iter().for_each(|row| {
            say(row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("{cell:width$}  "))
                .collect::<String>()
                .trim_end())
        });
    }
    for warning in list(&report["unplaced_edits"]) {
        say(format_args!("\n{}", text(&warning)));
    }
    report["error"]
        .as_str()
        .into_iter()
        .for_each(|error| say(format_args!("\nthe file on disk does not load:\n{error}")));
}
