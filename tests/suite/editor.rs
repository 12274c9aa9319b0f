//! The language server, through headless Neovim.

use serde_json::{Value, json};

use crate::support::*;

/// Opens the scene, types each text with `|` as the cursor, and notes what the server says.
const CLIENT: &str = r#"
vim.cmd("edit scène.ron")
local client = vim.lsp.start_client({ cmd = { vim.env.FXRUN, "lsp" }, root_dir = vim.fn.getcwd(), flags = { debounce_text_changes = 0 } })
vim.lsp.buf_attach_client(0, client)
vim.wait(60000, function() return vim.lsp.get_client_by_id(client).initialized end)
local answers = {}
for _, ask in ipairs(vim.fn.json_decode(vim.fn.readfile("asks.json"))) do
  local line = ask.text:gsub("|", "")
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { "// ünïcode", line })
  vim.o.virtualedit = "onemore"
  vim.api.nvim_win_set_cursor(0, { 2, ask.text:find("|", 1, true) - 1 })
  if ask.method == "diagnostics" then
    local function first() return vim.diagnostic.get(0)[1] end
    vim.wait(60000, function() return first() and first().message:find(ask.awaits, 1, true) end)
    table.insert(answers, { marked = line:sub(first().col + 1, first().end_col), message = first().message })
  else
    local replies = vim.lsp.buf_request_sync(0, "textDocument/" .. ask.method, vim.lsp.util.make_position_params(0, "utf-16"), 20000)
    table.insert(answers, replies[client].result or vim.NIL)
  end
end
vim.fn.writefile({ vim.fn.json_encode(answers) }, "answers.json")
"#;

#[test]
fn an_editor_gets_errors_completions_hover_and_swatches() {
    let folder = Folder::with_scene("");
    folder.write(
        "tint.wgsl",
        "//! params.warmth = { default = 0.5, doc = \"How warm.\" }\nfn effect(p: vec2f) -> vec4f { return source(p); }",
    );
    // Accents take two bytes, and the emoji two UTF-16 units.
    let start = "Scene(params: {\"heat\": 1}, nodes: [Emitter(name: \"é🔥\"), ";
    let completions = [
        ("Emi|", "Emitter", "Bloom"),
        ("Emitter(rate: 1, li|", "lifetime", "rate"),
        ("Emitter(rate: 1 |", "speed", "Sine"),
        ("Emitter(blend: |", "Additive", "Linear"),
        (
            "Emitter(shape: Circle(|)), Rect()])",
            "inner_radius",
            "spread",
        ),
        ("Emitter(speed: Keys([(0, 1), (1, 2, |", "EaseOut", "Sine"),
        ("Emitter(rate: Sine(|", "period", "frequency"),
        ("Emitter(rate: Param(\"|", "heat", "rate"),
        ("Emitter(sub_emitters: [(emitter: \"|", "é🔥", "heat"),
        ("Rect(effects: [Vignette(), Dro|", "DropShadow", "Emitter"),
        ("Rect(effects: [Bloom(|", "threshold", "radius"),
        (
            "Rect(effects: [Shader(values: {|}, file: \"tint.wgsl\")",
            "warmth",
            "file",
        ),
        ("Rect(effects: [Shader(file: \"ti|", "tint.wgsl", "Param"),
    ];
    let ask = |method: &str, text: &str, awaits: &str| json!({"method": method, "text": format!("{start}{text}"), "awaits": awaits});
    let mut asks = vec![
        ask("diagnostics", "Emitter(lifetme: 1)])|", "lifetme"),
        ask("hover", "Rect(effects: [Vignette(al|pha: 1)])])", ""),
        ask(
            "documentColor",
            "Rect(color: \"#ff8000\"), Blob(color: (0, 4, 0), position: (1, 2, 3))])|",
            "",
        ),
    ];
    asks.extend(
        completions
            .iter()
            .map(|(text, ..)| ask("completion", text, "")),
    );
    folder.write("asks.json", Value::from(asks).to_string());
    folder.write("client.lua", CLIENT);
    let ran = finished(
        folder
            .command("nvim", "--headless --clean -n -c luafile~client.lua -c qa!")
            .env("FXRUN", FXRUN)
            .env("XDG_CACHE_HOME", folder.path("")),
    );
    assert!(folder.path("answers.json").exists(), "{}", ran.err);

    let answers: Vec<Value> = serde_json::from_str(&folder.text("answers.json")).unwrap();
    assert_eq!(answers[0]["marked"], "lifetme");
    mentions(
        answers[0]["message"].as_str().unwrap(),
        &["did you mean `lifetime`?"],
    );
    mentions(
        answers[1]["contents"]["value"].as_str().unwrap(),
        &["How dark", "from 0 to 1", "`0.6`"],
    );
    assert_eq!(
        (
            answers[2].as_array().unwrap().len(),
            &answers[2][0]["range"]["start"]["character"]
        ),
        (2, &json!(start.encode_utf16().count() + 12))
    );
    near_all(
        [
            &answers[2][0]["color"]["green"],
            &answers[2][1]["color"]["green"],
        ]
        .map(|green| green.as_f64().unwrap() as f32),
        [128.0 / 255.0, 1.0],
        0.001,
    );
    for ((text, offered, absent), answer) in completions.iter().zip(&answers[3..]) {
        let labels: Vec<_> = answer
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["label"].as_str().unwrap())
            .collect();
        assert!(
            labels.contains(offered) && !labels.contains(absent),
            "{text}: {labels:?}"
        );
    }
}

/// `Name(a: 1)` is `{"Name": {"a": 1}}` at the top as anywhere else.
#[test]
fn the_schemas_root_is_a_named_scene() {
    let schema = Folder::with_scene("").json("schema");
    let named = &schema["anyOf"][0]["anyOf"][1];
    assert_eq!(named["required"], json!(["Scene"]));
    let fields = schema
        .pointer(
            named["properties"]["Scene"]["$ref"]
                .as_str()
                .unwrap()
                .trim_start_matches('#'),
        )
        .unwrap();
    assert2::assert!(fields["properties"]["nodes"].is_object());
    assert_eq!(
        schema["$defs"]["Glitch"]["properties"]["seed"]["anyOf"][1]["$ref"],
        "#/$defs/Animation"
    );
}
