//! The slips that people really make: each report marks the cause and says how to mend it.

use fxrun::{Diagnostic, Error};

use crate::support::*;

fn first_report(ron: &str, files: &[(&str, &[u8])]) -> Diagnostic {
    match with_files(ron, files) {
        Err(Error::Scene(found)) => found[0].clone(),
        _ => panic!("this should be refused: {ron}"),
    }
}

fn said(report: &Diagnostic) -> String {
    format!("{}\n{}", report.message, report.hints.join("\n"))
}

/// `▸` stands where the report must begin.
#[track_caller]
fn reports(marked: &str, wanted: &str) {
    let report = first_report(&marked.replace('▸', ""), &[]);
    let said = said(&report);
    let start = report.span.unwrap().range.start;
    assert!(
        said.contains(wanted) && Some(start) == marked.find('▸'),
        "{marked}\nat byte {start}: {said}"
    );
}

#[test]
fn a_slip_of_syntax_is_named_where_it_is() {
    for (nodes, wanted) in [
        ("Emitter(lifetime: ▸1..2)", "write `(1, 2)`"),
        ("Emitter(lifetime: ▸0.5..=2)", "write `(0.5, 2)`"),
        ("Emitter(lifetime: ▸1,5)", "`1.5`"),
        ("Emitter(lifetime: ▸200ms)", "write `0.2`"),
        ("Emitter(lifetime: 2 ▸s)", "no unit"),
        ("Emitter(lifetime: ▸0.5f)", "write `0.5`"),
        ("Emitter(lifetime: ▸1/60)", "arithmetic"),
        ("Emitter(gravity: ▸0, -9)", "`(0, -9)`"),
        ("Emitter(gravity: (0, ▸−9))", "U+2212"),
        ("Emitter(rate:▸\u{a0}9)", "U+00A0"),
        ("Emitter(rate ▸= 5)", "`name: value`"),
        ("Emitter(speed: 1, ▸rate 5)", "missing `:` after `rate`"),
        ("Emitter(speed: 1▸; rate: 5)", "separated by `,`"),
        ("Emitter(▸rate: speed: 1)", "`rate` has no value"),
        ("Emitter(rate: 1,▸, speed: 1)", "follows no value"),
        ("Emitter(▸\"rate\": 5)", "no quotes"),
        ("Emitter ▸{ rate: 5 }", "parentheses"),
        ("Emitter(▸start-size: 5)", "`start_size`"),
        ("Emitter(▸noise.strength: 5)", "`noise: (strength: …)`"),
        ("Emitter(blend: ▸Blend::Additive)", "leave out `Blend::`"),
        ("Rect(color: ▸#ff8800)", "`\"#ff8800\"`"),
        ("Rect(opacity: ▸50%)", "write `0.5`"),
        ("Rect(\n▸# it's red :)\n)", "comments start with `//`"),
        ("Rect() ▸/* a /* b */", "no closing `*/`"),
        ("Sprite(texture: ▸/art/a.png)", "`\"/art/a.png\"`"),
        ("Sprite(texture: ▸'a.png')", "double quotes"),
        ("Sprite(texture: ▸“a.png”)", "typographic quote"),
        (
            r#"Sprite(texture: ▸"art\spark.png")"#,
            "write a path with `/`",
        ),
        (
            r#"Sprite(texture: ▸"art\torch.png")"#,
            "write the path with `/`",
        ),
        (
            "Sprite(name: ▸\"a,\n texture: \"a.png\")",
            "no closing `\"`",
        ),
        ("Sprite(name: ▸a\", texture: \"a.png\")", "no opening `\"`"),
        ("Text(text: \"say ▸\"hi\" now\")", "`\\\"`"),
    ] {
        reports(&small(nodes), wanted);
    }
}

#[test]
fn a_lost_bracket_is_blamed_and_not_what_follows_it() {
    for (ron, wanted) in [
        (
            "Scene(nodes: [\n  ▸Emitter(rate: 1,\n  Rect(),\n])",
            "`Emitter(` has no closing bracket",
        ),
        (
            "Scene(nodes: [\n  Emitter(\n    shape: ▸Circle(radius: 1,\n    rate: 2,\n  ),\n  Rect(),\n])",
            "`Circle(` has no closing bracket",
        ),
        ("Scene(nodes: [Rect(position: ▸(1, 2, size: 3)])", "add `)`"),
        (
            "Scene(nodes: [Group(children: ▸[Rect()), Rect()])",
            "add `]`",
        ),
        ("Scene(nodes: ▸[\n  Rect(),\n", "add `]`"),
        ("Scene(nodes: [Rect()▸), Rect()])", "no `(` to close"),
        ("Scene(nodes: [Rect(position: (1, 2▸])])", "write `)`"),
        ("Scene(seed: 1)▸, nodes: [])", "a closing bracket too many"),
        ("Scene()▸;", "remove it"),
        ("▸size: (1, 2)", "`Scene(…)`"),
    ] {
        reports(ron, wanted);
    }
}

#[test]
fn groups_nest_up_to_the_stated_limit() {
    // The scene takes two brackets, and so does each group.
    let nested = |groups: usize| {
        small(&format!(
            "{}{}",
            "Group(children: [".repeat(groups),
            "])".repeat(groups)
        ))
    };
    load(&nested(31));
    mentions(&first_report(&nested(32), &[]).message, &["64 brackets"]);
}

#[test]
fn a_value_in_the_wrong_form_gets_the_right_one() {
    for (nodes, wanted) in [
        ("Rect(color: ▸cyan)", "write `\"cyan\"`"),
        ("Rect(color: ▸rgb(255, 0, 0))", "write `\"rgb(255, 0, 0)\"`"),
        ("Rect(color: ▸Rgb(1, 0.5, 0))", "write `(1, 0.5, 0)`"),
        ("Rect(color: ▸\"ff8800\")", "write `\"#ff8800\"`"),
        ("Rect(position: ▸[1, 2])", "write `(1, 2)`"),
        ("Rect(position: ▸(y: 2, x: 1))", "write `(1, 2)`"),
        ("Rect(opacity: ▸50)", "write `0.5`"),
        ("Rect(size: ▸\"5\")", "write `5`"),
        ("Rect(enabled: ▸True)", "write `true`"),
        ("Rect(name: ▸box)", "write `\"box\"`"),
        ("Emitter(gravity: ▸-9.8)", "`(0, -9.8)`"),
        ("Emitter(rate: ▸(1, 2))", "`Random(1, 2)`"),
        ("Emitter(rate: ▸heat)", "`Param(\"heat\")`"),
        ("Emitter(rate: Keys([(2, 1), (▸1, 0)]))", "out of order"),
        (
            "Emitter(color_gradient: [▸(\"red\", 0)])",
            "write `(0, \"red\")`",
        ),
        ("Emitter(texture: ▸\"Soft\")", "without quotes"),
        ("Emitter(▸spread: 3)", "`shape: Cone(spread: …)`"),
        ("Emitter(shape: Circle(▸rate: 3))", "outside `shape`"),
        ("▸Bloom()", "is an effect"),
    ] {
        reports(
            &format!("Scene(params: {{\"heat\": 1}}, nodes: [{nodes}])"),
            wanted,
        );
    }
    mentions(
        &load(&small("Rect(color: (255, 128, 0))"))
            .warnings()
            .to_string(),
        &["`\"rgb(255 128 0)\"`"],
    );
    let player = load(&small(
        "Rect(color: (255.0, 128, 0)), Rect(color: (40, 8, 1))",
    ));
    assert2::assert!(player.warnings().is_empty(), "{}", player.warnings());
}

#[test]
fn hints_know_other_tools_words() {
    for (nodes, ours) in [
        // Unity
        ("Emitter(▸start_speed: 1)", "speed"),
        ("Emitter(▸startLifetime: 1)", "lifetime"),
        ("Emitter(▸simulationSpace: 1)", "space"),
        ("▸ParticleSystem()", "Emitter"),
        // Godot
        ("Emitter(▸initial_velocity_min: 1)", "speed"),
        ("Emitter(▸one_shot: true)", "looping"),
        ("Rect(▸modulate: 1)", "color"),
        // Niagara
        ("Emitter(▸drag: 1)", "damping"),
        ("Emitter(▸SpawnRate: 1)", "rate"),
        // Hanabi
        ("Emitter(▸capacity: 1)", "max_particles"),
        ("Emitter(blend: ▸Add)", "Additive"),
        // Effekseer
        ("Emitter(▸time_to_live: 1)", "lifetime"),
        // CSS
        ("Rect(▸z_index: 1)", "order"),
        ("Rect(▸border_radius: 1)", "corner_radius"),
        ("Emitter(size_easing: ▸\"ease-in-out\")", "EaseInOut"),
        ("Rect(effects: [▸HueRotate()])", "Adjust"),
        // One word, whose meaning depends on its place
        ("Rect(▸alpha: 1)", "opacity"),
        ("Rect(effects: [Vignette(▸opacity: 1)])", "alpha"),
    ] {
        reports(&small(nodes), &format!("did you mean `{ours}`?"));
    }
    // A shared first word is no likeness.
    reports(&small("Emitter(▸start_mass: 1)"), "expected one of");
    mentions(
        &load(&small("Emitter(name: \"e\")"))
            .set("e.drag", "1")
            .unwrap_err()
            .to_string(),
        &["did you mean `damping`?"],
    );
}

#[test]
fn settings_are_explained_by_their_own_keys() {
    for (toml, line, wanted) in [
        ("fps = 30", 1, "`fps` goes under `[export]`"),
        ("[export]\nasset_dirs = []", 2, "above the first table"),
        ("[render]\nfps = 30", 1, "did you mean `export`?"),
        ("[export]\nframe_rate = 30", 2, "did you mean `fps`?"),
        ("[export]\nfps: 30", 2, "write `fps = 30`"),
        ("[export]\nsize = 1280x720", 2, "`[1280, 720]`"),
        (
            "[window]\nsize = [1.5, 2]",
            2,
            "`window.size` must be two whole numbers",
        ),
        ("executor = \"gpu\"", 1, "`\"raster\"` or `\"compute\"`"),
        ("asset_dirs = \"art\"", 1, "a list of folders"),
        (r#"asset_dirs = ["C:\Users\art"]"#, 1, "with `/`"),
        ("[window]\ntitle\u{a0}= \"a\"", 2, "U+00A0"),
        ("```toml\n[window]\n```", 1, "code fence"),
        ("[window]\rpoll = true\r", 1, "CR alone"),
        ("\n// note", 2, "start with `#`"),
    ] {
        let report = first_report("Scene()", &[("fxrun.toml", toml.as_bytes())]);
        mentions(&said(&report), &[wanted]);
        assert_eq!(report.span.unwrap().line_and_column().0, line, "{toml}");
    }
}

#[test]
fn the_same_mistake_in_two_files_is_reported_in_both() {
    let part: &[u8] = b"Scene(nodes: [Rect(sise: 1)])";
    let found = with_files(
        &small("Include(file: \"a.ron\"), Include(file: \"b.ron\")"),
        &[("a.ron", part), ("b.ron", part)],
    );
    mentions(&found.err().unwrap().to_string(), &["a.ron:1", "b.ron:1"]);
}

/// The `ron` crate is the reference. Every text here is one slip away from a good one, or is that
/// one.
#[test]
fn syntax_is_judged_as_the_ron_crate_judges_it() {
    let params = r###"{"a": r#"x")"#, "b": "two
lines \" \\ \u{e9}", /* a /* nested */ ) */ "c": [0x1F, -1.5e-3, .5, 1_000,], // ) "
    "d": Some((e: N (1, true), f: (), g: None,),)}"###;
    let dropped = params
        .char_indices()
        .map(|(at, letter)| [&params[..at], &params[at + letter.len_utf8()..]].concat());
    let added = params.char_indices().flat_map(|(at, _)| {
        ["(", "]", ",", ":", "\"", "/", "#", " "]
            .map(|mark| [&params[..at], mark, &params[at..]].concat())
    });
    for params in dropped.chain(added).chain([params.into()]) {
        let ron = format!("#![enable(implicit_some)]\nScene(params: (unused: {params}))");
        let is_ron = ron::from_str::<serde::de::IgnoredAny>(&ron).is_ok();
        let report = with_files(&ron, &[]).err();
        assert_eq!(report.is_none(), is_ron, "{ron}\n{report:?}");
    }
}
