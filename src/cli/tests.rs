//! The commands that the manual shows.

use std::{fs, path::Path, process::Command};

use clap::Parser;

use super::args::Arguments;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn shell_blocks() -> Vec<String> {
    let files = walkdir::WalkDir::new(repository().join("docs")).into_iter();
    let pages = files
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|own| own == "md"))
        .chain([repository().join("README.md")]);
    let mut blocks = Vec::new();
    for page in pages {
        let text = fs::read_to_string(page).unwrap();
        let each = text.split("```sh\n").skip(1);
        blocks.extend(each.map(|rest| rest.split("```").next().unwrap().to_owned()));
    }
    blocks
}

/// Has bash run a block in which no program can be found, and returns the words of each command.
fn commands_of(block: &str) -> Vec<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let prelude = r#"
        PATH=/nowhere SLURM_ARRAY_TASK_ID=1
        command_not_found_handle() { printf -v line '%s\037' "$@"; echo "$line" >&2; }
        cd() { :; }
        parallel() { eval "${1//\{\}/100}"; }
    "#;
    // A name with a slash is not looked for on the path.
    let script = prelude.to_owned() + &block.replace("\ntools/", "\nrun tools/");
    let output = Command::new("bash")
        .args(["-c", &script])
        .current_dir(&folder)
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{block}{said}");
    let words = |line: &str| line.split_terminator('\x1f').map(String::from).collect();
    said.lines().map(words).collect()
}

#[test]
fn every_command_in_the_manual_is_understood() {
    let mut understood = 0;
    for block in shell_blocks() {
        for words in commands_of(&format!("\n{block}")) {
            match words[0].as_str() {
                "fxrun" => {
                    if let Err(error) = Arguments::try_parse_from(&words) {
                        panic!("{words:?}: {error}");
                    }
                    understood += 1;
                }
                "run" => assert!(repository().join(&words[1]).is_file(), "{words:?}"),
                _ => {}
            }
        }
    }
    assert2::assert!(understood > 20);
}
