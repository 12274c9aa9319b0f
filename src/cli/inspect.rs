//! Prints an inspection, which may have come over the socket.

use serde_json::Value;

use super::print::say;

/// Each list of the report, with the keys of its columns.
const TABLES: [(&str, &[&str]); 5] = [
    ("regions", &["name", "weight"]),
    (
        "stack",
        &["name", "region", "layer", "priority", "intensity", "weight"],
    ),
    (
        "node_effects",
        &["name", "node", "region", "priority", "intensity"],
    ),
    ("emitters", &["name", "alive", "capacity", "replaced"]),
    ("passes", &["label", "size", "gpu_ms"]),
];

pub fn print(report: &Value, json: bool) {
    if json {
        return say(format_args!("{report:#}"));
    }
    let paused = if report["paused"] == true {
        ", paused"
    } else {
        ""
    };
    say(format_args!("time     {} s{paused}", text(&report["time"])));
    print_display(&report["display"]);
    for (title, columns) in TABLES {
        print_table(title, columns, items(&report[title]));
    }
    for warning in items(&report["unplaced_edits"]) {
        say(format_args!("\n{}", text(warning)));
    }
    if let Some(error) = report["error"].as_str() {
        say(format_args!("\nthe file on disk does not load:\n{error}"));
    }
}

fn print_display(display: &Value) {
    let curve = text(&display["curve"]);
    let exposure = text(&display["exposure"]);
    let owner = display["owner"].as_str().unwrap_or("the scene");
    say(format_args!(
        "display  {curve} at exposure {exposure}, owned by {owner}"
    ));
    let ledger: Vec<_> = items(&display["ledger"]).iter().map(text).collect();
    if ledger.is_empty() {
        say("ledger   empty");
    } else {
        say(format_args!("ledger   {}", ledger.join(" → ")));
    }
}

/// The title heads the first column, whose cells are indented under it.
fn print_table(title: &str, columns: &[&str], entries: &[Value]) {
    if entries.is_empty() {
        return;
    }
    let headings = std::iter::once(&title).chain(&columns[1..]);
    let mut rows: Vec<Vec<String>> = vec![headings.map(|key| key.replace('_', " ")).collect()];
    for entry in entries {
        let mut row: Vec<String> = columns.iter().map(|key| text(&entry[key])).collect();
        row[0].insert_str(0, "  ");
        rows.push(row);
    }
    let mut widths = vec![0; columns.len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    say("");
    for row in &rows {
        let cells = row.iter().zip(&widths);
        let line: String = cells
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect();
        say(line.trim_end());
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => {
            let thousandths = (number.as_f64().unwrap_or_default() * 1e3).round();
            (thousandths / 1e3).to_string()
        }
        // The only list in a cell is a size.
        Value::Array(_) => format!("{}×{}", value[0], value[1]),
        _ => "-".into(),
    }
}
