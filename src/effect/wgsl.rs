//! WGSL as text: the library that effects may call, and renaming symbols token by token.

use std::{collections::HashSet, ops::Range};

use crate::{assets::LUT_WIDTH, linker::Linker, value::wgsl_constants};

/// The cells after which `gradient_noise` repeats, so that it can scroll for ever.
pub const NOISE_PERIOD: f32 = 1024.0;

/// Offers what the files of `shaders/lib` import. Most colour tables have no 1D part, so the code
/// for it can be left out.
pub fn provide_library(linker: &mut Linker, has_1d_tables: bool) {
    linker.provide(
        "shared/library",
        wgsl_constants![NOISE_PERIOD, FXRUN_TABLE_WIDTH = LUT_WIDTH as u32],
    );
    linker.provide(
        "pipeline/color_tables",
        wgsl_constants![FXRUN_1D_TABLES = has_1d_tables],
    );
}

/// Imports the functions that every effect and material may call.
pub(super) fn import_library(linker: &mut Linker) {
    for name in [
        "lib/color",
        "lib/hash",
        "lib/noise",
        "lib/geometry",
        "lib/lut",
    ] {
        linker.import(name);
    }
}

/// Those functions by themselves.
pub(super) fn library() -> String {
    let mut linker = Linker::default();
    provide_library(&mut linker, true);
    import_library(&mut linker);
    linker.link()
}

/// An identifier that may name a module-level symbol: no member, attribute or comment.
pub struct Symbol<'a> {
    pub name: &'a str,
    pub range: Range<usize>,
    /// Whether this is where the module declares it.
    pub declares: bool,
}

pub fn symbols(text: &str) -> Vec<Symbol<'_>> {
    let tokens = tokens(text);
    let token = |index: usize| {
        tokens
            .get(index)
            .map_or("", |range: &Range<usize>| &text[range.clone()])
    };
    let mut found = Vec::new();
    let mut depth = 0;
    let mut in_struct = false;
    let mut declaring = false;
    let mut in_template = false;
    for (index, range) in tokens.iter().enumerate() {
        match token(index) {
            "{" => depth += 1,
            "}" => {
                depth -= 1;
                in_struct = false;
            }
            "<" if declaring => in_template = true,
            ">" => in_template = false,
            keyword @ ("fn" | "struct" | "const" | "alias" | "var" | "override") if depth == 0 => {
                declaring = true;
                in_struct = keyword == "struct";
            }
            name if name.starts_with(|c: char| c.is_alphabetic() || c == '_') && !in_template => {
                let is_member = matches!(token(index.wrapping_sub(1)), "." | "@")
                    || (in_struct && token(index + 1) == ":");
                if !is_member {
                    found.push(Symbol {
                        name,
                        range: range.clone(),
                        declares: std::mem::take(&mut declaring),
                    });
                }
            }
            _ => {}
        }
    }
    found
}

/// The names that `text` declares at module level.
pub fn declared(text: &str) -> HashSet<&str> {
    let declarations = symbols(text).into_iter().filter(|symbol| symbol.declares);
    declarations.map(|symbol| symbol.name).collect()
}

/// `text` with each symbol replaced by what `new_name` gives for it. Locals of the same name are
/// renamed alike, so they shadow what they did before.
pub fn rename(text: &str, new_name: impl Fn(&str) -> Option<String>) -> String {
    let mut renamed = String::with_capacity(text.len());
    let mut copied = 0;
    for symbol in symbols(text) {
        if let Some(name) = new_name(symbol.name) {
            renamed += &text[copied..symbol.range.start];
            renamed += &name;
            copied = symbol.range.end;
        }
    }
    renamed + &text[copied..]
}

/// Where the body of each loop begins, just after its `{`.
pub(super) fn loop_bodies(text: &str) -> Vec<usize> {
    let mut bodies = Vec::new();
    let mut is_in_header = false;
    for range in tokens(text) {
        match &text[range.clone()] {
            "loop" | "for" | "while" => is_in_header = true,
            // No expression has a brace.
            "{" if std::mem::take(&mut is_in_header) => bodies.push(range.end),
            _ => {}
        }
    }
    bodies
}

/// Words, numbers and single marks.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut found = Vec::new();
    let mut at = 0;
    let mut comment_depth = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |end: &dyn Fn(char) -> bool| rest.find(end).unwrap_or(rest.len());
        at += if rest.starts_with("/*") {
            comment_depth += 1;
            2
        } else if comment_depth > 0 && rest.starts_with("*/") {
            comment_depth -= 1;
            2
        } else if comment_depth > 0 || first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            until(&|c| c == '\n' || c == '\r')
        } else {
            let length = match first {
                '0'..='9' => until(&|c| !is_word(c) && c != '.'),
                _ if is_word(first) => until(&|c| !is_word(c)),
                _ => first.len_utf8(),
            };
            found.push(at..at + length);
            length
        };
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renaming_spares_members_attributes_and_comments() {
        let text = "struct S { @size(16) size: f32 } /* size /* size */ size */ var<private> size: S; // size\nfn f() { size.size = 1.; }";
        let declared: Vec<_> = symbols(text)
            .into_iter()
            .filter(|symbol| symbol.declares)
            .map(|symbol| symbol.name)
            .collect();
        assert_eq!(declared, ["S", "size", "f"]);
        assert_eq!(
            rename(text, |name| (name == "size").then(|| "x".into())),
            "struct S { @size(16) size: f32 } /* size /* size */ size */ var<private> x: S; // size\nfn f() { x.size = 1.; }"
        );
    }
}
